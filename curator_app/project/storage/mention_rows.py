"""The table of mentions. What curators decide changes it only through the log, in `events`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from curator_app.collector import collector_paused
from curator_app.errors import CuratorError
from curator_app.project.storage.file.tables import (
    AMONG,
    AMONG_TEXTS,
    NAMED_MENTIONS,
    Tables,
    text_list,
)
from curator_app.project.storage.mentions import (
    STANDING_FIELDS,
    WORDING_FIELDS,
    MentionState,
    encoded,
    encoded_column,
    fields_of,
    list_decoder,
    reading_place,
    spans_from,
)
from curator_app.project.storage.values import fields_from, ids_from, to_json

EXCLUDED = (
    "SELECT id FROM documents INDEXED BY screened_documents "
    "WHERE screening != 'unscreened' AND screening = 'excluded'"
)
"""SQL for the excluded papers. The first test is that of the index, which spares reading texts."""
PRESENT = (
    "present AND rows AND document NOT IN (SELECT id FROM documents WHERE present = 0) "
    f"AND NOT EXISTS ({EXCLUDED} AND id = document)"
)
"""SQL for the mentions that the project has now. A removed or excluded paper takes its own along.

Most papers may be excluded, so they are looked up one by one, and not listed for each query.
"""
UNTOUCHED_FOUND = (
    "origin = 'finder' "
    "AND NOT EXISTS (SELECT 1 FROM changes WHERE kind = 'mention' AND subject = number) "
    "AND NOT EXISTS (SELECT 1 FROM frozen_rankings WHERE mention = number)"
)
"""SQL for the found mentions that have no history."""

_ALONE = "(first_row OR words NOT NULL)"
_DEFAULTS = encoded(MentionState._field_defaults) | {"reference": None, "extras": "{}"}
_ROWS_PER_INSERT = 10_000


class NewMention(NamedTuple):
    """A state, with what its row holds besides."""

    state: MentionState
    reference: tuple[str, ...] | None = None
    extras: Mapping[str, Any] | None = None
    """What its file format keeps beside it."""


@collector_paused()
def mentions_where(project: Tables, condition: str, *parameters: object) -> list[MentionState]:
    """In the order of the file.

    The columns that a group's mentions share come as two JSON lists, each decoded only once.
    """
    wording, standing = list_decoder(WORDING_FIELDS), list_decoder(STANDING_FIELDS)
    rows = project.rows(
        f"SELECT id, document, spans, json_array({', '.join(WORDING_FIELDS)}), "
        f"json_array({', '.join(STANDING_FIELDS)}), score FROM mentions WHERE {condition} "
        "ORDER BY number",
        *parameters,
    )
    with project.decoding("a mention"):
        return [
            MentionState._make(
                (id, document, spans_from(spans), *wording(worded), score, *standing(stands))
            )
            for id, document, spans, worded, stands, score in rows
        ]


def present_mentions(project: Tables, documents: Iterable[str] | None = None) -> list[MentionState]:
    """The mentions that the project has now: all, or those of these documents."""
    if documents is None:
        return mentions_where(project, PRESENT)
    return mentions_where(project, f"document {AMONG_TEXTS} AND {PRESENT}", text_list(documents))


def present_values(project: Tables, ids: Iterable[str]) -> list[MentionState]:
    """Those of `ids` that name a value or field which the project has now."""
    condition = f"{NAMED_MENTIONS} AND {_ALONE} AND {PRESENT}"
    return mentions_where(project, condition, to_json(list(ids)))


def value_ids(project: Tables) -> list[str]:
    """Of the values that the project has now, those with the most rows first."""
    query = f"SELECT id FROM mentions WHERE {_ALONE} AND {PRESENT} ORDER BY rows DESC"
    return [id for (id,) in project.rows(query)]


def all_mentions(project: Tables) -> list[MentionState]:
    """Also those that were taken back, and those of removed documents."""
    return mentions_where(project, "1")


def mentions_by_id(project: Tables, ids: Iterable[str]) -> dict[str, MentionState]:
    """Those of `ids` that the project has or has had."""
    return {
        state.id: state for state in mentions_where(project, NAMED_MENTIONS, to_json(list(ids)))
    }


def named_mentions(project: Tables, ids: Iterable[str]) -> list[MentionState]:
    """In the order of `ids`, all of which must be known."""
    wanted = list(dict.fromkeys(ids))
    found = mentions_by_id(project, wanted)
    if unknown := [id for id in wanted if id not in found]:
        raise CuratorError(f"The project has no mention {unknown[0]}.")
    return [found[id] for id in wanted]


def mentions_of_documents(
    project: Tables, documents: Iterable[str]
) -> dict[str, list[MentionState]]:
    """Each document's mentions in reading order, with those that were taken back."""
    found: dict[str, list[MentionState]] = {id: [] for id in documents}
    for state in mentions_where(project, f"document {AMONG_TEXTS}", text_list(found)):
        found[state.document].append(state)
    return {id: sorted(states, key=reading_place) for id, states in found.items()}


def accepted_mentions(project: Tables, concepts: Iterable[str] | None = None) -> list[MentionState]:
    """All, or those that are linked to one of these ids."""
    accepted = f"status = 'accepted' AND {PRESENT}"
    if concepts is None:
        return mentions_where(project, accepted)
    linked = f"EXISTS (SELECT 1 FROM json_each(links) WHERE json_extract(value, '$[1]') {AMONG})"
    return mentions_where(project, f"{accepted} AND {linked}", to_json(list(concepts)))


def disputed_mentions(project: Tables) -> list[MentionState]:
    """Those that a colleague decided otherwise."""
    return mentions_where(project, f"disputes != '[]' AND {PRESENT}")


def untouched_found(project: Tables, documents: Iterable[str]) -> set[str]:
    """The ids of the found mentions in these documents that have no history."""
    rows = project.rows(
        f"SELECT id FROM mentions WHERE document {AMONG_TEXTS} AND present AND {UNTOUCHED_FOUND}",
        text_list(documents),
    )
    return {id for (id,) in rows}


def mentions_with_type(project: Tables, type: str) -> list[MentionState]:
    """Also those that were taken back, and those of removed documents."""
    return mentions_where(project, "type = ?", type)


def count_by_type(project: Tables) -> dict[str, int]:
    """How many mentions each type has."""
    return dict(project.rows(f"SELECT type, sum(rows) FROM mentions WHERE {PRESENT} GROUP BY type"))


def insert_mentions(project: Tables, mentions: Iterable[NewMention]) -> None:
    """A group's rows are put side by side, so that deciding it rewrites few pages of the file."""
    ordered = sorted(mentions, key=lambda new: "" if new.state.is_value else new.state.meaning)
    with project.transaction():
        for first in range(0, len(ordered), _ROWS_PER_INSERT):
            _insert(project, ordered[first : first + _ROWS_PER_INSERT])


def _insert(project: Tables, mentions: Sequence[NewMention]) -> None:
    """Most columns have their default in every row, and binding those would double the time."""
    states, references, extras = zip(*mentions, strict=True)
    fields = zip(MentionState._fields, zip(*states, strict=True), strict=True)
    columns = {name: encoded_column(name, values) for name, values in fields}
    columns["reference"] = [None if answer is None else to_json(answer) for answer in references]
    columns["extras"] = [to_json(kept) if kept else "{}" for kept in extras]
    fixed = {
        name: "NULL" if default is None else repr(default)
        for name, default in _DEFAULTS.items()
        if columns[name].count(default) == len(mentions)
    }
    project.write(
        f"INSERT INTO mentions ({', '.join(columns)}) "
        f"VALUES ({', '.join(fixed.get(name, '?') for name in columns)})",
        zip(*(values for name, values in columns.items() if name not in fixed), strict=True),
    )


def delete_mentions(project: Tables, ids: Iterable[str]) -> None:
    """Only for mentions that have no history; the file refuses to lose any other."""
    with project.writing() as db:
        db.table("mentions").delete_where(f"id {AMONG}", [to_json(list(ids))])


def save_unlogged(project: Tables, states: Iterable[MentionState], names: Iterable[str]) -> None:
    """Write fields that the log does not record: the meaning, or the finder's score."""
    names = tuple(names)
    project.write(
        f"UPDATE mentions SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ?",
        [(*fields_of(state, names).values(), state.id) for state in states],
    )


def mention_extras(project: Tables) -> dict[str, dict[str, Any]]:
    """What file formats keep beside a mention, for the mentions that have any."""
    rows = project.rows("SELECT id, extras FROM mentions WHERE extras != '{}'")
    with project.decoding("a mention"):
        return {id: fields_from(extras) for id, extras in rows}


def reference_answers(project: Tables) -> dict[str, tuple[str, ...]]:
    """The hidden answers, by mention. An empty one says that no concept fits."""
    rows = project.rows(
        f"SELECT id, reference FROM mentions WHERE reference NOT NULL AND {PRESENT}"
    )
    with project.decoding("a reference answer"):
        return {id: ids_from(answer) for id, answer in rows}


def has_reference(project: Tables) -> bool:
    """Whether any mention has a hidden answer."""
    return bool(
        project.rows(f"SELECT 1 FROM mentions WHERE reference NOT NULL AND {PRESENT} LIMIT 1")
    )


def save_references(project: Tables, answers: Mapping[str, Iterable[str] | None]) -> None:
    """None takes a mention's hidden answer away."""
    project.write(
        "UPDATE mentions SET reference = ? WHERE id = ?",
        [(None if ids is None else to_json(list(ids)), id) for id, ids in answers.items()],
    )
