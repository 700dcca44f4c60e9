"""The shipped weights that turn evidence into a chance. `training/tagger/weighing.py` fits them."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from functools import cache

from curator_app.finding.chain import LEAST_CHANCE, Chances
from curator_app.finding.words import WordRange
from curator_app.locations import shipped_models

WEIGHTS_FILE = "weights.json"
ANY_CLASS, WHOLE_DOCUMENT = "any class", "whole document"

Evidence = dict[str, float]
Weights = Mapping[str, float]


@cache
def shipped_weights() -> dict[str, Weights]:
    """Those of each class, of `ANY_CLASS`, of no class, and of the `WHOLE_DOCUMENT`."""
    weights: dict[str, Weights] = json.loads(
        (shipped_models() / "tagger" / WEIGHTS_FILE).read_bytes()
    )
    return weights


def weigh(candidates: Mapping[WordRange, Evidence], weights: Weights) -> Chances:
    """Logistic regression. Evidence that has no weight does not count."""
    chances = {}
    for words, evidence in candidates.items():
        total = sum(weights.get(name, 0) * value for name, value in evidence.items())
        chances[words] = 0.5 + 0.5 * math.tanh(total / 2)
    return chances


def log_odds(chance: float) -> float:
    """Scaled to about -1 to 1, like the other evidence."""
    bounded = min(max(chance, LEAST_CHANCE / 2), 1 - LEAST_CHANCE / 2)
    return math.log(bounded / (1 - bounded)) / 4
