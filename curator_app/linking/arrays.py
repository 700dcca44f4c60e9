"""Array types and the few array operations that retrieval shares."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
AnyArray = NDArray[Any]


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


class Groups:
    """Consecutive runs of a flat array, such as the candidates of each text in a batch.

    The reductions give one value for each group, and need every group to have a member.
    """

    def __init__(self, sizes: Ints | Sequence[int]) -> None:
        self.sizes: Ints = np.asarray(sizes, np.intp)
        self.starts: Ints = np.concatenate([[0], np.cumsum(self.sizes)])
        self.firsts = self.starts[:-1]

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def owners(self) -> Ints:
        """The group of each member."""
        return self.repeat(np.arange(len(self)))

    @cached_property
    def slices(self) -> list[slice]:
        return list(starmap(slice, pairwise(self.starts.tolist())))

    def repeat(self, values: AnyArray) -> AnyArray:
        """Each group's value, once for each of its members."""
        return np.repeat(values, self.sizes, axis=0)

    def max(self, values: AnyArray) -> AnyArray:
        return np.maximum.reduceat(values, self.firsts)

    def min(self, values: AnyArray) -> AnyArray:
        return np.minimum.reduceat(values, self.firsts)

    def sum(self, values: AnyArray) -> AnyArray:
        return np.add.reduceat(values, self.firsts)

    def union(self, bits: Ints) -> Ints:
        return np.bitwise_or.reduceat(bits, self.firsts)

    def argmax(self, values: AnyArray) -> Ints:
        """The position of each group's first highest member."""
        highest = np.flatnonzero(values == self.repeat(self.max(values)))
        return highest[highest.searchsorted(self.firsts)]

    def behind(self, values: AnyArray) -> Floats:
        """How far each member is below the highest of its group."""
        gaps: Floats = np.subtract(self.repeat(self.max(values)), values, dtype=np.float32)
        return gaps


def by_owner_then_score(owners: Ints, scores: Floats) -> Ints:
    """The order that keeps each owner's members together, its highest score first."""
    # Floats that are not negative sort as their bits do, which spares a sort on two keys.
    bits = np.maximum(scores, 0, dtype=np.float32).view(np.int32)
    return np.argsort((owners.astype(np.int64) << 32) - bits, kind="stable")


def highest(scores: Floats, k: int) -> Ints:
    """Positions of the k highest scores, in rising order. Quicker than `best_first`."""
    return np.sort(np.argpartition(scores, -k)[-k:]) if len(scores) > k else np.arange(len(scores))


def pair_keys(firsts: Ints, seconds: Ints) -> Ints:
    """One number for each pair of numbers below 2^31. It sorts as the pairs do."""
    return firsts.astype(np.int64) << 32 | seconds


def positions_in(ordered: Ints, wanted: Ints) -> tuple[Ints, Flags]:
    """Where each wanted value is in a sorted array that is not empty, and whether it is there."""
    positions = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return positions, ordered[positions] == wanted
