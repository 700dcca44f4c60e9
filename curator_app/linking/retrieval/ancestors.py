"""Each concept's near ancestors, computed with the index."""

from __future__ import annotations

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.ontology import Ontology
from curator_app.ontology.strings import Arrays

STEPS_UP = 6


def near_ancestors(ontology: Ontology) -> tuple[Ints, Ints, Ints]:
    """Where each row's entries start, their rows, and the fewest steps up. It is its own at 0."""
    arrays = ontology.derived(f"ancestors-{STEPS_UP}", lambda: _closure(ontology))
    return arrays["starts"], arrays["rows"], arrays["steps"]


def are_in_line(ontology: Ontology, one: int, other: int) -> bool:
    """Whether one of two concepts is a near ancestor of the other."""
    return is_above(ontology, one, other) or is_above(ontology, other, one)


def is_above(ontology: Ontology, upper: int, lower: int) -> bool:
    """Whether `upper` is `lower`, or a near ancestor of it."""
    starts, rows, _ = near_ancestors(ontology)
    return upper in rows[starts[lower] : starts[lower + 1]].tolist()


def _closure(ontology: Ontology) -> Arrays:
    from scipy.sparse import csr_array, eye_array

    links = np.ones(len(ontology.parent_targets), bool)
    shape = len(ontology), len(ontology)
    parents = csr_array((links, ontology.parent_targets, ontology.parent_starts), shape, copy=True)
    reached = eye_array(len(ontology), dtype=bool, format="csr")
    nearness = reached.astype(np.int8) * np.int8(STEPS_UP + 1)
    for step in range(STEPS_UP):
        reached = reached @ parents
        nearness = nearness.maximum(reached.astype(np.int8) * np.int8(STEPS_UP - step))
    steps = (STEPS_UP + 1 - nearness.data).astype(np.int8)
    return {"starts": nearness.indptr, "rows": nearness.indices, "steps": steps}
