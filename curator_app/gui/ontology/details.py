"""Everything known of one concept. Built from text runs, so nothing in it is read as markup."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser

from curator_app.gui.ontology.lineage import telling_ancestors
from curator_app.gui.theme import colours
from curator_app.ontology import Concept, Ontology
from curator_app.project import RequestedTerm
from curator_app.project.decisions.history import local_time
from curator_app.project.ontologies.concept_sources import ConceptSources

MOST_LISTED = 20


class ConceptDetails(QTextBrowser):
    concept_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setUndoRedoEnabled(False)
        self.setAccessibleName("Concept details")
        self.setPlaceholderText("The highlighted concept is described here.")
        self.setAcceptDrops(False)
        self._linked: list[str] = []
        self._cursor = QTextCursor(self.document())
        self.anchorClicked.connect(self._follow)

    def show_concept(
        self, sources: ConceptSources, concept_id: str, uses: Sequence[tuple[str, int]]
    ) -> None:
        self.clear()
        self._linked = []
        self._cursor = QTextCursor(self.document())
        self._cursor.beginEditBlock()
        ontology, term = sources.ontology_of(concept_id), sources.terms.get(concept_id)
        concept = ontology and ontology.concept(concept_id)
        self._write(sources.label(concept_id), bold=True)
        facts: tuple[str, ...] = (concept.id, concept.rank, concept.organism) if concept else ()
        facts = facts or ((concept_id,) if term else ())
        for fact in filter(None, (*facts, sources.origin(concept_id))):
            self._write(f"   {fact}", colours().muted)
        if note := sources.note(concept_id):
            self._section("Note")
            self._write(note, colours().warning)
        self._uses(uses)
        if ontology and concept:
            self._describe(ontology, concept)
        elif term:
            self._describe_request(sources, term)
        else:
            self._section("")
            absent = (
                "Not in this ontology." if sources.sources else "The ontology is not loaded yet."
            )
            self._write(absent, colours().muted)
        self._cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _describe_request(self, sources: ConceptSources, term: RequestedTerm) -> None:
        if term.definition:
            self._section("")
            self._write(term.definition)
        if term.parent:
            self._section("Parent")
            self._links(sources, [term.parent], "")
        self._section("Asked for by")
        self._write(f"{term.curator}, {local_time(term.time)[:10]}")

    def _describe(self, ontology: Ontology, concept: Concept) -> None:
        if concept.definition:
            self._section("")
            self._write(concept.definition)
        if concept.synonyms:
            self._section("Also called")
            self._write("; ".join(concept.synonyms[:MOST_LISTED]))
            self._rest(len(concept.synonyms))
        row = ontology.row(concept.id)
        if row is not None and (above := list(telling_ancestors(ontology, row))):
            self._section("Lineage")
            self._links(ontology, [ontology.ids[ancestor] for ancestor in reversed(above)], " › ")
        if len(concept.parents) > 1:
            self._section("Parents")
            self._links(ontology, concept.parents, "; ")
        if row is not None and len(children := ontology.child_rows(row)):
            self._section("Children")
            self._links(ontology, ontology.ids.take(children[:MOST_LISTED]), "; ")
            self._rest(len(children))

    def _uses(self, uses: Sequence[tuple[str, int]]) -> None:
        if uses:
            self._section("Used here for")
            self._write("; ".join(f"{text} ×{count:,}" for text, count in uses[:MOST_LISTED]))
            self._rest(len(uses))

    def _section(self, name: str) -> None:
        spacing = QTextBlockFormat()
        spacing.setTopMargin(5)
        self._cursor.insertBlock(spacing)
        if name:
            self._write(f"{name}  ", colours().muted, bold=True)

    def _rest(self, total: int) -> None:
        if total > MOST_LISTED:
            self._write(f" and {total - MOST_LISTED:,} more", colours().muted)

    def _links(self, labels: Ontology | ConceptSources, ids: Sequence[str], separator: str) -> None:
        for number, concept_id in enumerate(ids):
            if number:
                self._write(separator, colours().muted)
            self._write(labels.label(concept_id), colours().accent, link=len(self._linked))
            self._linked.append(concept_id)

    def _write(
        self, text: str, colour: str = "", *, bold: bool = False, link: int | None = None
    ) -> None:
        look = QTextCharFormat()
        look.setForeground(QColor(colour or colours().text))
        look.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        if link is not None:
            look.setAnchor(True)
            look.setAnchorHref(str(link))
        self._cursor.insertText(text, look)

    def _follow(self, address: QUrl) -> None:
        self.concept_clicked.emit(self._linked[int(address.toString())])
