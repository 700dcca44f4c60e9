"""Giving a species of virus the names by which people know it.

Since 2025 NCBI Taxonomy keeps "Zika virus" at no rank, under the species "Orthoflavivirus
zikaense". Without this, limiting a type to species would lose nearly every virus.
"""

from __future__ import annotations

import re

import numpy as np

from curator_app.ontology import graph
from curator_app.ontology.concept import NameKind
from curator_app.ontology.concept_table import ConceptTable
from curator_app.ontology.strings import Arrays, StringTable

_BINOMIAL = re.compile(r"[A-Z][a-z]+(?:virus|viroid|satellite|viriform) (?!isolates)[\w-]{2,}")
_NO_VIRUS = ("unclassified ", "environmental samples")


def species_of_viruses(taxonomy: ConceptTable) -> dict[int, int]:
    """By the row of each virus that has no rank, the row of the binomial species right above."""
    ranks = np.array(taxonomy.rank_names)
    children, parents = graph.group_of_each(taxonomy.parent_starts), taxonomy.parent_targets
    edges = np.isin(ranks, ("", "no rank"))[taxonomy.rank_codes[children]]
    edges &= (ranks == "species")[taxonomy.rank_codes[parents]]
    labels = taxonomy.names.take(taxonomy.name_starts[parents[edges]])
    pairs = zip(children[edges].tolist(), parents[edges].tolist(), labels, strict=True)
    return {
        virus: species
        for virus, species, label in pairs
        if _BINOMIAL.fullmatch(label) and not taxonomy.label_of(virus).startswith(_NO_VIRUS)
    }


def name_arrays(taxonomy: ConceptTable, species_of: dict[int, int]) -> Arrays:
    """The index's names, with those of each virus also as synonyms of its species."""
    lent = np.flatnonzero(np.isin(taxonomy.name_rows, list(species_of)))
    borrowers = [species_of[virus] for virus in taxonomy.name_rows[lent].tolist()]
    rows = np.concatenate([taxonomy.name_rows, borrowers]).astype(np.int32)
    kinds = np.concatenate(
        [taxonomy.name_kinds, np.maximum(taxonomy.name_kinds[lent], np.uint8(NameKind.SYNONYM))]
    )
    order = np.lexsort((kinds, rows))
    names = np.concatenate([np.arange(len(taxonomy.names)), lent])[order]
    return StringTable.from_strings(taxonomy.names.take(names)).to_arrays("names") | {
        "name_rows": rows[order],
        "name_starts": graph.group_starts(rows[order], len(taxonomy)),
        "name_kinds": kinds[order],
        "names_viruses": np.ones(1, bool),
    }
