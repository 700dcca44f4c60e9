"""The report that ends an import or export: what was done, repaired and set aside."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePath

from PySide6.QtWidgets import QApplication, QWidget

from curator_app.errors import place
from curator_app.files.text import counted
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, button
from curator_app.gui.widgets.row_list import RowList
from curator_app.notices import Notice

GRAVEST_FIRST = ("set aside", "repaired", "note")
SET_ASIDE = "Something in {} had to be left out. The warnings say what."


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
    """The outcome comes first. The warnings are folded, unless they are what was asked for."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        text: str,
        notices: Iterable[Notice],
        *,
        folded: bool = True,
    ) -> None:
        super().__init__(parent, title)
        self.cancel.hide()
        self.text = Label(text, wrap=True)
        self.notices = sorted(dict.fromkeys(notices), key=lambda n: GRAVEST_FIRST.index(n.kind))
        if not self.notices:
            self.compose(self.text, *([] if folded else [Label("There are none.", "muted")]))
            return
        self.list, whole = NoticeList("Warnings"), Label(look="muted", wrap=True)
        self.list.moved.connect(lambda number: whole.setText(str(self.notices[number])))
        self.list.show_rows(self.notices)
        whole.setText(str(self.notices[0]))
        copying = row(whole, button("Copy them", self._copy), grow=whole)
        self._warnings = holder(column(self.list, copying, grow=self.list))
        self._warnings.hide()
        self.unfold = button(f"Show {counted(len(self.notices), 'warning')}", self._unfold)
        self.buttons.insertWidget(0, self.unfold)
        lost = {PurePath(n.file).name for n in self.notices if n.kind == "set aside"}
        files = (min(lost) or "the input") if len(lost) == 1 else counted(len(lost), "file")
        self.set_aside = Label(SET_ASIDE.format(files), "muted", wrap=True)
        self.set_aside.setParent(self)
        self.set_aside.setVisible(bool(lost))
        parts = (self.text, self.set_aside, self._warnings)
        self.compose(*parts, grow=self._warnings, size=(40, 0))
        self.primary.setFocus()
        if not folded:
            self._unfold()

    def _unfold(self) -> None:
        self._warnings.show()
        self.unfold.hide()
        self.set_aside.hide()
        self.list.setFocus()
        self.grow_by(min(6 + 3 * len(self.notices), 22))

    def _copy(self) -> None:
        QApplication.clipboard().setText("\n".join(f"warning: {notice}" for notice in self.notices))
