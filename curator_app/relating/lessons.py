"""What the example documents say of their pairs, as the arrays that the model learns from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from scipy.special import expit

from curator_app.corpus.model import Document, Relation, Statement
from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.progress import Progress, tracked
from curator_app.relating.measures import first_day, measures_of
from curator_app.relating.pairs import Pair, Pairs
from curator_app.relating.ways import first_day_odds, ways_of
from curator_app.relating.wording import Bag, bags_of

_MOST_PAIRS = 40_000
"""The last examples that have this many are enough, and take seconds."""
_OPEN_WEIGHT = 0.3

Unjudged = Literal["wrong", "passed over", "unknown"]
"""What the pairs of a document are that have no verdict."""


@dataclass
class Described:
    """A document's pairs as the model sees them."""

    measures: Floats
    odds: Floats
    """Of the first day."""
    bags: list[Bag]
    entities: Ints
    """The numbers of each pair's two entities."""
    types: list[str]
    plainly_stated: Flags

    @classmethod
    def of(cls, pairs: Pairs) -> Described:
        measures = measures_of(pairs)
        return cls(
            np.column_stack(list(measures.values())),
            first_day(measures),
            bags_of(pairs),
            np.column_stack([pairs.ones, pairs.others]),
            [f"{pair.one.type} {pair.other.type}" for pair in pairs.listed],
            pairs.plainly_stated,
        )


@dataclass
class Lessons:
    """The lists have an entry for each pair of all the `documents`."""

    documents: list[Described] = field(default_factory=list)
    targets: list[float] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    """1 where the answer is known."""
    ways: dict[tuple[str, bool], list[tuple[int, float, bool]]] = field(default_factory=dict)
    """By kind of way: a related pair's number, the first day's odds, and whether it is this way."""


def lessons_of(
    corpus: Sequence[Document],
    examples: Sequence[Document],
    relations: Sequence[Relation],
    progress: Progress,
) -> Lessons:
    """A paper or a pair of types with no verdict teaches nothing, though the paper is finished.

    It may have been read before there was a relation to look for.
    """
    accepted = sum(len(document.statements) for document in examples)
    # Whoever does reject has not said "wrong" by leaving a candidate open.
    only_accepts = sum(len(document.denied) for document in examples) < accepted / 4
    read: list[tuple[Document, Unjudged]] = [(document, "wrong") for document in corpus]
    read += [(d, "passed over" if d.finished and only_accepts else "unknown") for d in examples]
    judged = [(d, unjudged) for d, unjudged in read if d.statements or d.denied]
    verdicts = (s for document, _ in judged for s in (*document.statements, *document.denied))
    looked_for = {frozenset((s.subject_type, s.object_type)) for s in verdicts}
    lessons = Lessons()
    for document, unjudged in tracked(judged[::-1], "Learning statements", progress):
        if len(lessons.targets) < _MOST_PAIRS and (pairs := Pairs(document, relations)).listed:
            _add(lessons, document, pairs, relations, dict.fromkeys(looked_for, unjudged))
    return lessons


def _add(
    lessons: Lessons,
    document: Document,
    pairs: Pairs,
    relations: Sequence[Relation],
    by_types: Mapping[frozenset[str], Unjudged],
) -> None:
    described = Described.of(pairs)
    lessons.documents.append(described)
    affirmed = _by_pair(s for s in document.statements if not s.negated)
    judged = _by_pair((*document.statements, *document.denied))
    for pair, expected in zip(pairs.listed, expit(described.odds).tolist(), strict=True):
        ids = frozenset((pair.one.id, pair.other.id))
        unjudged = by_types.get(frozenset((pair.one.type, pair.other.type)), "unknown")
        if ids in affirmed:
            _add_ways(lessons, pairs, pair, relations, affirmed[ids])
        if ids in judged or unjudged == "wrong":
            target, weight = float(ids in affirmed), 1.0
        else:
            # Curators judge the likely pairs. Left out, the others would seem as likely as those.
            target, weight = expected if unjudged == "unknown" else 0.0, _OPEN_WEIGHT
        lessons.targets.append(target)
        lessons.weights.append(weight)


def _add_ways(
    lessons: Lessons,
    pairs: Pairs,
    pair: Pair,
    relations: Sequence[Relation],
    stated: Sequence[Statement],
) -> None:
    ways = ways_of(pair, relations)
    if len(ways) > 1:
        for way, odds in zip(ways, first_day_odds(pairs, pair, ways), strict=True):
            lesson = len(lessons.targets), odds, way.is_among(stated)
            lessons.ways.setdefault(way.kind, []).append(lesson)


def _by_pair(statements: Iterable[Statement]) -> dict[frozenset[str], list[Statement]]:
    grouped = defaultdict(list)
    for statement in statements:
        grouped[frozenset((statement.subject, statement.object))].append(statement)
    return grouped
