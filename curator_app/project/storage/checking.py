"""Checking a project: the file, its texts, and that every state follows from the log."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from curator_app.corpus.model import text_under
from curator_app.project.decisions.log import events
from curator_app.project.storage.concepts import known_concepts
from curator_app.project.storage.database import damaged
from curator_app.project.storage.mentions import MentionState, decoded
from curator_app.project.storage.store import Project

# The other fields start as they were imported, which only the log's first "before" records.
_FIRST_VALUES = {
    name: value
    for name, value in MentionState._field_defaults.items()
    if name not in ("given", "present")
}


def check(project: Project) -> list[str]:
    """One sentence for each fault; none for a sound project."""
    faults = [fault for (fault,) in project.rows("PRAGMA integrity_check") if fault != "ok"]
    if faults:
        return faults
    states = project.mentions_where("1")
    try:
        return [
            *(
                f"Row {row} of {table} refers to a missing row of {parent}."
                for table, row, parent, _ in project.rows("PRAGMA foreign_key_check")
            ),
            *_mention_faults(project, states),
            *_log_faults(project, states),
            *_step_faults(project),
            *_ranking_faults(project, states),
        ]
    except (ValueError, TypeError, KeyError) as error:
        raise damaged(project.path, "a stored value cannot be read") from error


def _mention_faults(project: Project, states: list[MentionState]) -> Iterator[str]:
    texts = dict(project.rows("SELECT id, text FROM documents"))
    concepts = known_concepts(project)
    for state in states:
        if text_under(texts.get(state.document, ""), state.spans) != state.text:
            yield f"{_named(state)} differs from the text under its spans."
        if (state.status == "accepted") != bool(state.concepts):
            yield f"{_named(state)} is {state.status} with {len(state.concepts)} concepts."
        for id in state.concepts:
            if id not in concepts:
                yield f"{_named(state)} uses {id}, which the project does not list."


def _log_faults(project: Project, states: list[MentionState]) -> Iterator[str]:
    replayed: dict[str, dict[str, Any]] = {}
    broken = set()
    for id, before, after in project.rows(
        "SELECT mention, before, after FROM changes JOIN events ON number = event "
        "WHERE NOT merged ORDER BY event"
    ):
        fields = replayed.setdefault(id, dict(_FIRST_VALUES))
        if any(fields.get(name, old) != old for name, old in decoded(json.loads(before)).items()):
            broken.add(id)
        fields.update(decoded(json.loads(after)))
    for state in states:
        if state.id in broken:
            yield f"{_named(state)} has a gap in its history."
        elif state != state._replace(**replayed.get(state.id, _FIRST_VALUES)):
            yield f"{_named(state)} is not as its history leaves it."


def _step_faults(project: Project) -> Iterator[str]:
    changing = {number for (number,) in project.rows("SELECT DISTINCT event FROM changes")}
    done: list[int] = []
    undone: list[int] = []
    for event in events(project, "NOT merged"):
        if event.action == "undo" and done:
            undone.append(done.pop())
        elif event.action == "redo" and undone:
            done.append(undone.pop())
        elif event.number in changing:
            done.append(event.number)
            undone.clear()
    expected = [(number, 0) for number in done] + [(number, 1) for number in reversed(undone)]
    if project.rows("SELECT event, undone FROM steps ORDER BY event") != expected:
        yield "The undo steps do not follow from the log."


def _ranking_faults(project: Project, states: list[MentionState]) -> Iterator[str]:
    frozen = {id for (id,) in project.rows("SELECT mention FROM frozen_rankings")}
    for state in states:
        if state.decided and state.id not in frozen:
            yield f"{_named(state)} is decided, but what was proposed for it was not recorded."
    for table in ("rankings", "frozen_rankings"):
        for (id,) in project.rows(
            f"SELECT mention FROM {table} WHERE method NOT NULL "
            "AND NOT (json_valid(predicted) AND json_valid(proposals))"
        ):
            yield f"The proposals for mention {id} cannot be read."


def _named(state: MentionState) -> str:
    return f"The mention at {state.start} in {state.document}"
