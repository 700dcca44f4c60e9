"""What holds for statements wherever they come from: their names, and when two are the same."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from typing import Protocol, TypeVar

from curator_app.corpus.model import Relation, Span, Statement


class _Placed(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


Placed = TypeVar("Placed", bound=_Placed)


def plain_name(relation: str) -> str:
    """The same for `Lives_In`, `lives-in` and `lives in`."""
    return " ".join(re.split(r"[\s_-]+", relation.casefold())).strip()


def distinct(statements: Iterable[Statement]) -> tuple[Statement, ...]:
    """Each once, with all its evidence. What a document both says and denies, it says."""
    found: dict[tuple[str, str, str], Statement] = {}
    for statement in statements:
        key = (plain_name(statement.relation), statement.subject, statement.object)
        first = found.setdefault(key, statement)
        if first.negated == statement.negated:
            found[key] = replace(
                first, evidence=tuple(sorted({*first.evidence, *statement.evidence}))
            )
        elif first.negated:
            found[key] = statement
    return tuple(found.values())


def relations_of(statements: Iterable[Statement]) -> list[Relation]:
    """The relations that they use. One that joins two types in both orders is symmetric."""
    names: dict[str, str] = {}
    pairs: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for statement in statements:
        if statement.subject_type and statement.object_type:
            name = names.setdefault(plain_name(statement.relation), statement.relation)
            pairs[name][statement.subject_type, statement.object_type] += 1
    relations = []
    for name, counts in pairs.items():
        joins: list[tuple[str, str]] = []
        for pair, _ in counts.most_common():
            if pair[::-1] not in joins:
                joins.append(pair)
        relations.append(Relation(name, tuple(joins), symmetric=len(joins) < len(counts)))
    return relations


def lying_in(spans: Sequence[Span], mentions: Iterable[Placed]) -> list[Placed]:
    """Those that reach into any of the spans."""
    return [m for m in mentions if any(start < m.end and m.start < end for start, end in spans)]


def nearest_pair(
    subjects: Sequence[Placed], objects: Sequence[Placed], evidence: Sequence[Span]
) -> tuple[Placed, Placed] | None:
    """A mention of each end, taken from the evidence if that has one."""

    def distance(pair: tuple[Placed, Placed]) -> tuple[bool, int]:
        one, other = pair
        return one is other, max(one.start, other.start) - min(one.end, other.end)

    ends = (lying_in(evidence, mentions) or mentions for mentions in (subjects, objects))
    return min(product(next(ends), next(ends)), key=distance, default=None)
