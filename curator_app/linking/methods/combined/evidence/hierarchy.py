"""Where each candidate stands in the ontology, and how its relatives fare."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from itertools import chain

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.retriever import NameRetriever

_PER_STEP = 0.65
_SHARPNESS = 12.0


class Relatives:
    """How the candidates of one list are related to each other."""

    def __init__(self, retriever: NameRetriever, rows: Ints) -> None:
        self._retriever, self._rows = retriever, rows
        lines = list(map(retriever.ancestors, rows.tolist()))
        above = list(chain.from_iterable(lines))
        columns = {row: at for at, row in enumerate(dict.fromkeys([*rows.tolist(), *above]))}
        steps = np.fromiter(chain.from_iterable(map(dict.values, lines)), np.intp)
        below = np.repeat(np.arange(len(rows)), list(map(len, lines)))
        lineage = np.zeros((len(rows), len(columns)), np.float32)
        lineage[below, list(map(columns.__getitem__, above))] = _PER_STEP**steps
        itself = np.eye(len(rows), dtype=np.float32)
        self._under = lineage[:, : len(rows)] - itself  # a row is under a column
        directions = lineage / np.linalg.norm(lineage, axis=1, keepdims=True)
        self._kinship = directions @ directions.T - itself

    def inherited(self, traits: Flags) -> Flags:
        """For each candidate (row), the traits (columns) that it or a candidate above it has."""
        return traits | (self._under @ traits > 0)

    def standing(self, fit: Floats) -> Evidence:
        """Each candidate's place in the ontology. `fit` is how well its names match."""
        ontology, rows = self._retriever.ontology, self._rows
        weights = np.exp(_SHARPNESS * (fit - fit.max()))
        children = ontology.child_starts[rows + 1] - ontology.child_starts[rows]
        names = ontology.name_starts[rows + 1] - ontology.name_starts[rows]
        return {
            "has_hierarchy": float(ontology.has_hierarchy),
            "depth": np.minimum(ontology.depths[rows], 8) / 8,
            "is_leaf": (children == 0) & ontology.has_hierarchy,
            "children": np.log1p(children) / 4,
            "names": np.log(names) / 4,
            "best_above": ((self._under > 0) * fit).max(axis=1),
            "best_below": ((self._under.T > 0) * fit).max(axis=1),
            **self.backing(fit=weights / weights.sum()),
            **_rank_evidence(self._retriever, rows),
        }

    def backing(self, **supports: Floats | float) -> Evidence:
        """How much of each kind of support lies above, below and around each candidate."""
        stacked = np.array(list(supports.values()), np.float32)
        sides = (("above", self._under.T), ("below", self._under), ("of_kin", self._kinship))
        return {
            f"{name}_{side}": values
            for side, links in sides
            for name, values in zip(supports, np.minimum(stacked @ links, 1), strict=True)
        }


def kingdom_share(retriever: NameRetriever, rows: list[int], shares: Mapping[int, float]) -> Floats:
    """How much of `shares` lies in each candidate's kingdom, which tells two "C. elegans" apart."""
    if not retriever.taxa:
        return np.zeros(len(rows), np.float32)
    by_kingdom: defaultdict[int, float] = defaultdict(float)
    for row, share in shares.items():
        by_kingdom[retriever.taxa.kingdom(row)] += share
    return np.array([min(by_kingdom[retriever.taxa.kingdom(row)], 1) for row in rows], np.float32)


def _rank_evidence(retriever: NameRetriever, rows: Ints) -> Evidence:
    ranks = [retriever.ontology.rank_of(row) for row in rows.tolist()] if retriever.taxa else []
    within = [
        any(retriever.ontology.rank_of(above) == "species" for above in retriever.ancestors(row))
        for row in rows[: len(ranks)].tolist()
    ]
    species = np.array([rank == "species" for rank in ranks] or [False])
    return {
        "is_taxon": float(bool(ranks)),
        "is_species": species,
        "is_genus": np.array([rank == "genus" for rank in ranks] or [False]),
        "is_below_species": np.array(within or [False]) & ~species,
    }
