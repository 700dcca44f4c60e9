"""How fast the work goes, from the times in the log."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from curator_app.project.decisions.history import local_time
from curator_app.project.storage.events import HAND_OVER, Event, all_events
from curator_app.project.storage.mentions import MentionState, tally
from curator_app.project.storage.store import Store

LONGEST_PAUSE_MINUTES = 5
"""A longer gap between two of a curator's actions is a break, and no time at work."""
FEWEST_DECISIONS_FOR_A_RATE = 20

_VERDICTS = ("accept", "no-concept", "not-an-entity")
_NO_CURATION = ("import", "merge", "assign", HAND_OVER, "decide")


class WorkedTime(NamedTuple):
    """An action, with the minutes that its curator spent since their last."""

    event: Event
    minutes: float


@dataclass(frozen=True)
class Day:
    """The decisions of one day that still stand, and that day's time at work."""

    date: str
    mentions: int
    decisions: int
    """Made by hand, each on one mention or one group."""
    minutes: float


@dataclass(frozen=True)
class Pace:
    """The work so far, day by day, and how long the rest would take at that rate."""

    days: list[Day]
    decisions: int
    minutes: float
    decisions_per_hour: float | None
    minutes_left: float | None


def worked_times(project: Store) -> list[WorkedTime]:
    """Of this copy and of those merged into it, oldest first."""
    last: dict[str, datetime] = {}
    found = []
    for event in sorted(all_events(project), key=attrgetter("time")):
        if event.action not in _NO_CURATION:
            time = datetime.fromisoformat(event.time)
            gap = (time - last.get(event.curator, time)).total_seconds() / 60
            last[event.curator] = time
            found.append(WorkedTime(event, gap if gap <= LONGEST_PAUSE_MINUTES else 0))
    return found


def time_by_curator(worked: Sequence[WorkedTime]) -> dict[str, tuple[float, str]]:
    """Each one's minutes at work, and the time of their last action."""
    found: dict[str, tuple[float, str]] = {}
    for event, minutes in worked:
        found[event.curator] = (found.get(event.curator, (0, ""))[0] + minutes, event.time)
    return found


def pace_of(worked: Sequence[WorkedTime], states: Sequence[MentionState], open_groups: int) -> Pace:
    """Imported decisions are nobody's work here, so they are left out."""
    day_of = cache(lambda time: local_time(time)[:10])
    made = [state for state in states if state.decided and state.how != "imported"]
    mentions = tally((day_of(state.time), state) for state in made)
    # A decision that a merge did not take was made all the same, and its time is counted.
    retraced = {e.details["step"]: e.action for e, _ in worked if e.action in ("undo", "redo")}
    unseen = {state.event for state in made if state.unchecked}
    decisions: Counter[str] = Counter()
    minutes: dict[str, float] = {}
    for event, spent in worked:
        day = day_of(event.time)
        minutes[day] = minutes.get(day, 0) + spent
        if event.action in _VERDICTS and event.id not in unseen:
            decisions[day] += retraced.get(event.id) != "undo"
    days = [
        Day(day, mentions[day], decisions[day], minutes.get(day, 0))
        for day in sorted(mentions + decisions)
    ]
    total, spent = decisions.total(), sum(minutes.values())
    if total < FEWEST_DECISIONS_FOR_A_RATE or not spent:
        return Pace(days, total, spent, None, None)
    return Pace(days, total, spent, 60 * total / spent, open_groups * spent / total)
