"""Exact match on normalized names: the baseline of Bacteria Biotope and of ORGANISMS."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from curator_app.linking.method import Context, Ranking, Settings
from curator_app.linking.methods.published.lookup import TextLookup, first_for_each_concept
from curator_app.linking.methods.published.names import exact_proposals
from curator_app.linking.retrieval.exact import ExactNames

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


class Dictionary(TextLookup):
    """Learns nothing, and proposes nothing for a text that is no name."""

    name = "dictionary"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        self._names = ExactNames(ontology, context.progress)

    def is_name(self, text: str) -> bool:
        return len(self._names.find(text)) > 0

    def look_up(self, texts: Sequence[str], k: int) -> list[Ranking]:
        hits = (
            exact_proposals(self.ontology, self._names.find(text), text, self.allowed)
            for text in texts
        )
        return [Ranking.first_of(first_for_each_concept(found, k)) for found in hits]
