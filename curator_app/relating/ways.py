"""The ways in which a pair could be related: by which relation, and in which direction."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from curator_app.corpus.model import Relation, Statement
from curator_app.corpus.statements import plain_name
from curator_app.finding.words import FUNCTION_WORDS
from curator_app.relating.layout import Entity
from curator_app.relating.pairs import Pair, Pairs
from curator_app.relating.wording import stems, words_around

# A relation whose name has one word of a line is hinted at by all of them.
_KINDRED_WORDS = (
    "cause causes caused causing induced induces inducing induction provoked toxicity adverse "
    "developed following complication secondary due",
    "treat treats treated treating therapy therapeutic prevent protect ameliorate attenuate "
    "improve relieve relief efficacy effective against",
    "positive increase elevate activate enhance upregulate stimulate promote",
    "negative decrease reduce reduces reduced reduction inhibit suppress downregulate block blocks",
    "bind binds binding bound interact ligand affinity",
)
_HINT = 1.5
_BACKWARDS = -0.5


class Way(NamedTuple):
    relation: Relation
    subject: Entity
    object: Entity
    backwards: bool = False
    """The pair could be related in either direction, and the text names this object first."""

    @property
    def kind(self) -> tuple[str, bool]:
        """What it has in common with the ways of other pairs."""
        return self.relation.name, self.backwards

    def is_among(self, statements: Sequence[Statement]) -> bool:
        ends = self.subject.id, self.object.id
        orders = (ends, ends[::-1]) if self.relation.symmetric else (ends,)
        name = plain_name(self.relation.name)
        return any(
            (s.subject, s.object) in orders and plain_name(s.relation) == name for s in statements
        )


def ways_of(pair: Pair, relations: Sequence[Relation]) -> list[Way]:
    """In the order of the relations."""
    as_read = (pair.one, pair.other) if pair.meetings[0].forward else (pair.other, pair.one)
    ways = []
    for relation in relations:
        orders = [(a, b) for a, b in (as_read, as_read[::-1]) if (a.type, b.type) in relation.joins]
        for number, ends in enumerate(orders[:1] if relation.symmetric else orders):
            ways.append(Way(relation, *ends, backwards=number == 1))
    return ways


def first_day_odds(pairs: Pairs, pair: Pair, ways: Sequence[Way]) -> list[float]:
    """The log odds of each way, given that the pair is related, from the words around it."""
    if len(ways) == 1:
        return [0.0]
    words = set(words_around(pairs, pair))
    return [
        _HINT * (not words.isdisjoint(_hints(way.relation.name))) + _BACKWARDS * way.backwards - 1
        for way in ways
    ]


@cache
def _hints(relation: str) -> frozenset[str]:
    own = {stem for stem in stems(plain_name(relation)) if stem not in FUNCTION_WORDS}
    kindred = (stems(line) for line in _KINDRED_WORDS)
    return frozenset(own.union(*(words for words in kindred if own.intersection(words))))
