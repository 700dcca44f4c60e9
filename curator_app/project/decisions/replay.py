"""A subject's states before and after each event. The log holds only the fields that changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from curator_app.project.storage import events
from curator_app.project.storage.events import HAND_OVER, Event, LoggedChange
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, Kind, State, changed


class Step(NamedTuple):
    """What one event did to one subject, in the copy where it happened."""

    event: Event
    before: Any
    after: Any
    applied: bool = False
    """It changed the subject's row in this copy."""

    def changes(self, *names: str) -> bool:
        """Whether it gave one of these fields another value."""
        return any(getattr(self.before, name) != getattr(self.after, name) for name in names)


class Past(NamedTuple):
    """A subject as it came into this copy, all that happened to it, and how it is now."""

    first: Any
    steps: Sequence[Step]
    now: Any

    @property
    def hidden_until(self) -> int:
        """The number of the last event that this copy hides from its owner, or 0."""
        return max((s.event.number for s in self.steps if s.event.action == HAND_OVER), default=0)

    def at(self, event: Event) -> Any:
        """As it was here when one of this copy's own events happened."""
        earlier = [s for s in self.steps if s.applied and s.event.number < event.number]
        return earlier[-1].after if earlier else self.first


def replayed(project: Store, kind: Kind, states: Iterable[State]) -> dict[str, Past]:
    """By id. The steps are in the order of this copy's log."""
    held = {state.id: state for state in states}
    changes: dict[str, list[tuple[LoggedChange, bool]]] = defaultdict(list)
    for read, applied in ((events.changes_to, True), (events.changes_elsewhere, False)):
        for change in read(project, kind, held):
            changes[change.id].append((change, applied))
    log = events.events_numbered(
        project, {c.event for logged in changes.values() for c, _ in logged}
    )
    whole = KINDS[kind].unsaid.keys()
    return {
        id: _past(state, changes[id], log, whole) if id in changes else Past(state, (), state)
        for id, state in held.items()
    }


def _past(
    now: State,
    changes: list[tuple[LoggedChange, bool]],
    log: Mapping[int, Event],
    whole: Iterable[str],
) -> Past:
    changes.sort(key=lambda logged: logged[0].event)
    first = now
    for change, applied in reversed(changes):
        first = changed(first, change.before) if applied else first
    here = [("", first)]
    elsewhere: dict[str, State] = {}
    steps = []
    for change, applied in changes:
        event = log[change.event]
        if applied:
            before = here[-1][1]
            here.append((event.time, after := changed(before, change.after)))
        else:
            start = first
            if any(name not in change.before for name in whole):
                # Merges of the first two formats kept only the changed fields of a copy's events.
                shared = next(state for time, state in reversed(here) if time <= event.time)
                start = elsewhere.get(event.curator_id, shared)
            before = changed(start, change.before)
            elsewhere[event.curator_id] = after = changed(before, change.after)
        steps.append(Step(event, before, after, applied))
    return Past(first, steps, now)
