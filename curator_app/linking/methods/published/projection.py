"""The second sieve: a linear map that moves a mention's vector towards its concept's names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.linking.method import Proposal
from curator_app.linking.methods.published.lookup import LabelledText
from curator_app.linking.methods.published.names import NameScope, nearest_proposals
from curator_app.linking.methods.published.word_vectors import WordVectors
from curator_app.linking.models.encoder import unit

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

RIDGE = 1.0


class ProjectedNames:
    """Ranks concepts by their nearness to a mention's projected vector."""

    def __init__(
        self,
        ontology: Ontology,
        scope: NameScope,
        vectors: WordVectors,
        examples: Sequence[LabelledText],
        allowed: Flags | None,
    ) -> None:
        self._ontology = ontology
        self._scope = scope
        self._vectors = vectors
        self._allowed = allowed
        # In a large ontology these are only the names of the examples' concepts.
        self._numbers = scope.numbers(
            (), (concept for _, concepts in examples for concept in concepts)
        )
        self._names = self._embed(self._numbers)
        self._projection = self._fit(examples)

    def nearest(self, texts: Sequence[str], k: int) -> list[list[Proposal]]:
        """For each text; nothing, where none of its words has a vector."""
        queries = unit(self._vectors.average(texts) @ self._projection)
        return [
            self._proposals(text, query, scores, k) if query.any() else []
            for text, query, scores in zip(texts, queries, queries @ self._names.T, strict=True)
        ]

    def _proposals(self, text: str, query: Floats, scores: Floats, k: int) -> list[Proposal]:
        numbers = self._numbers
        if not self._scope.whole:
            shortlist = self._scope.numbers([text])
            numbers, firsts = np.unique(np.concatenate([numbers, shortlist]), return_index=True)
            scores = np.concatenate([scores, self._embed(shortlist) @ query])[firsts]
        return nearest_proposals(self._ontology, numbers, scores, k, "word vectors", self._allowed)

    def _embed(self, numbers: Ints) -> Floats:
        return self._vectors.average(self._scope.texts(numbers))

    def _fit(self, examples: Sequence[LabelledText]) -> Floats:
        """Ridge regression around the identity, which is therefore what no examples give."""
        pairs = [(text, concept) for text, concepts in examples for concept in concepts]
        mentions = self._vectors.average(text for text, _ in pairs)
        targets = np.zeros_like(mentions)
        rows = self._ontology.name_rows[self._numbers].astype(np.int64)
        for place, (_, concept) in enumerate(pairs):
            row = self._ontology.row(concept) or 0
            names = self._names[slice(*np.searchsorted(rows, (row, row + 1)))]
            targets[place] = names[(names @ mentions[place]).argmax()]
        prior = RIDGE * np.eye(mentions.shape[1], dtype=np.float32)
        solved = np.linalg.solve(mentions.T @ mentions + prior, mentions.T @ targets + prior)
        return solved.astype(np.float32)
