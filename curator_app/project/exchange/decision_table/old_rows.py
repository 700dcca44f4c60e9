"""Telling an edit in a table of decisions from a row that later work has overtaken."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from curator_app.files.tables import Row
from curator_app.project.decisions.verdicts import Verdict
from curator_app.project.storage.events import (
    Event,
    LoggedChange,
    all_events,
    changes_by,
    changes_to,
    events_in_force,
)
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store


class _Moment(NamedTuple):
    """A mention as an event left it. Its first moment has no event."""

    state: MentionState
    event: Event | None = None
    changed: frozenset[str] = frozenset()


class TableHistory:
    """What has happened to a table's mentions, in the project and through this or other tables.

    An exported table has a `time` column, which says when each decided row was decided.
    """

    def __init__(
        self, project: Store, name: str, rows: Sequence[Row], states: Sequence[MentionState]
    ) -> None:
        self._name = name
        self._states = {state.id: state for state in states}
        self._events = {event.number: event for event in all_events(project) if not event.merged}
        tables = events_in_force(project, "decide")
        self._standing_tables = {event.id for event in tables}
        self._changes: dict[str, list[LoggedChange]] = {}
        for change in changes_to(project, "mention", self._states):
            self._changes.setdefault(change.id, []).append(change)
        self._drafts = {
            table.number
            for table in tables
            if {c.id for c in changes_by(project, "mention", [table.number])} < self._states.keys()
        }
        # An export is no older than the latest decision that it shows.
        times = {row["time"] for row in rows}
        shown = (event.number for event in self._events.values() if event.time in times)
        self._exported_after = max(shown, default=0)

    def states(self, mention: str) -> list[MentionState]:
        """Every state that the mention has had."""
        return [moment.state for moment in self._moments(mention)]

    def verdict_is_old(self, row: Row, mention: str, wanted: Verdict) -> bool:
        """For a row that differs from its mention: whether taking it would undo later work."""
        moments = self._moments(mention)
        verdicts = [moment for moment in moments if moment.changed & {"status", "links"}]
        taken = [moment for moment in verdicts if wanted.stands_on(moment.state)]
        if "time" not in row:
            return self._overtaken(taken, verdicts)
        state, time = moments[-1].state, row["time"]
        if not time and wanted.status == "open":
            return True
        as_exported = [moment.state for moment in moments if time and moment.state.time == time]
        if any(_shows(wanted, moment) for moment in as_exported):
            return True
        if time and (time == state.time or not as_exported):  # current, or from another project
            return False
        if any(map(self._is_from_a_table_since, taken)):
            return True
        # Both the row and the mention have changed. Only a table's decision gives way to a table.
        return state.decided and state.event not in self._standing_tables

    def remark_is_old(self, row: Row, mention: str, name: str, value: object) -> bool:
        """The same for a row's flag or comment; `name` is that field of the mention's state."""
        moments = self._moments(mention)
        changes = [moment for moment in moments if name in moment.changed]
        taken = [moment for moment in changes if _same_remark(getattr(moment.state, name), value)]
        if "time" not in row:
            return self._overtaken(taken, changes)
        if value is False:  # an export never says "no", so somebody typed it
            return any(map(self._is_from_a_table_since, taken))
        earlier = [moment for moment in changes if not self._is_since_export(moment)]
        possibly_shown = [*earlier[-1:], *filter(self._is_since_export, changes)]
        return any(
            moment in taken and not self._is_undone_table(moment) for moment in possibly_shown
        )

    def _moments(self, mention: str) -> list[_Moment]:
        """Oldest first."""
        state, moments = self._states[mention], []
        for change in reversed(self._changes.get(mention, [])):
            moments.append(_Moment(state, self._events[change.event], frozenset(change.after)))
            state = state._replace(**change.before)
        return [_Moment(state), *reversed(moments)]

    def _overtaken(self, taken: Sequence[_Moment], changes: Sequence[_Moment]) -> bool:
        """Whether a table with no times said this before, and something else came since."""
        said = any(self._is_from_this_table(e) or self._is_from_a_draft(e) for e in taken)
        return said and not self._is_from_this_table(changes[-1])

    def _table_of(self, moment: _Moment) -> Event | None:
        """Its event, if that read a table and has not been undone."""
        event = moment.event
        return event if event is not None and event.id in self._standing_tables else None

    def _is_from_this_table(self, moment: _Moment) -> bool:
        table = self._table_of(moment)
        return table is not None and table.details.get("table") == self._name

    def _is_from_a_draft(self, moment: _Moment) -> bool:
        """From a table of another name, all of whose mentions this one has too, with more."""
        return moment.event is not None and moment.event.number in self._drafts

    def _is_from_a_table_since(self, moment: _Moment) -> bool:
        return self._table_of(moment) is not None and self._is_since_export(moment)

    def _is_undone_table(self, moment: _Moment) -> bool:
        event = moment.event
        return bool(event and event.action == "decide" and event.id not in self._standing_tables)

    def _is_since_export(self, moment: _Moment) -> bool:
        return moment.event is not None and moment.event.number > self._exported_after


def _shows(wanted: Verdict, state: MentionState) -> bool:
    """Whether an export of `state` reads as `wanted`. It has room for one match, the first."""
    concepts = frozenset(link.id for link in wanted.links)
    matches = {link.match for link in wanted.links}
    same_match = not state.links or state.links[0].match in matches
    return state.verdict == (wanted.status, concepts) and same_match


def _same_remark(stored: object, typed: object) -> bool:
    return str(stored).split() == str(typed).split()
