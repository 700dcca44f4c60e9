"""A document's likely statements, best first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scipy.special import expit

from curator_app.corpus.model import Document, Relation, Statement
from curator_app.progress import Progress, silent
from curator_app.relating.lessons import Described, lessons_of
from curator_app.relating.measures import first_day, measures_of
from curator_app.relating.model import Judgement, Model
from curator_app.relating.pairs import Pairs
from curator_app.relating.ways import first_day_odds, ways_of

_LEAST_SHARE = 0.1
"""Of a pair's probability, for another relation than its likeliest to be a candidate too."""


class ProposedStatement(NamedTuple):
    """A candidate. Its evidence is sentences, best first, and its negation is a guess."""

    statement: Statement
    score: float
    """The probability that the document affirms it."""
    predicted: bool


class Proposer:
    """Ranks by nearness, prominence and cues of negation, and by what the examples teach.

    The `examples` are a curator's: their `statements` are right, their `denied` are wrong, and
    the rest is open. In a `corpus`, whatever is not among the `statements` is wrong.
    """

    def __init__(
        self,
        relations: Iterable[Relation],
        examples: Sequence[Document] = (),
        progress: Progress = silent,
        *,
        corpus: Sequence[Document] = (),
    ) -> None:
        self.relations = list(relations)
        lessons = lessons_of(corpus, examples, self.relations, progress)
        self._model = Model(lessons, progress) if lessons.documents else None

    def propose(self, document: Document) -> list[ProposedStatement]:
        """Best first. Of the ways in which a pair could be related, only the best is predicted."""
        pairs = Pairs(document, self.relations)
        if not pairs.listed:
            return []
        if self._model:
            judgement = self._model.judge(Described.of(pairs))
        else:
            judgement = Judgement(expit(first_day(measures_of(pairs))), pairs.plainly_stated, {})
        rows = range(len(pairs.listed))
        proposed = [candidate for row in rows for candidate in self._of(pairs, row, judgement)]
        return sorted(proposed, key=lambda candidate: -candidate.score)

    def _of(self, pairs: Pairs, row: int, judgement: Judgement) -> Iterator[ProposedStatement]:
        pair, predicted = pairs.listed[row], bool(judgement.predicted[row])
        negated, evidence = pair.denied and not predicted, pairs.evidence(pair)
        ways = ways_of(pair, self.relations)
        odds = [
            first + (judgement.ways[way.kind][row] if way.kind in judgement.ways else 0)
            for way, first in zip(ways, first_day_odds(pairs, pair, ways), strict=True)
        ]
        likelihoods = expit(odds)
        shares = (likelihoods / likelihoods.sum()).tolist()
        best = shares.index(max(shares))
        for number, ((relation, one, other, _), share) in enumerate(zip(ways, shares, strict=True)):
            if number == best or share >= _LEAST_SHARE:
                ends = one.id, other.id, one.type, other.type
                statement = Statement(relation.name, *ends, negated, evidence)
                score = float(judgement.probabilities[row]) * share
                yield ProposedStatement(statement, score, predicted and number == best)
