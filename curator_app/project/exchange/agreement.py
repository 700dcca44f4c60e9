"""How far two curators agreed on the mentions that each decided without seeing the other's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from curator_app.project.decisions.log import events_in_force
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Project
from curator_app.project.storage.values import to_json


class Pair(NamedTuple):
    """Kept in the merge's event, so that settling a disagreement does not raise the agreement."""

    mention: str
    their_event: str
    ours: str
    theirs: str

    @classmethod
    def of(cls, ours: MentionState, theirs: MentionState) -> Pair:
        answers = (to_json([state.status, *sorted(state.concepts)]) for state in (ours, theirs))
        return cls(ours.id, theirs.event, *answers)


@dataclass(frozen=True)
class Agreement:
    compared: int
    agreed: int
    kappa: float | None
    """Cohen's; None with nothing to compare, or where both gave one answer to everything."""

    def __str__(self) -> str:
        if not self.compared:
            return "No mention was decided by both independently, so there is no agreement to give."
        kappa = "not defined, with only one answer in use"
        return (
            f"Agreement on the mentions that both decided: {self.agreed:,} of {self.compared:,} "
            f"({self.agreed / self.compared:.1%}). Cohen's kappa: "
            f"{kappa if self.kappa is None else format(self.kappa, '.3f')}."
        )


def agreement(project: Project, their_events: Container[str] | None = None) -> Agreement:
    """Over every merge, or over the decisions that came from one copy."""
    pairs: dict[str, Pair] = {}
    for event in events_in_force(project, "merge"):
        for pair in map(Pair._make, () if event.merged else event.details["pairs"]):
            if their_events is None or pair.their_event in their_events:
                pairs.setdefault(pair.mention, pair)
    return cohen([(pair.ours, pair.theirs) for pair in pairs.values()])


def cohen(answers: Sequence[tuple[str, str]]) -> Agreement:
    total, agreed = len(answers), sum(ours == theirs for ours, theirs in answers)
    our_counts = Counter(ours for ours, _ in answers)
    by_chance = sum(our_counts[theirs] for _, theirs in answers)  # times the total
    possible = total * total - by_chance
    return Agreement(total, agreed, (agreed * total - by_chance) / possible if possible else None)
