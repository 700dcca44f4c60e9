"""The default method."""

from __future__ import annotations

from curator_app.linking.exact import ExactNames
from curator_app.linking.method import Context, Proposal, Settings
from curator_app.linking.methods.bm25 import Bm25
from curator_app.ontology import Ontology


class Combined(Bm25):
    """Exact hits, then BM25's."""

    name = "combined"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        self._exact = ExactNames(ontology, context.progress)

    def _propose(self, text: str, k: int) -> list[Proposal]:
        found: dict[str, Proposal] = {}
        for number in self._exact.find(text):
            concept = self.ontology.ids[self.ontology.name_rows[number]]
            name, label = self.ontology.names[number], self.ontology.label(concept)
            found.setdefault(concept, Proposal(concept, label, name, 1.0, "exact", "the same name"))
        for proposal in super()._propose(text, k):
            found.setdefault(proposal.id, proposal)
        return list(found.values())[:k]
