"""The report that ends an import or export: what was done, repaired and set aside."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from PySide6.QtWidgets import QApplication, QWidget

from curator_app.errors import place
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, button
from curator_app.gui.widgets.row_list import RowList
from curator_app.notices import Notice

GRAVEST_FIRST = ("set aside", "repaired", "note")


class NoticeList(RowList[Notice]):
    lines = 2

    def paint_row(self, row: Notice, number: int, lines: list[Line]) -> None:
        scheme = colours()
        lines[0].chip(row.kind, scheme.danger if row.kind == "set aside" else scheme.warning)
        lines[0].text(place(PurePath(row.file).name, row.line), scheme.muted)
        lines[1].text(row.message)

    def describe(self, row: Notice) -> str:
        return f"{row.kind}: {row}"


class NoticeReport(Dialog):
    def __init__(self, parent: QWidget, title: str, text: str, notices: Iterable[Notice]) -> None:
        super().__init__(parent, title)
        self.cancel.hide()
        self.text = Label(text, wrap=True)
        self.notices = sorted(dict.fromkeys(notices), key=lambda n: GRAVEST_FIRST.index(n.kind))
        if not self.notices:
            self.compose(self.text, Label("There were no warnings.", "muted"))
            return
        counts = Counter(notice.kind for notice in self.notices)
        tally = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
        listed, whole = NoticeList("Warnings"), Label(look="muted", wrap=True)
        listed.moved.connect(lambda number: whole.setText(str(self.notices[number])))
        listed.show_rows(self.notices)
        whole.setText(str(self.notices[0]))
        self.buttons.insertWidget(0, button("Copy the warnings", self._copy))
        height = min(17 + 3 * len(self.notices), 34)
        heading = Label(f"Warnings: {tally}", "heading")
        self.compose(self.text, heading, listed, whole, grow=listed, size=(46, height))
        listed.setFocus()

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(f"warning: {notice}" for notice in self.notices))
