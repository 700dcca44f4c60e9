"""One query's pooled candidates, with all the evidence about each."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.combined.evidence.document import PlainLinks
from curator_app.linking.methods.combined.memory import MemoryView
from curator_app.linking.methods.combined.neighbours import SimilarText
from curator_app.linking.methods.combined.queries import ParsedDocument, Query


@dataclass(frozen=True, eq=False)
class CandidateList:
    """The concepts pooled for one query, and their features."""

    query: Query
    rows: list[int]
    sources: list[str]
    best_names: Ints
    neighbours: list[SimilarText]
    columns: dict[str, int]
    features: Floats
    """A row per candidate, and a column per name in `columns`."""

    def feature(self, name: str) -> Floats:
        return self.features[:, self.columns[name]]

    def in_order(self, columns: tuple[str, ...]) -> Floats:
        """The features that a model reads; one saved earlier may know fewer."""
        if numbered(columns) is self.columns:
            return self.features
        return self.features[:, np.array([self.columns[name] for name in columns])]


@dataclass(frozen=True)
class DocumentToRank:
    """A document, and the decisions that may be consulted while ranking it."""

    parsed: ParsedDocument
    decisions: MemoryView
    links: PlainLinks


@cache
def numbered(columns: tuple[str, ...]) -> dict[str, int]:
    """Each feature's column, shared by all lists that have these features."""
    return {name: at for at, name in enumerate(columns)}
