"""What a project keeps for each type of mention: its ontologies and its settings."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from curator_app.project.storage.mention_rows import (
    UNTOUCHED_FOUND,
    mentions_where,
    mentions_with_type,
)
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import to_json

Setup = dict[str, Any]
"""One type's `ontologies` and `settings`, as JSON, so that the log can keep them for an undo."""

DECLARED = "types"
_SETTINGS_BY_TYPE = (DECLARED, "searches")
_SAME_BINDING = ("key", "root", "own_terms", "ranks")
_TYPE_WAS_LOGGED = (
    "EXISTS (SELECT 1 FROM changes JOIN edits ON edits.number = edit "
    "WHERE kind = 'mention' AND subject = mentions.number AND applied "
    "AND json_extract(after, '$.type') NOT NULL)"
)


def types_with_settings(project: Store) -> list[str]:
    """Those that were added by name, or are looked for."""
    return [type for key in _SETTINGS_BY_TYPE for type in project.setting(key, {})]


def setup_of(project: Store, type: str) -> Setup:
    """Without an ontology that serves it only as one of the other types."""
    folded = type.casefold()
    with project.reading() as db, project.decoding("an ontology's entry"):
        ontologies = [
            {**row, "places": place}
            for row in db.table("ontologies").rows
            for name, place in json.loads(row["places"]).items()
            if name.casefold() == folded
        ]
    settings = {
        key: value
        for key in _SETTINGS_BY_TYPE
        for name, value in project.setting(key, {}).items()
        if name.casefold() == folded
    }
    return {"ontologies": ontologies, "settings": {DECLARED: {}, **settings}}


def apply_setups(project: Store, setups: Mapping[str, Setup | None]) -> None:
    """Give each of these types its setup, or with None take it out of the project's lists."""
    folded = {type.casefold() for type in setups}
    kept = {type: setup for type, setup in setups.items() if setup is not None}

    def of_others(by_type: Mapping[str, Any]) -> dict[str, Any]:
        return {type: value for type, value in by_type.items() if type.casefold() not in folded}

    with project.writing() as db:
        table = db.table("ontologies")
        rows = [{**row, "places": of_others(json.loads(row["places"]))} for row in table.rows]
        for type, setup in kept.items():
            for wanted in setup["ontologies"]:
                if (row := _row_for(wanted, rows)) is None:
                    rows.append(row := {**wanted, "places": {}})
                row["places"][type] = wanted["places"]
        table.delete_where()
        table.insert_all({**row, "places": to_json(row["places"])} for row in rows if row["places"])
        for key in _SETTINGS_BY_TYPE:
            own = {type: s["settings"][key] for type, s in kept.items() if key in s["settings"]}
            project.set_setting(key, of_others(project.setting(key, {})) | own)


def _row_for(wanted: Mapping[str, Any], rows: list[dict[str, Any]]) -> dict[str, Any] | None:
    """The binding itself, or else a release of it that was added since."""
    same = (row for row in rows if all(row[name] == wanted[name] for name in _SAME_BINDING))
    return next((row for row in same if row["id"] >= wanted["id"]), None)


def mentions_to_drop(project: Store, type: str) -> list[MentionState]:
    """Also those of removed documents, but not the found ones that have no history."""
    return mentions_where(project, f"type = ? AND present AND NOT ({UNTOUCHED_FOUND})", type)


def rename_mentions(project: Store, old: str, new: str) -> list[MentionState]:
    """A new name is no news about a mention, so it is not logged for each.

    Returns those that are left, because the log holds their type and must record its change.
    """
    with project.writing() as db:
        db.execute(
            f"UPDATE mentions SET type = ? WHERE type = ? AND NOT {_TYPE_WAS_LOGGED}", [new, old]
        )
        return mentions_with_type(project, old)


def show_untouched_found(project: Store, type: str, *, shown: bool) -> None:
    """These are in no log, so they go and come back with their type."""
    with project.writing() as db:
        db.execute(
            f"UPDATE mentions SET present = ? WHERE type = ? AND {UNTOUCHED_FOUND}", [shown, type]
        )
