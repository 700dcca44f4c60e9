"""A document's likely statements, best first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from curator_app.corpus.model import Document, Relation, Statement
from curator_app.progress import Progress, silent
from curator_app.relating.measures import first_day, measures_of
from curator_app.relating.pairs import Pairs


class ProposedStatement(NamedTuple):
    """A candidate. Its evidence is sentences, best first, and its negation is a guess."""

    statement: Statement
    score: float
    """The probability that the document affirms it."""
    predicted: bool


class Proposer:
    """Ranks by nearness, prominence and cues of negation, and by what the examples teach.

    An example's `statements` are right and its `denied` are wrong. Its other pairs are wrong if it
    is `finished`, and otherwise unknown.
    """

    def __init__(
        self,
        relations: Iterable[Relation],
        examples: Sequence[Document] = (),
        progress: Progress = silent,
    ) -> None:
        self.relations = list(relations)

    def propose(self, document: Document) -> list[ProposedStatement]:
        """Best first. Of the relations that could join a pair, only the likeliest is predicted."""
        pairs = Pairs(document, self.relations)
        if not pairs.listed:
            return []
        scores = 1 / (1 + np.exp(-first_day(measures_of(pairs))))
        proposed = []
        for pair, score in zip(pairs.listed, scores.tolist(), strict=True):
            ways = [
                Statement(r.name, a.id, b.id, a.type, b.type, pair.denied, pairs.evidence(pair))
                for r in self.relations
                for a, b in (pair[:2], pair[1::-1])
                if r.allows(a.type, b.type)
            ]
            proposed.append(ProposedStatement(ways[0], score, pair.plainly_stated))
        return sorted(proposed, key=lambda candidate: -candidate.score)
