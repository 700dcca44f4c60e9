"""Where each candidate stands in the ontology, and how its relatives fare."""

from __future__ import annotations

import numpy as np

from curator_app.linking.arrays import (
    AnyArray,
    Floats,
    Groups,
    Ints,
    gather,
    pair_keys,
    positions_in,
)
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.pooling import Pool
from curator_app.linking.retrieval.ancestors import near_ancestors

_PER_STEP = 0.65
_SHARPNESS = 12.0


class Relatives:
    """How the candidates of each list are related to each other."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        starts, ancestors, steps = near_ancestors(pool.retriever.ontology)
        positions, begins = gather(starts, pool.rows)
        self._lines = lines = Groups(np.diff(begins, append=len(positions)))
        """For each candidate, itself and its near ancestors."""
        self._ancestors = ancestors[positions]
        nearness = (_PER_STEP ** np.arange(16, dtype=np.float32))[steps[positions]]
        keys = pair_keys(lines.repeat(pool.lists.owners), self._ancestors)
        self._kin_keys, self._kin = np.unique(keys, return_inverse=True)
        """The distinct ancestors of each list, and which of them each entry of a line is."""
        self._directions = nearness / lines.repeat(np.sqrt(lines.sum(nearness**2)))
        candidates, is_candidate = positions_in(pool.keys, self._kin_keys)
        links = np.flatnonzero(is_candidate[self._kin] & (nearness < 1))
        self._lower, self._upper = lines.owners[links], candidates[self._kin[links]]
        self._nearness = nearness[links]

    def inherited(self, said: Ints) -> Ints:
        """Each candidate's words of the text, with those that its ancestors have."""
        pool, rows = self._pool, self._kin_keys & 0xFFFFFFFF
        labels, texts = (
            pool.retriever.ontology.name_starts[rows],
            pool.list_texts[self._kin_keys >> 32],
        )
        by_label = pool.retriever.names.words.shared(pool.batch.term_bits, texts, labels)
        inherited = said | self._lines.union(by_label[self._kin])
        np.bitwise_or.at(inherited, self._lower, said[self._upper])
        return inherited

    def evidence(self, fits: Evidence) -> Evidence:
        """Each candidate's place in the ontology. `fits` says how well its names match."""
        pool, lists = self._pool, self._pool.lists
        ontology, rows = pool.retriever.ontology, pool.rows
        weights = np.exp(-_SHARPNESS * lists.behind(np.asarray(fits["overall"])))
        children = ontology.child_starts[rows + 1] - ontology.child_starts[rows]
        names = ontology.name_starts[rows + 1] - ontology.name_starts[rows]
        evidence: Evidence = {
            "has_hierarchy": float(ontology.has_hierarchy),
            "depth": np.minimum(ontology.depths[rows], 8) / 8,
            "is_leaf": (children == 0) & ontology.has_hierarchy,
            "children": np.log1p(children) / 4,
            "names": np.log(names) / 4,
            **self.backing("fit", weights / lists.repeat(lists.sum(weights))),
            **self.backing("exact", fits["exact"]),
            **self._ranks(),
        }
        for name in ("overall", "name_in_text", "text_in_name", "text_met", "name_met"):
            values = np.asarray(fits[name], np.float32)
            evidence[f"best_{name}_above"] = _highest(values, self._upper, self._lower)
            evidence[f"best_{name}_below"] = _highest(values, self._lower, self._upper)
        return evidence

    def backing(self, name: str, support: AnyArray | float) -> Evidence:
        """How much of some support lies above, below and around each candidate."""
        sides: list[AnyArray | float] = [0.0] * 3
        if np.any(support):
            values, lower, upper = np.asarray(support, np.float32), self._lower, self._upper
            shared = np.bincount(self._kin, self._directions * self._lines.repeat(values))
            sides = [
                np.bincount(lower, self._nearness * values[upper], len(values)),
                np.bincount(upper, self._nearness * values[lower], len(values)),
                self._lines.sum(self._directions * shared[self._kin]) - values,
            ]
        names = (f"{name}_{side}" for side in ("above", "below", "of_kin"))
        return {name: np.minimum(side, 1) for name, side in zip(names, sides, strict=True)}

    def _ranks(self) -> Evidence:
        ontology, rows = self._pool.retriever.ontology, self._pool.rows
        if not self._pool.retriever.rules.has_scientific_names:
            return dict.fromkeys(("is_taxon", "is_species", "is_genus", "is_below_species"), 0.0)
        ranks, codes = np.array(ontology.rank_names), ontology.rank_codes
        species = (ranks == "species")[codes[rows]]
        within = self._lines.max((ranks == "species")[codes[self._ancestors]])
        return {
            "is_taxon": 1.0,
            "is_species": species,
            "is_genus": (ranks == "genus")[codes[rows]],
            "is_below_species": within & ~species,
        }


def _highest(values: Floats, sources: Ints, targets: Ints) -> Floats:
    """For each candidate, the highest value among those linked to it; 0 with none."""
    highest = np.zeros(len(values), np.float32)
    np.maximum.at(highest, targets, values[sources])
    return highest
