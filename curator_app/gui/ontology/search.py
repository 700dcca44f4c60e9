"""Ontology search as the curator types."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal

from curator_app.gui.background import Background
from curator_app.gui.widgets.search_box import SearchBox
from curator_app.ontology import Ontology
from curator_app.review.choices import Choice

MOST_HITS = 40


class OntologySearch(SearchBox):
    found = Signal(list)
    """The choices for what is in the box now; answers to earlier keystrokes are dropped."""

    def __init__(self, placeholder: str = "Search names, synonyms and ids") -> None:
        super().__init__("Search the ontology", placeholder)
        self._ontology: Ontology | None = None
        self._ranks: Sequence[str] = ()
        self._background = Background(self)
        self.textChanged.connect(self._search)

    @property
    def query(self) -> str:
        return self.text().strip()

    @property
    def searching(self) -> bool:
        return self._background.busy

    def look_in(self, ontology: Ontology | None, ranks: Sequence[str] = ()) -> None:
        if ontology is not self._ontology or ranks != self._ranks:
            self._ontology, self._ranks = ontology, ranks
            if self.query:
                self._search()

    def reset(self) -> None:
        """Empty the box without announcing a result."""
        self._background.forget()
        self.blockSignals(True)
        self.clear()
        self.blockSignals(False)

    def _search(self) -> None:
        ontology, query, ranks = self._ontology, self.query, self._ranks
        if ontology is None or not query:
            self._background.forget()
            self.found.emit([])
            return

        def hits() -> list[Choice]:
            found = ontology.search(query, MOST_HITS, ranks)
            return [Choice(hit.id, hit.label, hit.matched) for hit in found]

        self._background.run(hits, self.found.emit)
