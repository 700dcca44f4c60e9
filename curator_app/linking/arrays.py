"""Array types and the few array operations that retrieval shares."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def best_first(scores: Floats, k: int) -> Ints:
    """Positions of the k highest scores. Ties go to the earlier position, so runs agree."""
    if len(scores) <= k:
        return np.argsort(-scores, kind="stable")
    # The k-th best of a sample bounds the true one from below, and spares a full partition.
    sample = scores[:: max(1, len(scores) // (50 * k))]
    floor = np.sort(sample)[-k]  # np.partition is slower where most scores are equal
    kept = np.flatnonzero(scores > floor)
    if len(kept) < k:
        kept = np.concatenate([kept, np.flatnonzero(scores == floor)[:k]])
    return kept[np.argsort(-scores[kept], kind="stable")[:k]]


def gather(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """All positions of the given rows of a ragged array, and where each row begins among them."""
    lengths = starts[rows + 1].astype(np.int64) - starts[rows]
    begins = np.cumsum(lengths) - lengths
    return np.repeat(starts[rows] - begins, lengths) + np.arange(lengths.sum()), begins


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins, in a sorted array with no negative value."""
    return np.flatnonzero(np.diff(values, prepend=-1))
