"""Reading any document, even one without mentions, and marking mentions in it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut

from curator_app.corpus.model import Span
from curator_app.gui.deciding.marked_text import SPAN_HELP, MarkedTextView
from curator_app.gui.driver import Driver
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask_type
from curator_app.gui.widgets.layout import panel, split
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, button
from curator_app.gui.widgets.row_list import RowList
from curator_app.gui.widgets.search_box import SearchBox

HINT = "Select some text, or press M and draw the span with the arrow keys."


class DocumentList(RowList[str]):
    def paint_row(self, row: str, number: int, lines: list[Line]) -> None:
        lines[0].text(row)

    def describe(self, row: str) -> str:
        return row


class DocumentDialog(Dialog):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "Documents")
        self._driver = driver
        self._ids = list(driver.session.index.document_numbers)
        self._latest: tuple[Span, ...] = ()
        group = driver.session.navigator.group
        self._type = group.type if group else ""
        self.filter = SearchBox("Filter the documents", "Filter by id")
        self.list = DocumentList("Documents")
        self.list.empty_text = "No such document."
        self.text = MarkedTextView()
        self.hint = Label(HINT, "muted", wrap=True)
        sides = ((panel(self.filter, self.list, grow=self.list), 24), (panel(self.text), 76))
        both = split("reader", Qt.Orientation.Horizontal, *sides)
        self.cancel.hide()
        self.buttons.insertWidget(0, button("M  Mark a mention", self._mark))
        self.compose(both, self.hint, grow=both, size=(70, 40))
        QShortcut(QKeySequence("M"), self, self._mark)
        self.filter.textChanged.connect(self._filter)
        self.filter.stepped.connect(self.list.step)
        self.filter.submitted.connect(self.list.setFocus)
        self.filter.escaped.connect(self.reject)
        self.list.moved.connect(lambda: self._show())
        self.text.editing_changed.connect(lambda on: self.hint.setText(SPAN_HELP if on else HINT))
        self.list.show_rows(self._ids, self._ids.index(group.focused.document) if group else 0)
        self._show()
        self.list.setFocus()

    def _filter(self, typed: str) -> None:
        wanted = typed.strip().casefold()
        self.list.show_rows([id for id in self._ids if wanted in id.casefold()])
        self._show()

    def _show(self, spans: tuple[Span, ...] = ()) -> None:
        self._latest = spans
        if (id := self.list.highlighted) is not None:
            self.text.show_text(self._driver.session.index.marked_text(id), spans)

    def _mark(self) -> None:
        if self.list.highlighted is not None:
            self.text.mark_new(self._latest, self._choose_type)

    def _choose_type(self, spans: tuple[Span, ...]) -> None:
        types = self._driver.session.index.types()
        ask_type(self, self.text.type_question(spans), types, self._type, partial(self._add, spans))

    def _add(self, spans: tuple[Span, ...], type: str) -> None:
        self._type, document = type, self.list.rows[self.list.position]
        self._driver.do(lambda: self._driver.session.editor.add_mention(document, spans, type))
        self._show(spans)
