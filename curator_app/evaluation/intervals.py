"""Sampling error. Mentions of one document rise and fall together, so documents are resampled."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
CELLS_PER_BLOCK = 2_000_000  # bounds memory, however many documents there are

Floats = NDArray[np.float64]


class Estimate(TypedDict):
    """A mean with its 95% interval. A single document gives no interval."""

    value: float | None
    low: float | None
    high: float | None


class PairedTest(TypedDict):
    difference: Estimate
    p_value: float


def estimate_means(documents: Sequence[str], scores: Floats, seed: int = 0) -> list[Estimate]:
    """The mean of each column of `scores` (a row per mention), leaving out NaN cells."""
    counted = ~np.isnan(scores)
    sums = _by_document(documents, np.where(counted, scores, 0.0))
    counts = _by_document(documents, counted.astype(float))
    random = np.random.default_rng(seed)
    resampled = []
    for size in _blocks(len(sums)):
        drawn = random.integers(len(sums), size=(size, len(sums)))
        weights = np.stack([np.bincount(row, minlength=len(sums)) for row in drawn]).astype(float)
        with np.errstate(invalid="ignore"):
            resampled.append((weights @ sums) / (weights @ counts))
    return [
        _estimate(*columns)
        for columns in zip(sums.T, counts.T, np.vstack(resampled).T, strict=True)
    ]


def paired_test(
    documents: Sequence[str], first: Sequence[float], second: Sequence[float], seed: int = 0
) -> PairedTest:
    """First minus second on the same mentions, with a two-sided randomization test.

    Were the methods alike, swapping their scores within any document would change nothing.
    """
    differences = (np.array(first, dtype=float) - np.array(second, dtype=float))[:, None]
    totals = _by_document(documents, differences)[:, 0]
    random = np.random.default_rng(seed)
    as_extreme = 0
    for size in _blocks(len(totals)):
        swapped = random.choice((-1.0, 1.0), size=(size, len(totals))) @ totals
        as_extreme += int((np.abs(swapped) >= abs(totals.sum()) - 1e-9).sum())
    return {
        "difference": estimate_means(documents, differences, seed)[0],
        "p_value": (as_extreme + 1) / (RESAMPLES + 1),
    }


def _by_document(documents: Sequence[str], values: Floats) -> Floats:
    names, numbers = np.unique(np.array(documents), return_inverse=True)
    totals = np.zeros((len(names), values.shape[1]))
    np.add.at(totals, numbers, values)
    return totals


def _blocks(documents: int) -> Iterator[int]:
    size = max(1, CELLS_PER_BLOCK // documents)
    for start in range(0, RESAMPLES, size):
        yield min(size, RESAMPLES - start)


def _estimate(sums: Floats, counts: Floats, resampled: Floats) -> Estimate:
    if not counts.any():
        return {"value": None, "low": None, "high": None}
    value = float(sums.sum() / counts.sum())
    if np.count_nonzero(counts) < 2:
        return {"value": value, "low": None, "high": None}
    low, high = np.nanpercentile(resampled, (2.5, 97.5))
    return {"value": value, "low": float(low), "high": float(high)}
