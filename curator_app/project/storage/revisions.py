"""What a project keeps in its log alone: guidelines, notes on concepts, and requested terms.

Each event holds the whole new value of one subject, and names the events that it replaces. The
present value follows from the events that stand, so undoing and merging need no further rule.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from curator_app.project.storage.events import Event, events_in_force, events_of_kind
from curator_app.project.storage.file.tables import Tables

GUIDELINES, NOTE, TERM_REQUEST = "guidelines", "note", "term-request"
"""The actions of such events."""
REVISED = "revised"
"""The key under which an event's details hold its revision. A merge that brings one has it too."""


class Revision(NamedTuple):
    """One value that a subject has had."""

    event: str
    time: str
    curator: str
    subject: str
    value: Mapping[str, Any]
    replaces: Sequence[str]


@dataclass(frozen=True)
class Revisions:
    """The revisions of one subject that stand, oldest first."""

    standing: Sequence[Revision]
    _logged: Mapping[str, Revision]

    @property
    def latest(self) -> list[Revision]:
        """Those that none replaces: several, if colleagues wrote without seeing each other's."""
        replaced = self._earlier_than(self.standing)
        return [revision for revision in self.standing if revision.event not in replaced]

    @property
    def common(self) -> Revision | None:
        """The last one from which all the latest descend."""
        shared = set.intersection(*(self._earlier_than([revision]) for revision in self.latest))
        return next(
            (revision for revision in reversed(self.standing) if revision.event in shared), None
        )

    def _earlier_than(self, revisions: Iterable[Revision]) -> set[str]:
        found: set[str] = set()
        waiting = [id for revision in revisions for id in revision.replaces]
        while waiting:
            if (id := waiting.pop()) not in found and id in self._logged:
                found.add(id)
                waiting += self._logged[id].replaces
        return found


def revisions_of(project: Tables, action: str) -> dict[str, Revisions]:
    """By subject, in the order in which they were first written."""
    events = events_of_kind(project, action)
    stands = {event.id for event in events_in_force(project, action)}
    with project.decoding("the log"):
        logged = {e.id: Revision(e.id, e.time, e.curator, **e.details[REVISED]) for e in events}
    by_subject: dict[str, list[Revision]] = {}
    for revision in sorted(logged.values(), key=lambda each: (each.time, each.event)):
        if revision.event in stands:
            by_subject.setdefault(revision.subject, []).append(revision)
    return {subject: Revisions(standing, logged) for subject, standing in by_subject.items()}


def revises(news: Iterable[Event], log: Iterable[Event]) -> bool:
    """Whether any of the `news` from a copy's `log` writes a revision, or undoes or redoes one."""
    writing = {event.id for event in log if REVISED in event.details}
    return any(event.id in writing or event.details.get("step") in writing for event in news)
