"""What the checks of a random sample say about the bulk accepts that it was drawn from."""

from __future__ import annotations

from dataclasses import dataclass

from curator_app.project.storage.events import events_in_force
from curator_app.project.storage.mention_rows import mentions_by_id
from curator_app.project.storage.store import Store

CONFIDENCE = 0.95


@dataclass(frozen=True)
class AuditResult:
    """How far the check of one bulk accept has come, and what it shows."""

    time: str
    population: int
    drawn: int
    checked: int
    wrong: int
    error_rate: float | None
    upper_bound: float | None
    """The most that the batch's error rate can be. It is the rate itself once all is checked."""

    @property
    def complete(self) -> bool:
        """Every mention of the batch was checked, so nothing is left to chance."""
        return self.checked >= self.population


def audits(project: Store) -> list[AuditResult]:
    """Oldest first. They are not pooled, since each samples another share of its population."""
    found = []
    for event in events_in_force(project, "audit"):
        drawn = mentions_by_id(project, event.details["sample"]).values()
        sample = [state for state in drawn if state.audit]
        if not sample:  # a colleague's audit, whose merge was undone
            continue
        outcomes = [state.audit for state in sample]
        wrong = outcomes.count("wrong")
        checked = wrong + outcomes.count("right")
        population = event.details["population"]
        rate = wrong / checked if checked else None
        bound = upper_bound(wrong, checked) if 0 < checked < population else rate
        found.append(
            AuditResult(event.time, population, len(outcomes), checked, wrong, rate, bound)
        )
    return found


def upper_bound(wrong: int, checked: int) -> float:
    """Clopper and Pearson's exact one-sided bound, which stays honest when no error was found."""
    from scipy.special import betaincinv

    return 1.0 if wrong == checked else float(betaincinv(wrong + 1, checked - wrong, CONFIDENCE))
