"""One query's pooled candidates, with all the evidence about each."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.combined.memory import MemoryView
from curator_app.linking.methods.combined.neighbours import SimilarText
from curator_app.linking.methods.combined.plain_links import PlainLinks
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.ontology import Ontology


@dataclass(frozen=True)
class DocumentToRank:
    """A document, and the decisions that may be consulted while ranking it."""

    parsed: ParsedDocument
    decisions: MemoryView
    links: PlainLinks


class Question(NamedTuple):
    """A query in its document."""

    state: DocumentToRank
    query: Query
    number: int
    """The mention whose sentence is read."""


@dataclass(eq=False, slots=True)
class CandidateList:
    """The concepts pooled for one query, and their features."""

    ontology: Ontology
    state: DocumentToRank
    query: Query
    rows: list[int]
    stages: Ints
    best_names: Ints
    neighbours: list[SimilarText]
    columns: dict[str, int]
    features: Floats
    """A row per candidate, and a column per name in `columns`."""
    parts: tuple[CandidateList, ...] = ()
    """For a coordination, the lists of the reading whose parts match names best."""

    def feature(self, name: str) -> Floats:
        return self.features[:, self.columns[name]]

    def in_order(self, columns: tuple[str, ...]) -> Floats:
        """The features that a model reads; one saved earlier may know fewer."""
        if numbered(columns) is self.columns:
            return self.features
        return self.features[:, [self.columns[name] for name in columns]]


@cache
def numbered(columns: tuple[str, ...]) -> dict[str, int]:
    """Each feature's column, shared by all lists that have these features."""
    return {name: at for at, name in enumerate(columns)}
