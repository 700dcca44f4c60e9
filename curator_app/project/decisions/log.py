"""The append-only log of events, from which every mention's state follows; undo and redo."""

from __future__ import annotations

import json
import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from curator_app.project.storage.mentions import STANDING, MentionState, decoded, encoded, to_json
from curator_app.project.storage.settings import current_curator
from curator_app.project.storage.store import Project
from curator_app.project.storage.tables import AMONG

Edit = tuple[MentionState, MentionState]
"""A mention before and after."""


@dataclass(frozen=True)
class ActionResult:
    """What an action, an undo or a redo did. It is false when nothing changed."""

    summary: str = "Nothing changed"
    before: Mapping[str, MentionState] = field(default_factory=dict)
    after: Mapping[str, MentionState] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.after)

    @property
    def mentions(self) -> list[str]:
        return list(self.after)

    @property
    def documents(self) -> list[str]:
        return list(dict.fromkeys(state.document for state in self.after.values()))


class Stamp(NamedTuple):
    """Who acts and when; made first, because a decision names its own event."""

    event: str
    time: str
    curator_id: str
    curator: str


class Event(NamedTuple):
    number: int
    """Its place in this copy's log; `id` is the same in every copy."""
    id: str
    time: str
    curator_id: str
    curator: str
    action: str
    summary: str
    decided: int
    merged: bool
    """History brought from another copy, whose effect here came with the merge."""
    details: dict[str, Any]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_stamp(project: Project) -> Stamp:
    return Stamp(str(uuid.uuid4()), now(), *current_curator(project))


def record(
    project: Project,
    stamp: Stamp,
    action: str,
    summary: str,
    edits: Iterable[Edit],
    details: Mapping[str, Any] | None = None,
    *,
    even_if_empty: bool = False,
) -> ActionResult:
    """Apply `edits` as one event and one undo step. Without any, what can be redone stays."""
    edits = [(before, after) for before, after in edits if before != after]
    if not edits and not even_if_empty:
        return ActionResult()
    decided = sum(after.decided and after.event != before.event for before, after in edits)
    with project.transaction():
        number = _append(project, stamp, action, summary, decided, edits, details or {})
        if edits:
            project.write("DELETE FROM steps WHERE undone = 1", [()])
            project.write("INSERT INTO steps VALUES (?, 0)", [(number,)])
    return _change(summary, edits)


def undo(project: Project) -> ActionResult:
    with project.transaction():
        step = next_undo(project)
        return _retrace(project, step, "undo") if step else ActionResult("Nothing to undo")


def redo(project: Project) -> ActionResult:
    with project.transaction():
        step = next_redo(project)
        return _retrace(project, step, "redo") if step else ActionResult("Nothing to redo")


def next_undo(project: Project) -> Event | None:
    steps = events(project, "number = (SELECT max(event) FROM steps WHERE undone = 0)")
    return steps[0] if steps else None


def next_redo(project: Project) -> Event | None:
    steps = events(project, "number = (SELECT min(event) FROM steps WHERE undone = 1)")
    return steps[0] if steps else None


def history(project: Project, mention: str) -> list[Event]:
    """Every event that touched a mention, here or in a merged copy, oldest first."""
    found = events(project, "number IN (SELECT event FROM changes WHERE mention = ?)", mention)
    return sorted(found, key=lambda event: event.time)


def events_in_force(project: Project, action: str) -> list[Event]:
    """The events of one kind, here or in a merged copy, that have not been undone."""
    retraced = events(project, "action IN ('undo', 'redo')")
    last = {event.details["step"]: event.action for event in retraced}
    return [each for each in events(project, "action = ?", action) if last.get(each.id) != "undo"]


def events(project: Project, condition: str = "1", *parameters: object) -> list[Event]:
    rows = project.rows(
        f"SELECT {', '.join(Event._fields)} FROM events WHERE {condition} ORDER BY number",
        *parameters,
    )
    return [Event._make((*row[:-2], bool(row[-2]), json.loads(row[-1]))) for row in rows]


def append_event(project: Project, event: Event) -> int:
    """Add `event` under the next number, which is returned."""
    project.write(
        f"INSERT INTO events ({', '.join(Event._fields[1:])}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(*event[1:-1], to_json(event.details))],
    )
    return int(project.rows("SELECT max(number) FROM events")[0][0])


def _retrace(project: Project, step: Event, action: str) -> ActionResult:
    side, word = ("before", "Undone") if action == "undo" else ("after", "Redone")
    values = dict(project.rows(f"SELECT mention, {side} FROM changes WHERE event = ?", step.number))
    edits = [
        (state, state._replace(**decoded(json.loads(values[state.id]))))
        for state in project.mentions(values)
    ]
    summary = f"{word}: {step.summary}"
    _append(project, new_stamp(project), action, summary, 0, edits, {"step": step.id})
    project.write("UPDATE steps SET undone = ? WHERE event = ?", [(action == "undo", step.number)])
    return _change(summary, edits)


def _append(
    project: Project,
    stamp: Stamp,
    action: str,
    summary: str,
    decided: int,
    edits: list[Edit],
    details: Mapping[str, Any],
) -> int:
    number = append_event(project, Event(0, *stamp, action, summary, decided, False, dict(details)))
    changes = []
    updates: dict[tuple[str, ...], list[tuple[object, ...]]] = defaultdict(list)
    for first, ids in _alike(edits):
        old, new, columns = _spelt(*first)
        changes.append((number, old, new, listed := to_json(ids)))
        updates[tuple(columns)].append((*columns.values(), listed))
    project.write("INSERT INTO changes SELECT ?, value, ?, ? FROM json_each(?)", changes)
    for names, rows in updates.items():
        assignments = ", ".join(f"{name} = ?" for name in names)
        project.write(f"UPDATE mentions SET {assignments} WHERE id {AMONG}", rows)
    # Proposals for another span or type no longer speak of this mention.
    reshaped = [(new.id,) for old, new in edits if (old.spans, old.type) != (new.spans, new.type)]
    project.write("DELETE FROM rankings WHERE mention = ?", reshaped)
    return number


def _alike(edits: list[Edit]) -> Iterable[tuple[Edit, list[str]]]:
    """Each different edit once, with the mentions that it is made to. A group has just one."""
    found: dict[object, tuple[Edit, list[str]]] = {}
    for edit in edits:
        before, after = edit
        same_mention = before[:STANDING] == after[:STANDING]
        key = (before[STANDING:], after[STANDING:]) if same_mention else after.id
        found.setdefault(key, (edit, []))[1].append(after.id)
    return found.values()


def _spelt(before: MentionState, after: MentionState) -> tuple[str, str, dict[str, Any]]:
    """The fields that differ: as the log's `before` and `after`, and as columns to set."""
    fields = zip(MentionState._fields, before, after, strict=True)
    differences = [(name, old, new) for name, old, new in fields if old != new]
    columns = encoded({name: new for name, _, new in differences})
    return to_json(encoded({name: old for name, old, _ in differences})), to_json(columns), columns


def _change(summary: str, edits: list[Edit]) -> ActionResult:
    return ActionResult(
        summary, {old.id: old for old, _ in edits}, {new.id: new for _, new in edits}
    )
