"""Whether one method is really ahead of another, on the mentions that both have ranked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from curator_app.evaluation.intervals import Estimate, paired_test
from curator_app.evaluation.measures import accuracy
from curator_app.project.figures.scoring import ScoredDecision


@dataclass(frozen=True)
class Comparison:
    """The paired test of two methods."""

    first: str
    second: str
    mentions: int
    difference: Estimate
    """The first method's accuracy minus the second's."""
    p_value: float


def compare_methods(by_method: Mapping[str, Sequence[ScoredDecision]]) -> list[Comparison]:
    """Every pair of methods that ranked some of the same mentions."""
    scores = {
        method: {case.state.id: accuracy(case.scored.predicted, case.scored.gold) for case in cases}
        for method, cases in by_method.items()
    }
    comparisons = []
    for first, second in combinations(by_method, 2):
        if shared := [case.state for case in by_method[first] if case.state.id in scores[second]]:
            sides = [[scores[method][state.id] for state in shared] for method in (first, second)]
            test = paired_test([state.document for state in shared], sides[0], sides[1])
            comparisons.append(Comparison(first, second, len(shared), **test))
    return comparisons
