"""The tables of the log: events, what each changed, and the undo stack."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple

from sqlite_utils import Database

from curator_app.project.storage.file.tables import (
    AMONG,
    AMONG_TEXTS,
    NAMED_MENTIONS,
    Tables,
    text_list,
)
from curator_app.project.storage.mentions import MEANING_FIELDS, encoded
from curator_app.project.storage.subjects import KINDS, Kind
from curator_app.project.storage.values import fields_from, time_from, to_json

HAND_OVER = "share"
"""The action by which a copy becomes one person's. It empties the undo stack, and is not merged."""


class Event(NamedTuple):
    """One action in the log."""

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
    undoable: bool
    """It became a step on the undo stack of the copy in which it happened."""
    details: dict[str, Any]


class Difference(NamedTuple):
    """The fields that an event changed in the same way in several subjects of one kind."""

    kind: Kind
    before: Mapping[str, Any]
    after: Mapping[str, Any]
    ids: Sequence[str]


class LoggedChange(NamedTuple):
    """The fields that one event changed in one subject."""

    event: int
    id: str
    before: Mapping[str, Any]
    after: Mapping[str, Any]


def now() -> str:
    """The time as the project writes it, which sorts as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def all_events(project: Tables) -> list[Event]:
    """In the order of this copy's log."""
    return _events(project, "1")


def events_of_kind(project: Tables, *actions: str) -> list[Event]:
    """Those that did one of these actions."""
    return _events(project, f"action {AMONG}", to_json(actions))


def events_numbered(project: Tables, numbers: Iterable[int]) -> dict[int, Event]:
    """By their numbers."""
    return {e.number: e for e in _events(project, f"number {AMONG}", to_json(list(numbers)))}


def events_touching(project: Tables, kind: Kind, id: str) -> list[Event]:
    """Those that changed one subject, here or in a merged copy."""
    changing = (
        "SELECT event FROM changes "
        f"WHERE kind = ? AND subject = (SELECT number FROM {kind}s WHERE id = ?)"
    )
    return _events(project, f"number IN ({changing})", kind, id)


def counting(log: Sequence[Event], arriving: Iterable[str] = ()) -> list[Event]:
    """Without those of a merge that has been undone, which stay in the log only as history."""
    own = [event for event in log if not event.merged]
    undone = undone_steps(own)
    merges = (event for event in own if event.action == "merge" and event.id not in undone)
    brought = set(arriving).union(*(event.details["brought"] for event in merges))
    return [event for event in log if not event.merged or event.id in brought]


def undone_steps(log: Iterable[Event]) -> set[str]:
    """The ids of the steps whose last undo no redo has followed."""
    last = {e.details["step"]: e.action for e in log if e.action in ("undo", "redo")}
    return {step for step, action in last.items() if action == "undo"}


def events_in_force(project: Tables, action: str) -> list[Event]:
    """The events of one kind, here or in a merged copy, that have not been undone."""
    if not project.rows("SELECT 1 FROM events WHERE action = ? LIMIT 1", action):
        return []
    log = counting(events_of_kind(project, action, "undo", "redo", "merge"))
    undone = undone_steps(log)
    return [event for event in log if event.action == action and event.id not in undone]


def append_event(project: Tables, event: Event) -> int:
    """Add `event` under the next number, which is returned."""
    row = event._asdict() | {"number": None, "details": to_json(event.details)}
    with project.writing() as db:
        inserted = db.execute(f"INSERT INTO events VALUES (:{', :'.join(row)})", row)
        return inserted.lastrowid or 0


def apply_differences(project: Tables, event: int, differences: Iterable[Difference]) -> None:
    """Record what `event` changes, and change it. A difference is stored once for all its ids."""
    with project.writing() as db:
        for difference in differences:
            numbers = _log(db, event, difference, applied=True)
            assignments = ", ".join(f"{name} = ?" for name in difference.after)
            db.execute(
                f"UPDATE {difference.kind}s SET {assignments} WHERE number {AMONG}",
                (*encoded(difference.after).values(), numbers),
            )


def log_as_history(project: Tables, event: int, differences: Iterable[Difference]) -> None:
    """Record what `event` changed elsewhere: in another copy, or in another text of the paper."""
    with project.writing() as db:
        for difference in differences:
            _log(db, event, difference, applied=False)


def copy_changes(project: Tables, kind: Kind, numbers: Iterable[tuple[int, int]]) -> None:
    """Give the second subject of each pair the history of the first."""
    project.write(
        "INSERT INTO changes SELECT event, kind, ?3, edit, applied FROM changes "
        "WHERE kind = ?1 AND subject = ?2",
        ((kind, *pair) for pair in numbers),
    )


def changes_by(project: Tables, kind: Kind, events: Iterable[int]) -> list[LoggedChange]:
    """What these events changed in the copy where they happened, oldest first."""
    condition = f"changes.event {AMONG} AND (applied OR merged)"
    return list(_changes(project, kind, condition, to_json(list(events))))


def changes_to(project: Tables, kind: Kind, ids: Iterable[str]) -> list[LoggedChange]:
    """What changed these subjects in this copy, oldest first."""
    return list(_changes(project, kind, f"{_among(kind)} AND applied", text_list(ids)))


def changes_elsewhere(project: Tables, kind: Kind, ids: Iterable[str]) -> list[LoggedChange]:
    """What `log_as_history` has recorded of these subjects."""
    return list(_changes(project, kind, f"{_among(kind)} AND NOT applied", text_list(ids)))


def all_changes_to(project: Tables, kind: Kind, ids: Iterable[str]) -> list[LoggedChange]:
    """`changes_to`, with what changed them in merged copies."""
    return list(_changes(project, kind, _among(kind), text_list(ids)))


def own_changes(project: Tables, kind: Kind) -> Iterator[LoggedChange]:
    """All that changed in this copy, oldest first."""
    return _changes(project, kind, "applied")


def push_step(project: Tables, event: int) -> None:
    """Put an event on the undo stack. What could be redone no longer can."""
    with project.writing() as db:
        db.execute("DELETE FROM steps WHERE undone = 1")
        db.execute("INSERT INTO steps VALUES (?, 0)", [event])


def clear_steps(project: Tables) -> None:
    """Leave nothing to undo or redo."""
    with project.writing() as db:
        db.table("steps").delete_where()


def mark_step(project: Tables, event: int, *, undone: bool) -> None:
    """Note that a step was undone or redone."""
    with project.writing() as db:
        db.table("steps").update(event, {"undone": undone})


def top_step(project: Tables, *, undone: bool) -> Event | None:
    """The latest step that stands, or the earliest that was undone."""
    end = "min" if undone else "max"
    steps = _events(project, f"number = (SELECT {end}(event) FROM steps WHERE undone = ?)", undone)
    return steps[0] if steps else None


def undo_stack(project: Tables) -> list[tuple[int, bool]]:
    """Each step's event number, and whether it is undone."""
    with project.reading() as db:
        rows = db["steps"].rows_where(order_by="event")
        return [(row["event"], bool(row["undone"])) for row in rows]


def deciding_steps(project: Tables) -> int:
    """How many of the steps that stand decided a mention."""
    with project.reading() as db:
        standing = "SELECT event FROM steps WHERE NOT undone"
        return db["events"].count_where(f"decided AND number IN ({standing})")


def _log(db: Database, event: int, difference: Difference, *, applied: bool) -> str:
    """Returns the numbers of the rows that it concerns, as a JSON list."""
    kind, before, after, ids = difference
    if kind == "mention":
        named, listed = NAMED_MENTIONS, to_json(list(ids))
    else:
        named, listed = f"id {AMONG_TEXTS}", text_list(ids)
    query = f"SELECT json_group_array(number) FROM {kind}s WHERE {named}"
    ((numbers,),) = db.execute(query, [listed])
    sides = [
        to_json(encoded({name: side[name] for name in side if name not in MEANING_FIELDS}))
        for side in (before, after)
    ]
    edit = db.execute("INSERT INTO edits VALUES (NULL, ?, ?)", sides).lastrowid
    db.execute(
        "INSERT INTO changes SELECT ?, ?, value, ?, ? FROM json_each(?)",
        (event, kind, edit, applied, numbers),
    )
    return str(numbers)


def _among(kind: Kind) -> str:
    return f"changes.subject IN (SELECT number FROM {kind}s WHERE id {AMONG_TEXTS})"


def _events(project: Tables, condition: str, *parameters: object) -> list[Event]:
    query = f"SELECT {', '.join(Event._fields)} FROM events WHERE {condition} ORDER BY number"
    with project.decoding("the log"):
        return [
            Event._make(
                (number, id, time_from(time), *row, bool(merged), bool(step), fields_from(details))
            )
            for number, id, time, *row, merged, step, details in project.rows(query, *parameters)
        ]


def _changes(
    project: Tables, kind: Kind, condition: str, *parameters: object
) -> Iterator[LoggedChange]:
    # The plus keeps SQLite from reading all of a kind's changes to find those of one event.
    of_kind = "+kind" if condition.startswith("changes.event") else "kind"
    rows = project.rows(
        f"SELECT changes.event, {kind}s.id, before, after FROM changes "
        f"CROSS JOIN {kind}s ON {kind}s.number = changes.subject "
        "CROSS JOIN edits ON edits.number = edit "
        "CROSS JOIN events ON events.number = changes.event "
        f"WHERE {of_kind} = '{kind}' AND {condition} ORDER BY changes.event, changes.subject",
        *parameters,
    )
    fields = cache(lambda side: KINDS[kind].decoded(json.loads(side)))
    with project.decoding("the log"):
        for event, id, before, after in rows:
            yield LoggedChange(event, id, fields(before), fields(after))
