"""A logistic regression that starts from earlier weights, so a few examples cannot upset it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from curator_app.linking.arrays import Floats

Observation = tuple[Sequence[float], bool, float]
"""Features, outcome and weight."""

_NEWTON_STEPS = 30
_LONGEST_STEP = 1.0


def probability(weights: Floats, features: Sequence[float] | Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(np.asarray(features) @ weights, -30, 30)))
    return chances


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-4)
    return float(np.log(chance / (1 - chance)))


def refitted(start: Floats, observations: Sequence[Observation], firmness: float) -> Floats:
    """The likeliest weights under a normal prior around `start`, whose precision is `firmness`."""
    if not observations:
        return start
    features, outcomes, shares = (np.array(part, float) for part in zip(*observations, strict=True))
    weights = start.astype(float)
    for _ in range(_NEWTON_STEPS):
        chances = probability(weights, features)
        gradient = features.T @ (shares * (chances - outcomes)) + firmness * (weights - start)
        curvature = features.T * (shares * chances * (1 - chances)) @ features
        step = np.linalg.solve(curvature + firmness * np.eye(len(start)), gradient)
        weights = weights - step / max(1.0, np.abs(step).max() / _LONGEST_STEP)
    return weights
