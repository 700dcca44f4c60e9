"""The list of documents, with its order and filters."""

from __future__ import annotations

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard.context_menu import ContextMenu
from curator_app.gui.ontology.concept_menu import copy
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.lazy_rows import LazyRows
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import OneLine, chooser
from curator_app.gui.widgets.row_list import RowList
from curator_app.gui.widgets.search_box import MS_AFTER_TYPING, SearchBox
from curator_app.review.documents.document_list import (
    DocumentFilter,
    DocumentOrder,
    DocumentRow,
    Stage,
)

STAGES: dict[str, Stage] = {
    "All": "all",
    "Unfinished": "unfinished",
    "Not begun": "not begun",
    "Begun": "begun",
    "Nothing open": "decided",
    "Finished": "finished",
    "My share": "mine",
}
ORDERS: dict[str, DocumentOrder] = {
    "As imported": "import",
    "By title": "title",
    "Newest": "year",
    "Most open": "work",
}


class DocumentRows(RowList[DocumentRow]):
    """A document's title on up to two lines, above its year and progress."""

    lines = 3

    def paint_row(self, row: DocumentRow, number: int, lines: list[Line]) -> None:
        scheme = colours()
        first, second, facts = lines
        colour = scheme.muted if row.finished else ""
        if rest := first.wrapped(row.title or row.id, colour):
            second.text(rest, colour)
        else:
            facts = second  # or they would seem to belong to the next title
        if row.finished:
            facts.text("✓ finished", scheme.accent, small=True, at_end=True)
        elif row.mentions:
            facts.meter(row.decided / row.mentions)
        progress = f"{row.decided:,} of {row.mentions:,}" if row.mentions else "no mentions"
        facts.text(progress, scheme.muted, small=True, at_end=True)
        facts.text(str(row.year or row.id), scheme.muted, small=True)
        facts.text(row.journal, scheme.muted, small=True)

    def describe(self, row: DocumentRow) -> str:
        facts = (
            row.id,
            row.journal,
            str(row.year or ""),
            f"{row.decided:,} of {counted(row.mentions, 'mention')} decided",
            "finished" if row.finished else "",
            f"assigned to {' and '.join(row.assigned)}" if row.assigned else "",
        )
        return f"{row.title}\n{', '.join(filter(None, facts))}"


class DocumentListView(QFrame):
    """The list, under the controls that filter and sort it."""

    finished = Signal()
    """The curator is done with the controls, and wants the keys back."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._driver = driver
        self._navigator = driver.session.documents
        self._listed: list[str] = []
        self.list = DocumentRows("Documents")
        self.list.setSelectionMode(DocumentRows.SelectionMode.ExtendedSelection)
        self.stage = chooser("Documents to show", STAGES)
        self.order = chooser("Order of the documents", ORDERS)
        self.text = SearchBox("Filter the documents", "Title, year or id")
        self.text.setToolTip("Words of the title or journal, an id, a year, or years: 2010-2015")
        self.concept = SearchBox("Filter the documents by concept", "Concept")
        self.concept.setToolTip("A concept’s id, or part of its name")
        self.summary = OneLine(look="muted")
        controls = (row(self.stage, self.order, gap=6), row(self.text, self.concept, gap=6))
        parts = (*controls, self.summary, self.list)
        self.setLayout(column(*parts, grow=self.list, margin=GAP, gap=6))

        self._typing = QTimer(self, singleShot=True, interval=MS_AFTER_TYPING)
        self._typing.timeout.connect(self.apply_filter)
        for box in (self.text, self.concept):
            box.textEdited.connect(self._typing.start)
            box.submitted.connect(self._finish)
            box.escaped.connect(self._clear_and_finish)
            box.stepped.connect(self.list.step)
        for choice in (self.stage, self.order):
            choice.activated.connect(self._finish)
        self.list.moved.connect(self._open)

    def selected(self) -> list[str]:
        """The documents whose rows are selected, or else the one on screen."""
        rows = sorted(index.row() for index in self.list.selectedIndexes())
        if len(rows) > 1:
            return [self._navigator.documents.ids[number] for number in rows]
        return [] if self._navigator.document is None else [self._navigator.document]

    def refresh(self) -> None:
        documents = self._navigator.documents
        position = documents.row_of(self._navigator.document)
        position = -1 if position is None else position
        if documents.ids is not self._listed:
            self._listed = documents.ids
            self._show_filter(documents.filter)
            self.list.empty_text = "No document matches the filters." if documents.total else ""
            self.list.show_rows(LazyRows(len(documents), documents.row), position)
        elif self.list.position != position:  # or a selection of several rows would go
            self.list.show_highlight(position)
        self.list.update_changed()
        listed = f"{len(documents):,} listed, " if len(documents) < documents.total else ""
        self.summary.setText(f"{listed}{documents.finished:,} of {documents.total:,} finished")

    def fill_menu(self, menu: ContextMenu) -> None:
        """For the selected documents."""
        shown = [self._navigator.documents.describe(id) for id in self.selected()]
        menu.heading(
            counted(len(shown), "document") if shown[1:] else shown[0].title or shown[0].id
        )
        if not all(document.finished for document in shown):
            menu.command("finish", "Finish")
        if any(document.finished for document in shown):
            menu.command("unfinish")
        menu.command("remove_documents")
        menu.commands(*() if shown[1:] else ("original", "document_history"))
        menu.commands(*() if shown[1:] else ("attach", "correct_citation"))
        ids = "\n".join(document.id for document in shown)
        menu.entry("Copy ids" if shown[1:] else f"Copy id ({ids})", lambda: copy(ids))

    def start_filter(self) -> None:
        self.text.setFocus()
        self.text.selectAll()

    def apply_filter(self) -> None:
        """Make the list afresh, as the controls say."""
        self._typing.stop()
        wanted = DocumentFilter(
            STAGES[self.stage.currentText()],
            ORDERS[self.order.currentText()],
            self.text.text().strip(),
            self.concept.text().strip(),
        )
        self._driver.do(lambda: self._navigator.show_documents(wanted))

    def _show_filter(self, wanted: DocumentFilter) -> None:
        if self._typing.isActive():
            return
        self.stage.setCurrentIndex(list(STAGES.values()).index(wanted.stage))
        self.order.setCurrentIndex(list(ORDERS.values()).index(wanted.order))
        for box, text in ((self.text, wanted.text), (self.concept, wanted.concept)):
            if box.text().strip() != text:
                box.setText(text)

    def _open(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.open_document(self._listed[number]))

    def _finish(self) -> None:
        self.apply_filter()
        self.finished.emit()

    def _clear_and_finish(self) -> None:
        if isinstance(box := self.sender(), SearchBox) and box.text():
            box.clear()
            self.apply_filter()
        self.finished.emit()
