"""A logistic regression that starts from earlier weights, so a few examples cannot upset it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from curator_app.linking.arrays import Floats

Observation = tuple[Sequence[float], bool, float]
"""Features, outcome and weight."""


def probability(weights: Floats, features: Sequence[float] | Floats) -> Floats:
    """The regression's output for one row of features, or for each of several."""
    chances: Floats = (1 + np.tanh(np.asarray(features) @ weights / 2)) / 2
    return chances


def log_odds(chance: float) -> float:
    """The logit, kept finite."""
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return math.log(chance / (1 - chance))


def refitted(start: Floats, observations: Sequence[Observation], firmness: float) -> Floats:
    """The likeliest weights under a normal prior around `start`, whose precision is `firmness`."""
    from scipy.optimize import minimize

    if not observations:
        return start
    features, outcomes, shares = (np.array(part, float) for part in zip(*observations, strict=True))

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores, moved = features @ weights, weights - start
        value = (
            shares @ (np.logaddexp(0, scores) - outcomes * scores) + firmness * moved @ moved / 2
        )
        errors = shares * (probability(weights, features) - outcomes)
        return value, features.T @ errors + firmness * moved

    fitted: Floats = minimize(loss, start.astype(float), jac=True, method="BFGS").x
    return fitted
