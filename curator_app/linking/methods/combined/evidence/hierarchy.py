"""Where each candidate stands in the ontology, and how its relatives fare."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.combined.evidence.names import Evidence
from curator_app.linking.methods.combined.retriever import NameRetriever

_PER_STEP = 0.65
_SHARPNESS = 12.0


def hierarchy_evidence(
    retriever: NameRetriever, rows: Ints, fit: Floats, backing: Mapping[str, Floats]
) -> Evidence:
    """`fit` is how well each candidate's names match; `backing` holds other support, by name."""
    ontology = retriever.ontology
    columns = {row: at for at, row in enumerate(rows.tolist())}
    links = [
        (at, columns.setdefault(ancestor, len(columns)), steps)
        for at, row in enumerate(rows.tolist())
        for ancestor, steps in retriever.ancestors(row).items()
    ]
    below, above, steps = np.array(links).T
    lineage = np.zeros((len(rows), len(columns)), np.float32)
    lineage[below, above] = _PER_STEP**steps
    under = lineage[:, : len(rows)] - np.eye(len(rows), dtype=np.float32)  # row is under column
    directions = lineage / np.linalg.norm(lineage, axis=1, keepdims=True)
    kinship = directions @ directions.T - np.eye(len(rows), dtype=np.float32)
    weights = np.exp(_SHARPNESS * (fit - fit.max()))
    children = ontology.child_starts[rows + 1] - ontology.child_starts[rows]
    evidence: Evidence = {
        "has_hierarchy": float(ontology.has_hierarchy),
        "depth": np.minimum(ontology.depths[rows], 8) / 8,
        "is_leaf": (children == 0) & ontology.has_hierarchy,
        "children": np.log1p(children) / 4,
        "names": np.log(ontology.name_starts[rows + 1] - ontology.name_starts[rows]) / 4,
        "best_above": ((under > 0) * fit).max(axis=1),
        "best_below": ((under.T > 0) * fit).max(axis=1),
    }
    for name, support in {"fit": weights / weights.sum(), **backing}.items():
        evidence[f"{name}_above"] = np.minimum(under @ support, 1)
        evidence[f"{name}_below"] = np.minimum(under.T @ support, 1)
        evidence[f"{name}_of_kin"] = np.minimum(kinship @ support, 1)
    return evidence | _rank_evidence(retriever, rows)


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
