"""What the checks of a random sample say about the bulk accepts that it was drawn from."""

from __future__ import annotations

from dataclasses import dataclass

from curator_app.project.decisions.log import events_in_force
from curator_app.project.storage.mentions import to_json
from curator_app.project.storage.store import Project
from curator_app.project.storage.tables import AMONG

CONFIDENCE = 0.95


@dataclass(frozen=True)
class AuditResult:
    time: str
    population: int
    drawn: int
    checked: int
    wrong: int
    error_rate: float | None
    upper_bound: float | None


def audits(project: Project) -> list[AuditResult]:
    """Oldest first. They are not pooled, since each samples another share of its population."""
    found = []
    for event in events_in_force(project, "audit"):
        sample = project.mentions_where(
            f"id {AMONG} AND audit != ''", to_json(event.details["sample"])
        )
        if not sample:  # a colleague's audit, whose merge was undone
            continue
        outcomes = [state.audit for state in sample]
        wrong = outcomes.count("wrong")
        checked = wrong + outcomes.count("right")
        rate, bound = (wrong / checked, upper_bound(wrong, checked)) if checked else (None, None)
        population = event.details["population"]
        found.append(
            AuditResult(event.time, population, len(outcomes), checked, wrong, rate, bound)
        )
    return found


def upper_bound(wrong: int, checked: int) -> float:
    """Clopper and Pearson's exact one-sided bound, which stays honest when no error was found."""
    from scipy.special import betaincinv

    return 1.0 if wrong == checked else float(betaincinv(wrong + 1, checked - wrong, CONFIDENCE))
