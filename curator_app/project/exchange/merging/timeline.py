"""The events that count in a copy, and which of them had which others in sight."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from curator_app.project.storage.events import HAND_OVER, Event, counting

FOLLOWS = "follows"
"""In a merged event's details: the id of the event before it, in the copy where it happened."""


class _Clock(NamedTuple):
    """A vector clock. The events of one copy form a chain, and share one `seen` between merges."""

    chain: str
    number: int
    seen: Mapping[str, int]


class Timeline:
    """A copy's own events, and those of its merges that have not been undone."""

    def __init__(self, log: Sequence[Event], arriving: Iterable[str] = ()) -> None:
        """`arriving` are the ids of the events that a merge is just bringing."""
        self.events = {event.id: event for event in counting(log, arriving)}
        self.follows = _predecessors(log)
        self.undone: set[str] = set()
        self._objections: dict[str, str] = {}
        for event in self.events.values():
            if event.action in ("undo", "redo") and (
                step := self.events.get(event.details["step"])
            ):
                self._retrace(step, event)
        self._clocks: dict[str, _Clock] = {}
        tips: set[str] = set()
        for event in log:
            self._clocks[event.id] = self._clock(event, tips)

    def action_of(self, event: Event) -> str:
        """For an undo or a redo, that of its step."""
        step = self.events.get(event.details.get("step", ""))
        return (step or event).action

    def stands(self, event: Event) -> bool:
        """It counts and is not undone. An undo stands only if it could not take its step back."""
        if event.action in ("undo", "redo"):
            return self._objections.get(event.details["step"]) == event.id
        return event.id in self.events and event.id not in self.undone

    def saw(self, later: Event, earlier: Event) -> bool:
        """Whether `earlier` was in the copy where `later` happened."""
        ours, theirs = self._clocks[later.id], self._clocks[earlier.id]
        if ours.chain == theirs.chain:
            return ours.number > theirs.number
        return ours.seen.get(theirs.chain, -1) >= theirs.number

    def _retrace(self, step: Event, event: Event) -> None:
        """A plain copy has our undo stack, but a colleague's undo cannot take our deed back."""
        undoing = event.action == "undo"
        if event.merged and not step.merged and event.curator != step.curator:
            self._objections[step.id] = event.id if undoing else ""
            if undoing:
                return
        (self.undone.add if undoing else self.undone.discard)(step.id)

    def _clock(self, event: Event, tips: set[str]) -> _Clock:
        previous = self.follows[event.id]
        parents = [previous]
        if event.action == "merge" and event.id not in self.undone:
            parents += event.details["brought"]
        clocks = [self._clocks[id] for id in parents if id in self._clocks]
        chain = clocks[0].chain if previous in tips else event.id
        goes_on = previous in tips and len(clocks) == 1
        tips.discard(previous)
        tips.add(event.id)
        if goes_on:
            return _Clock(chain, event.number, clocks[0].seen)
        seen: dict[str, int] = {}
        for clock in {clock.chain: clock for clock in sorted(clocks, key=_number)}.values():
            for other, number in (*clock.seen.items(), (clock.chain, clock.number)):
                seen[other] = max(seen.get(other, -1), number)
        return _Clock(chain, event.number, seen)


def _number(clock: _Clock) -> int:
    return clock.number


def _predecessors(log: Sequence[Event]) -> dict[str, str]:
    """Older merges did not note them, but brought each person's events in order."""
    follows, last_own, last_merged = {}, "", dict[str, str]()
    for event in log:
        if event.merged:
            follows[event.id] = event.details.get(FOLLOWS, last_merged.get(event.curator_id, ""))
            last_merged[event.curator_id] = event.id
        else:
            follows[event.id] = last_own
            last_own = last_own if event.action == HAND_OVER else event.id
            last_merged.clear()
    return follows
