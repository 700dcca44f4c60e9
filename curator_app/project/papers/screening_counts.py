"""The counts and reasons of the screening, as a review must publish them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from operator import attrgetter

from curator_app.project.decisions.screening import screened_papers
from curator_app.project.storage.documents import Screening, paper_ids
from curator_app.project.storage.store import Store


@dataclass(frozen=True)
class Reason:
    """How many papers were screened alike for one reason, which is "" where none was given."""

    screening: Screening
    reason: str
    papers: int


@dataclass(frozen=True)
class ScreeningCounts:
    """A paper in disagreement counts under the answer that stands, and under `disagreements`."""

    papers: int
    included: int
    maybe: int
    excluded: int
    unscreened: int
    disagreements: int
    reasons: list[Reason]
    """The exclusions first, and the commonest first."""
    excluded_in_a_row: int
    """Since the last paper that was included, or marked as maybe."""

    def __str__(self) -> str:
        names = ("included", "maybe", "excluded", "unscreened")
        counts = ", ".join(f"{getattr(self, name):,} {name}" for name in names)
        return counts + f"; {self.disagreements:,} in disagreement" * bool(self.disagreements)


def screening_counts(project: Store) -> ScreeningCounts:
    papers, states = len(paper_ids(project)), screened_papers(project)
    counts = Counter(state.screening for state in states)
    # Colleagues may have typed one reason in different letter cases.
    spelt = {state.reason.casefold(): state.reason for state in reversed(states)}
    reasons = Counter(
        (state.screening, spelt[state.reason.casefold()])
        for state in states
        if state.reason or state.excluded
    )
    latest_first = sorted(states, key=attrgetter("time"), reverse=True)
    return ScreeningCounts(
        papers,
        counts["included"],
        counts["maybe"],
        counts["excluded"],
        papers - sum(state.decided for state in states),
        sum(bool(state.disputes) for state in states),
        sorted(
            (Reason(*key, number) for key, number in reasons.items()),
            key=lambda given: (given.screening, not given.reason, -given.papers),
        ),
        len(list(takewhile(attrgetter("excluded"), latest_first))),
    )
