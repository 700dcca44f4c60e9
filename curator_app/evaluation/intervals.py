"""Sampling error. Mentions of one document rise and fall together, so documents are resampled."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
CELLS_PER_BATCH = 2_000_000  # bounds memory, however many documents there are

Floats = NDArray[np.float64]


class Estimate(TypedDict):
    """A mean with its 95% interval. A single document gives no interval."""

    value: float | None
    low: float | None
    high: float | None


class PairedTest(TypedDict):
    """The difference between two methods, and how often chance alone gives one as large."""

    difference: Estimate
    p_value: float


def estimate_means(documents: Sequence[str], scores: Floats, seed: int = 0) -> list[Estimate]:
    """The mean of each column of `scores` (a row per mention), leaving out NaN cells."""
    counted = ~np.isnan(scores)
    sums = _by_document(documents, np.where(counted, scores, 0.0))
    counts = _by_document(documents, counted.astype(float))
    resampled = _resampled_means(sums, counts, seed) if len(sums) > 1 else sums.T
    return [_estimate(*columns) for columns in zip(sums.T, counts.T, resampled, strict=True)]


def paired_test(
    documents: Sequence[str], first: Sequence[float], second: Sequence[float], seed: int = 0
) -> PairedTest:
    """First minus second on the same mentions, with a two-sided randomization test.

    Were the methods alike, swapping their scores within any document would change nothing.
    """
    differences = (np.array(first, dtype=float) - np.array(second, dtype=float))[:, None]
    return {
        "difference": estimate_means(documents, differences, seed)[0],
        "p_value": _p_value(_by_document(documents, differences)[:, 0], seed),
    }


def _resampled_means(sums: Floats, counts: Floats, seed: int) -> Floats:
    """A row for each measure, with its mean in each resample of the documents."""
    from scipy import stats

    def means(drawn: NDArray[np.intp], axis: int) -> Floats:
        times = np.apply_along_axis(np.bincount, axis, drawn, minlength=len(sums)).astype(float)
        return np.transpose((times @ sums) / (times @ counts))

    # A resample may hold no mention that a measure applies to; `_estimate` leaves those out.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        result = stats.bootstrap(
            (np.arange(len(sums)),),
            means,
            n_resamples=RESAMPLES,
            batch=_batch(len(sums)),
            method="percentile",
            rng=seed,
        )
    return np.asarray(result.bootstrap_distribution)


def _p_value(totals: Floats, seed: int) -> float:
    """Exact where there are fewer ways to swap than resamples."""
    from scipy import stats

    totals = totals[totals != 0]  # swapping these changes nothing
    if len(totals) < 2:
        return 1.0
    result = stats.permutation_test(
        (totals,),
        lambda swapped, axis: np.abs(swapped.sum(axis)).round(9),
        permutation_type="samples",
        alternative="greater",
        n_resamples=RESAMPLES,
        batch=_batch(len(totals)),
        rng=seed,
    )
    return float(result.pvalue)


def _by_document(documents: Sequence[str], values: Floats) -> Floats:
    names, numbers = np.unique(np.array(documents), return_inverse=True)
    totals = np.zeros((len(names), values.shape[1]))
    np.add.at(totals, numbers, values)
    return totals


def _batch(documents: int) -> int:
    return max(1, CELLS_PER_BATCH // documents)


def _estimate(sums: Floats, counts: Floats, resampled: Floats) -> Estimate:
    if not counts.any():
        return {"value": None, "low": None, "high": None}
    value = float(sums.sum() / counts.sum())
    if np.count_nonzero(counts) < 2:
        return {"value": value, "low": None, "high": None}
    low, high = np.nanpercentile(resampled, (2.5, 97.5))
    return {"value": value, "low": float(low), "high": float(high)}
