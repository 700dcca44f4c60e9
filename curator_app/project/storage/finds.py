"""What the log says of found mentions: which are still the finder's, and which were fixed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from curator_app.corpus.model import Span
from curator_app.project.storage.file.tables import AMONG_TEXTS, Tables, text_list
from curator_app.project.storage.mention_rows import EXCLUDED
from curator_app.project.storage.mentions import spans_from

FIND = "find"
"""The action of an event that adds or withdraws found mentions."""

FindHistory = Literal["none", "logged", "undone"]
"""`undone` says that a curator took back the step that added it."""

_ACTIONS = (
    "FROM changes JOIN events ON events.number = changes.event "
    "WHERE kind = 'mention' AND subject = mentions.number"
)


def find_histories(project: Tables, documents: Iterable[str]) -> dict[str, FindHistory]:
    """The found mentions that no curator has touched, withdrawn ones included."""
    rows = project.rows(
        f"SELECT id, present, (SELECT action {_ACTIONS} ORDER BY changes.event DESC LIMIT 1) "
        f"FROM mentions WHERE document {AMONG_TEXTS} AND origin = 'finder' "
        f"AND NOT EXISTS (SELECT 1 {_ACTIONS} "
        f"AND action NOT IN ('{FIND}', 'undo', 'redo', 'merge', 'carry')) "
        "AND NOT EXISTS (SELECT 1 FROM frozen_rankings WHERE mention = mentions.number)",
        text_list(documents),
    )
    return {
        id: "none" if last is None else "logged" if present or last == FIND else "undone"
        for id, present, last in rows
    }


def first_spans(project: Tables, documents: Iterable[str]) -> dict[str, tuple[Span, ...]]:
    """For each mention whose spans a curator has changed, those that it had at first."""
    rows = project.rows(
        "SELECT mentions.id, mentions.spans, json_extract(before, '$.spans'), min(changes.event) "
        "FROM mentions CROSS JOIN changes ON kind = 'mention' AND subject = mentions.number "
        "JOIN edits ON edits.number = edit "
        f"WHERE document {AMONG_TEXTS} AND json_extract(before, '$.spans') NOT NULL "
        "GROUP BY mentions.number",
        text_list(documents),
    )
    return {id: spans_from(first) for id, now, first, _ in rows if first != now}


def documents_with_finds(project: Tables) -> set[tuple[str, str]]:
    """Each document and type that the finder has marked something for, in its present text."""
    return set(
        project.rows(
            "SELECT DISTINCT document, type FROM mentions WHERE origin = 'finder' "
            f"AND NOT EXISTS (SELECT 1 {_ACTIONS} AND action = 'carry')"
        )
    )


def last_lesson(project: Tables) -> str | None:
    """The id of the latest event that was not the finder's own."""
    rows = project.rows(
        "SELECT id FROM events WHERE action != ? ORDER BY number DESC LIMIT 1", FIND
    )
    return rows[0][0] if rows else None


def prose_documents(project: Tables) -> dict[str, bool]:
    """Whether each paper is finished, in the order of import. Excluded ones are left out."""
    query = (
        "SELECT id, finished FROM documents WHERE present AND header IS NULL "
        f"AND id NOT IN ({EXCLUDED}) ORDER BY number"
    )
    return {id: bool(finished) for id, finished in project.rows(query)}
