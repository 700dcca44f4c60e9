"""Beside the document: its concepts and open texts, by type, with their counts."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from curator_app.gui.deciding.contexts import STATUS_MARKS, STATUS_WORDS
from curator_app.gui.driver import Driver
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, OneLine
from curator_app.gui.widgets.row_list import RowList
from curator_app.review.documents.contents import ContentsRow, DocumentContents


class ContentsRows(RowList[ContentsRow]):
    """A type's heading is also the legend of its marks in the text."""

    padding = 2

    def __init__(self, type_number: Callable[[str], int]) -> None:
        super().__init__("What this document mentions")
        self._type_number = type_number

    def paint_row(self, row: ContentsRow, number: int, lines: list[Line]) -> None:
        scheme, line = colours(), lines[0]
        if row.status == "heading":
            line.type_mark(row.type, self._type_number(row.type))
            line.text(row.label, scheme.muted, small=True)
            return
        line.symbol(
            STATUS_MARKS[row.status] or "○",
            scheme.accent if row.status == "accepted" else scheme.muted,
        )
        line.text(f"×{row.count:,}", scheme.muted, small=True, at_end=True)
        line.text(row.label)
        line.text(row.texts, scheme.muted, small=True)

    def describe(self, row: ContentsRow) -> str:
        if row.status == "heading":
            return ", ".join(filter(None, (f"{row.type} ×{row.count:,}", row.label)))
        written = f", written as {row.texts}" if row.texts else ""
        signed = f"\nDecided by {row.signature}" if row.signature else ""
        return f"{row.label} ×{row.count:,}, {STATUS_WORDS[row.status]}{written}{signed}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the highlighted row counts as a move too, to the row's next mention."""
        number = self.indexAt(event.position().toPoint()).row()
        if number == self.position >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self.moved.emit(number)
        else:
            super().mousePressEvent(event)


class DocumentContentsView(QFrame):
    """Moving to a row goes to its mention."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._driver = driver
        self._navigator = navigator = driver.session.documents
        self._made_for: object = None
        self._contents = DocumentContents(navigator.index, None)
        self._chosen: int | None = None
        self.list = ContentsRows(navigator.index.type_number)
        self.list.empty_text = "Nothing is marked yet."
        title = OneLine("In this document", "heading")
        self.progress = Label(look="muted")
        header = row(title, self.progress, grow=title)
        self.setLayout(column(header, self.list, grow=self.list, margin=GAP, gap=4))
        self.list.moved.connect(self._go_to)

    def refresh(self, *, afresh: bool = False) -> None:
        navigator, index = self._navigator, self._navigator.index
        made_for = (navigator.document, index.revision_of(navigator.document))
        is_new = afresh or made_for != self._made_for
        self._made_for = made_for
        if navigator.document != self._contents.document:
            self._contents = DocumentContents(index, navigator.document)
        elif is_new:
            self._contents.catch_up()
        position = self._chosen
        if position is None and navigator.group:
            position = self._contents.row_of(navigator.group.focused)
        position = -1 if position is None else position
        if is_new:
            self.list.show_rows(self._contents, position)
        elif position != self.list.position:
            self.list.show_highlight(position)
        if navigator.document is not None:
            shown = navigator.documents.describe(navigator.document)
            self.progress.setText(f"{shown.decided:,} of {shown.mentions:,} decided")

    def _go_to(self, number: int) -> None:
        mention = self._contents.mention_after(number, self._navigator.focused_id)
        self._chosen = number  # a heading, or a mention's second concept, keeps the highlight
        self._driver.do(lambda: self._navigator.go_to_mention(mention))
        self._chosen = None
