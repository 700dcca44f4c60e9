"""What holds for statements wherever they come from: their names, and when two are the same."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from curator_app.corpus.model import Relation, Statement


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
