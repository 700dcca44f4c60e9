"""The list of documents, with its order and filters."""

from __future__ import annotations

from collections.abc import Container

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame

from curator_app.corpus.model import Span
from curator_app.files.text import counted
from curator_app.gui.background import Background
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard.context_menu import ContextMenu
from curator_app.gui.ontology.concept_menu import copy
from curator_app.gui.prompts.dialog import presenting_errors
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.lazy_rows import LazyRows
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import OneLine, chooser
from curator_app.gui.widgets.row_list import RowList
from curator_app.gui.widgets.search_box import MS_AFTER_TYPING, SearchBox
from curator_app.project.papers.search import Matches
from curator_app.review.documents.document_list import (
    DocumentFilter,
    DocumentOrder,
    DocumentRow,
    Stage,
)
from curator_app.review.redraw import Redraw

STAGES: dict[str, Stage] = {
    "All": "all",
    "Unfinished": "unfinished",
    "Not begun": "not begun",
    "Begun": "begun",
    "Nothing open": "decided",
    "Finished": "finished",
    "My share": "mine",
    "Unscreened": "unscreened",
    "Included": "included",
    "Maybe": "maybe",
    "Excluded": "excluded",
    "Disagreements": "disputed",
}
ORDERS: dict[str, DocumentOrder] = {
    "As imported": "import",
    "By title": "title",
    "Newest": "year",
    "Most open": "work",
    "Likeliest first": "relevance",
}
MARKS = {"included": "✓ included", "maybe": "? maybe", "excluded": "✕ excluded"}


class DocumentRows(RowList[DocumentRow]):
    """A document's title on up to two lines, above its year and progress, and a search's hit."""

    lines = 3
    sheets: Container[str] = ()

    def make_room_for_hits(self, wanted: bool) -> None:
        if self.lines != 3 + wanted:
            self.lines = 3 + wanted
            self._fit_rows()

    def paint_row(self, row: DocumentRow, number: int, lines: list[Line]) -> None:
        scheme = colours()
        free = iter(lines)  # none is skipped, or the next would seem to belong to another title
        colour = scheme.muted if row.finished or row.screening == "excluded" else ""
        if rest := next(free).wrapped(row.title or row.id, colour):
            next(free).text(rest, colour)
        if row.excerpt:
            next(free).excerpt(*row.excerpt)
        facts = next(free)
        if row.disputed:
            facts.text("disagreement", scheme.danger, small=True)
        elif row.screening in MARKS:
            tint = {"included": scheme.accent, "maybe": scheme.warning}.get(row.screening, colour)
            facts.text(MARKS[row.screening], tint, small=True)
        if row.screening == "excluded":
            facts.text(row.reason, scheme.muted, small=True)
            return
        if row.finished:
            facts.text("✓ finished", scheme.accent, small=True, at_end=True)
        elif row.mentions:
            facts.meter(row.decided / row.mentions)
        if row.mentions:
            facts.text(
                f"{row.decided:,} of {row.mentions:,}", scheme.muted, small=True, at_end=True
            )
        facts.text(
            "sheet" if row.id in self.sheets else str(row.year or row.id), scheme.muted, small=True
        )
        facts.text(row.journal, scheme.muted, small=True)

    def describe(self, row: DocumentRow) -> str:
        facts = (
            row.id,
            row.journal,
            str(row.year or ""),
            f"{row.decided:,} of {counted(row.mentions, 'mention')} decided",
            "finished" if row.finished else "",
            row.screening if row.screening in MARKS else "",
            row.reason,
            "screened otherwise by a colleague" if row.disputed else "",
            f"assigned to {' and '.join(row.assigned)}" if row.assigned else "",
        )
        found = f"\n{counted(row.hits, 'hit')}: {''.join(row.excerpt)}" if row.excerpt else ""
        return f"{row.title}\n{', '.join(filter(None, facts))}{found}"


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
        self._hits_shown: tuple[str | None, object] = (None, None)
        self._searching = Background(self)
        self.list = DocumentRows("Documents")
        self.list.setSelectionMode(DocumentRows.SelectionMode.ExtendedSelection)
        self.stage = chooser("Documents to show", STAGES)
        self.order = chooser("Order of the documents", ORDERS)
        self.text = SearchBox("Search the documents", "Search by words, id or year")
        self.text.setToolTip(
            'Words anywhere in a paper, a "phrase in quotes", a beginn*, an id, or years: 2010-2015'
        )
        self.concept = SearchBox("Search the documents by concept", "Search by concept")
        self.concept.setToolTip(
            "A concept’s id or name, which also finds those below it. Put ; between several."
        )
        self.summary = OneLine(look="muted")
        controls = (row(self.stage, self.order, gap=6), self.text, self.concept)
        parts = (*controls, self.summary, self.list)
        self.setLayout(column(*parts, grow=self.list, margin=GAP, gap=6))

        self._typing = QTimer(self, singleShot=True, interval=MS_AFTER_TYPING)
        self._typing.timeout.connect(self._start_search)
        for box in (self.text, self.concept):
            box.textEdited.connect(self._typing.start)
            box.submitted.connect(self._finish)
            box.escaped.connect(self._clear_and_finish)
            box.stepped.connect(self.list.step)
        for choice in (self.stage, self.order):
            choice.activated.connect(self._finish)
        self.list.moved.connect(self._open)
        driver.updated.connect(self._follow_learning)

    def selected(self) -> list[str]:
        """The documents whose rows are selected, or else the one on screen."""
        rows = sorted(index.row() for index in self.list.selectedIndexes())
        if len(rows) > 1:
            return [self._navigator.documents.ids[number] for number in rows]
        return [] if self._navigator.document is None else [self._navigator.document]

    def refresh(self) -> None:
        self.list.sheets = self._navigator.index.sheets.tables
        documents = self._navigator.documents
        position = documents.row_of(self._navigator.document)
        position = -1 if position is None else position
        if documents.ids is not self._listed:
            self._listed = documents.ids
            self._show_filter(documents.filter)
            self.list.empty_text = "No document matches the filters." if documents.total else ""
            self.list.make_room_for_hits(documents.matches is not None)
            self.list.show_rows(LazyRows(len(documents), documents.row), position)
        elif self.list.position != position:  # or a selection of several rows would go
            self.list.show_highlight(position)
        self.list.update_changed()
        self._show_counts()

    def new_hits(self) -> list[Span] | None:
        """Those in the document on screen, if it or the search has changed since the last call."""
        document, documents = self._navigator.document, self._navigator.documents
        earlier, self._hits_shown = self._hits_shown, (document, documents.matches)
        is_same = earlier[0] == document and earlier[1] is documents.matches
        if is_same or document is None or not (earlier[1] or documents.matches):
            return None
        return documents.hits(document)

    def fill_menu(self, menu: ContextMenu) -> None:
        """For the selected documents."""
        shown = [self._navigator.documents.describe(id) for id in self.selected()]
        menu.heading(
            counted(len(shown), "document") if shown[1:] else shown[0].title or shown[0].id
        )
        for name, verb in (("include", "Include"), ("maybe", "Maybe"), ("exclude", "Exclude")):
            menu.command(name, verb)
        menu.command("give_reason")
        if any(document.screening in MARKS for document in shown):
            menu.command("unscreen")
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
        """Make the list afresh, as the controls say, before the next key is taken."""
        self._start_search()
        self._searching.finish()

    def _start_search(self) -> None:
        self._typing.stop()
        wanted = DocumentFilter(
            STAGES[self.stage.currentText()],
            ORDERS[self.order.currentText()],
            self.text.text().strip(),
            self.concept.text().strip(),
        )
        navigator, lookup = self._navigator, self._navigator.documents.lookup

        def show(matches: Matches | None) -> None:
            current = matches if lookup is navigator.documents.lookup else None
            self._driver.do(lambda: navigator.show_documents(wanted, current))

        if wanted.concept:
            self._driver.do(self._keep_rankings)
        self._searching.run(lookup.search_for(wanted.text, wanted.concept), show)

    def _keep_rankings(self) -> Redraw:
        """The search reads the method's answers from the project."""
        self._navigator.rankings.save()
        return Redraw()

    def _follow_learning(self) -> None:
        navigator = self._navigator
        if not navigator.resting:
            with presenting_errors(self):
                if navigator.documents.follow_learning(navigator.document):
                    self.refresh()

    def _show_counts(self) -> None:
        documents = self._navigator.documents
        counts = documents.counts
        listed = f"{len(documents):,} listed, " if len(documents) < documents.total else ""
        words = f"{listed}{documents.finished:,} of {documents.to_finish:,} finished"
        if documents.awaits_order:
            words = "Learning the order…"
        elif documents.filter.order == "relevance" and not (counts["included"] or counts["maybe"]):
            words = "The order begins once you include a paper"
        self.summary.setText(words)

    def _show_filter(self, wanted: DocumentFilter) -> None:
        if self._typing.isActive() or self._searching.busy:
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
