"""A logistic regression that starts from earlier weights, so a few examples cannot upset it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Groups

Observation = tuple[Sequence[float], bool, float]
"""Features, outcome and weight."""


class Race(NamedTuple):
    """A list's candidates, with their first scores, and which of them are right."""

    features: Floats
    scores: Floats
    right: Flags
    weight: float


def probability(weights: Floats, signs: Sequence[float]) -> float:
    """The regression's output."""
    return (1 + math.tanh(weights.dot(signs) / 2)) / 2


def log_odds(chance: float) -> float:
    """The logit, kept finite."""
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def refitted(start: Floats, observations: Sequence[Observation], firmness: float) -> Floats:
    """The likeliest weights under a normal prior around `start`, whose precision is `firmness`."""
    if not observations:
        return start
    features, outcomes, shares = (np.array(part, float) for part in zip(*observations, strict=True))

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        errors = shares * ((1 + np.tanh(scores / 2)) / 2 - outcomes)
        return shares @ (np.logaddexp(0, scores) - outcomes * scores), errors @ features

    return _likeliest(start, loss, firmness)


def refitted_for_races(start: Floats, races: Sequence[Race], firmness: float) -> Floats:
    """`refitted` for weights that add to the scores of lists, where any right one will do."""
    if not races:
        return start
    features, first, right = (np.concatenate(part) for part in list(zip(*races, strict=True))[:3])
    lists, shares = (
        Groups([len(race.scores) for race in races]),
        np.array([r.weight for r in races]),
    )

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.clip(first + features @ weights, -60, 60))
        total, wanted = 1 + lists.sum(odds), lists.sum(odds * right) + ~lists.max(right)
        errors = odds * (lists.repeat(shares / total) - right * lists.repeat(shares / wanted))
        return shares @ np.log(total / wanted), errors @ features

    return _likeliest(start, loss, firmness)


def _likeliest(
    start: Floats, loss: Callable[[Floats], tuple[float, Floats]], firmness: float
) -> Floats:
    from scipy.optimize import minimize

    def with_prior(weights: Floats) -> tuple[float, Floats]:
        (value, gradient), moved = loss(weights), weights - start
        return value + firmness * float(moved @ moved) / 2, gradient + firmness * moved

    fitted: Floats = minimize(with_prior, start.astype(float), jac=True, method="BFGS").x
    return fitted
