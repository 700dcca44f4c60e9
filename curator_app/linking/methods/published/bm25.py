"""Awan et al.'s candidate generator, alone."""

from __future__ import annotations

from curator_app.corpus.model import Document
from curator_app.linking.method import Context, Method, Proposal, Ranking, Settings
from curator_app.linking.models.reranker import nearest_name
from curator_app.linking.retrieval.bm25_index import Bm25Index
from curator_app.linking.text.preprocessing import NO_PREPROCESSING
from curator_app.ontology import Ontology


class Bm25(Method):
    """Learns nothing from examples."""

    name = "bm25"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        super().__init__(ontology, settings, context)
        self._index = Bm25Index(ontology, context.progress)
        self._allowed = ontology.rank_mask(settings.ranks)
        self._rankings: dict[tuple[str, int], Ranking] = {}

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        texts = (self.settings.preprocessing or NO_PREPROCESSING).spelt_out(document)
        for text in texts:
            if (text, k) not in self._rankings:
                self._rankings[text, k] = Ranking.first_of(self._propose(text, k))
        return [self._rankings[text, k] for text in texts]

    def _propose(self, text: str, k: int) -> list[Proposal]:
        proposals = []
        best = zip(*self._index.top(text, k, self._allowed), strict=True)
        for row, score in sorted(best, key=lambda hit: (-hit[1], self.ontology.imported[hit[0]])):
            names = self.ontology.names_of(row)
            matched = nearest_name(text, names)
            reason = f"shares words with “{matched}”"
            proposals.append(
                Proposal(self.ontology.ids[row], names[0], matched, float(score), "BM25", reason)
            )
        return proposals
