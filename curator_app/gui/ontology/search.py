"""Ontology search as the curator types."""

from __future__ import annotations

from PySide6.QtCore import Signal

from curator_app.gui.background import Background
from curator_app.gui.widgets.search_box import SearchBox
from curator_app.project.ontologies.concept_sources import ConceptSources
from curator_app.review.choices import Choice

MOST_HITS = 40


class OntologySearch(SearchBox):
    found = Signal(list)
    """The choices for what is in the box now; answers to earlier keystrokes are dropped."""

    def __init__(self, placeholder: str = "Search names, synonyms and ids") -> None:
        super().__init__("Search the ontology", placeholder)
        self._sources: ConceptSources | None = None
        self._background = Background(self)
        self.textChanged.connect(self._search)

    @property
    def query(self) -> str:
        return self.text().strip()

    @property
    def searching(self) -> bool:
        return self._background.busy

    def look_in(self, sources: ConceptSources | None) -> None:
        if sources is not self._sources:
            self._sources = sources
            if self.query:
                self._search()

    def stop(self) -> None:
        """Before the box is deleted."""
        self._background.stop()

    def reset(self) -> None:
        """Empty the box without announcing a result."""
        self._background.forget()
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)

    def _search(self) -> None:
        sources, query = self._sources, self.query
        if sources is None or not query:
            self._background.forget()
            self.found.emit([])
            return

        def hits() -> list[Choice]:
            found = sources.search(query, MOST_HITS)
            return [Choice(hit.id, hit.label, hit.matched) for hit in found]

        self._background.run(hits, self.found.emit)
