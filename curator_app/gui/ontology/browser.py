"""Search, tree and details side by side: the Ontology tab, and the picker of a concept."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from curator_app.gui.ontology.concept_list import ConceptList
from curator_app.gui.ontology.details import ConceptDetails
from curator_app.gui.ontology.search import OntologySearch
from curator_app.gui.ontology.tree import ConceptTree
from curator_app.gui.widgets.layout import column, panel, split
from curator_app.project.ontologies.concept_sources import ConceptSources
from curator_app.review.choices import Choice

Uses = Callable[[str], Sequence[tuple[str, int]]]


class OntologyBrowser(QWidget):
    def __init__(self, name: str, uses: Uses = lambda concept_id: ()) -> None:
        super().__init__()
        self.concept = ""
        """The id of the concept that is described."""
        self._uses = uses
        self.search = OntologySearch("/  Search names, synonyms and ids")
        self.hits = ConceptList("Search results")
        self.tree = ConceptTree()
        self.details = ConceptDetails()
        finding = panel(self.search, self.hits, grow=self.hits)
        parts = ((finding, 26), (panel(self.tree), 48), (panel(self.details), 26))
        self.setLayout(column(split(name, Qt.Orientation.Horizontal, *parts)))
        self.setFocusProxy(self.search)
        self._show_hits([])

        self.search.found.connect(self._show_hits)
        self.search.stepped.connect(self.hits.step)
        self.hits.moved.connect(self._reveal_hit)
        self.tree.concept_highlighted.connect(self.describe)
        self.details.concept_clicked.connect(self.reveal)
        slash = QShortcut(QKeySequence("/"), self)
        slash.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        slash.activated.connect(self._start_search)

    def show_concepts(self, sources: ConceptSources) -> None:
        """The search covers them all, and the tree shows the ontology of what it finds."""
        is_other, self.hits.sources = sources.ontologies != self.hits.sources.ontologies, sources
        if is_other:
            self.hits.show_rows([])
            self.tree.show_ontology(next(iter(sources.ontologies), None))
        self.search.look_in(sources)
        self.hits.viewport().update()

    def reveal(self, concept_id: str) -> None:
        """Describe a concept, and show it in the tree; or for a requested term, its parent."""
        sources = self.hits.sources
        placed = sources.terms[concept_id].parent if concept_id in sources.terms else concept_id
        if (ontology := sources.ontology_of(placed)) and ontology is not self.tree.ontology:
            self.tree.show_ontology(ontology)
        self.tree.reveal(placed)
        if sources.concept(concept_id):
            self.describe(concept_id)

    def describe(self, concept_id: str) -> None:
        self.concept = concept_id
        self.details.show_concept(self.hits.sources, concept_id, self._uses(concept_id))

    def _start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _show_hits(self, hits: list[Choice]) -> None:
        typed = bool(self.search.query)
        self.hits.empty_text = (
            "Nothing is called that." if typed else "Type a name, or paste an id."
        )
        self.hits.show_rows(hits)
        self._reveal_hit()

    def _reveal_hit(self) -> None:
        if hit := self.hits.highlighted:
            self.tree.collapseAll()  # or each keystroke's hit would leave its branch open
            self.reveal(hit.id)
