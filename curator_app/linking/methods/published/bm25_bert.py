"""Awan et al.'s pipeline: BM25's top ten, reordered by a BERT cross-encoder."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from curator_app.linking.method import Context, Proposal, Settings
from curator_app.linking.methods.published.bm25 import Bm25
from curator_app.linking.models.reranker import Reranker, worded_pair
from curator_app.ontology import Ontology

RERANKED = 10


class Bm25Bert(Bm25):
    """Learns through `curator train` only."""

    name = "bm25-bert"

    def __init__(self, ontology: Ontology, settings: Settings, context: Context) -> None:
        self._reranker = Reranker(settings.model)
        super().__init__(ontology, settings, context)

    @property
    def version(self) -> str:
        return self._reranker.checksum[:12]

    def _propose(self, text: str, k: int) -> list[Proposal]:
        candidates = super()._propose(text, max(k, RERANKED))
        top = candidates[:RERANKED]
        pairs = [worded_pair(text, [proposal.label, proposal.matched]) for proposal in top]
        chances = 1 / (1 + np.exp(-self._reranker.scores(pairs).astype(np.float64)))
        reranked = [
            replace(proposal, score=float(chance), source="BM25, reranked")
            for proposal, chance in zip(top, chances, strict=True)
        ]
        reranked.sort(key=lambda each: -each.score)
        return [*reranked, *(replace(proposal, score=0.0) for proposal in candidates[RERANKED:])][
            :k
        ]
