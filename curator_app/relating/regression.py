"""Logistic regression that corrects given odds, which scikit-learn's cannot do."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from curator_app.linking.arrays import Floats

_FREEDOM = 0.4
"""The variance of a weight before any example is seen."""


def corrections(features: Any, odds: Floats, targets: Floats, weights: Floats) -> Floats:
    """Weights for the columns of a sparse matrix, whose product is added to the log odds.

    With few examples they are near zero, so that the given odds stand.
    """
    transposed = features.T.tocsr()

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        corrected = odds + features @ coefficients
        misfit = weights @ (np.logaddexp(0, corrected) - targets * corrected)
        slope = transposed @ (weights * (expit(corrected) - targets))
        return misfit + coefficients @ coefficients / 2 / _FREEDOM, slope + coefficients / _FREEDOM

    options = {"maxiter": 60, "maxcor": 5, "ftol": 1e-5}
    start = np.zeros(features.shape[1])
    found: Floats = minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
    return found
