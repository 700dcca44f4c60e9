"""Scores that give partial credit for a concept near the right one in the hierarchy."""

from __future__ import annotations

from collections.abc import Callable, Collection
from statistics import fmean
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

IS_A_WEIGHT = 0.65


class Hierarchy:
    """Compares sets of concepts, keeping the ancestors it has walked."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._known_steps: dict[str, dict[str, int]] = {}

    def wang_similarity(self, predicted: Collection[str], gold: Collection[str]) -> float:
        """Wang et al. (2007), from 0 to 1, as the Bacteria Biotope task scores it."""
        if not predicted or not gold:
            return float(not predicted and not gold)
        return _best_match_average(predicted, gold, self._wang, max)

    def ancestor_distance(self, predicted: Collection[str], gold: Collection[str]) -> float | None:
        """Steps from the prediction up to the lowest common ancestor and down to the answer.

        None where there is no such path: no prediction, or a concept outside the hierarchy.
        """
        if not predicted or not gold:
            return None
        distance = _best_match_average(predicted, gold, self._distance, min)
        return distance if distance < float("inf") else None

    def _wang(self, first: str, second: str) -> float:
        ups = self._steps_up(first), self._steps_up(second)
        shared = sorted(ups[0].keys() & ups[1].keys())
        common = sum(IS_A_WEIGHT ** up[concept] for up in ups for concept in shared)
        total = sum(IS_A_WEIGHT**steps for up in ups for steps in up.values())
        return 1.0 if first == second else common / total

    def _distance(self, first: str, second: str) -> float:
        up, down = self._steps_up(first), self._steps_up(second)
        paths = (up[concept] + down[concept] for concept in up.keys() & down.keys())
        return min(paths, default=float("inf"))

    def _steps_up(self, concept: str) -> dict[str, int]:
        if concept not in self._known_steps:
            ancestors = self._ontology.ancestors(concept) if concept in self._ontology else {}
            self._known_steps[concept] = {**ancestors, concept: 0}
        return self._known_steps[concept]


def _best_match_average(
    predicted: Collection[str],
    gold: Collection[str],
    compare: Callable[[str, str], float],
    best: Callable[[list[float]], float],
) -> float:
    matches = [best([compare(answer, other) for other in gold]) for answer in predicted]
    matches += [best([compare(wanted, other) for other in predicted]) for wanted in gold]
    return fmean(matches)
