"""Setting a cell apart from its value, so that it can be decided on its own.

The cell becomes a mention in its row's document, and takes along the value's state, history and
rankings. Nothing that the user can see changes, so this is no event, and an undo of an earlier
step reaches the cell as it reaches the value.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from curator_app.corpus.sheets.model import Cell, place_of, row_id, spans_in
from curator_app.project.storage.cells import cells_apart, cells_of
from curator_app.project.storage.documents import document_states, document_texts
from curator_app.project.storage.events import copy_changes
from curator_app.project.storage.file.tables import AMONG, Tables
from curator_app.project.storage.mention_rows import mentions_by_id, mentions_of_documents
from curator_app.project.storage.mentions import encoded, mention_id
from curator_app.project.storage.sheet_rows import (
    blocks_of,
    documents_or_rows,
    save_blocks,
    stored_rows,
    table_ids,
)
from curator_app.project.storage.sheets import save_sheets, stored_sheets
from curator_app.project.storage.subjects import Kind
from curator_app.project.storage.values import to_json


def set_apart(
    project: Tables,
    cells: Mapping[str, Collection[Cell]],
    originals: Mapping[tuple[str, Cell], str] | None = None,
) -> dict[tuple[str, Cell], str]:
    """`cells` is by value. Returns the id of each new mention, under its value and cell.

    A cell takes after its value, unless `originals` names another mention for it.
    """
    with project.transaction():
        held = cells_of(project, (id for id in cells if cells[id]))
        leaving = {id: sorted({*cells[id]} & {*own}) for id, own in held.items()}
        values = mentions_by_id(project, leaving)
        _store_rows(
            project, {row_id(values[id].document, row) for id in values for row, _ in leaving[id]}
        )
        places = _places(project, {id: leaving[id] for id in values})
        alone = {"rows": 1, "column_number": 0, "first_row": 0}
        copy_mentions(
            project,
            [
                ((originals or {}).get(place, place[0]), own | alone)
                for place, own in places.items()
            ],
        )
        project.write(
            "INSERT INTO cells_apart VALUES (?, ?, ?)", ((v, *cell) for v, cell in places)
        )
        project.write("UPDATE mentions SET rows = rows - 1 WHERE id = ?", ((v,) for v, _ in places))
    return {place: own["id"] for place, own in places.items()}


def cell_mention_ids(project: Tables, values: Iterable[str]) -> dict[tuple[str, Cell], str]:
    """For all the cells that are apart from these values."""
    apart = cells_apart(project, f"value {AMONG}", to_json(list(values)))
    return {place: own["id"] for place, own in _places(project, apart).items()}


def copy_mentions(project: Tables, copies: Sequence[tuple[str, Mapping[str, Any]]]) -> None:
    """Copy each named mention with its history and rankings, but for the given fields."""
    numbers = _copy(project, "mention", [(id, encoded(own)) for id, own in copies])
    for table in ("latest_rankings", "frozen_rankings"):
        rest = ", ".join(_columns(project, table)[1:])
        project.write(
            f"INSERT INTO {table} SELECT ?2, {rest} FROM {table} WHERE mention = ?1", numbers
        )


def take_rows_apart(project: Tables, documents: Iterable[str]) -> None:
    """Store the rows among `documents` with all their cells, so that they are like any paper."""
    tables = table_ids(project)
    places = {place for place in map(place_of, documents) if place[0] in tables and place[1]}
    if not places:
        return
    with project.transaction():
        _store_rows(project, {row_id(*place) for place in places})
        leaving = {}
        for table, values in mentions_of_documents(project, {t for t, _ in places}).items():
            for id, cells in cells_of(project, (value.id for value in values)).items():
                if theirs := [cell for cell in cells if (table, cell[0]) in places]:
                    leaving[id] = theirs
        set_apart(project, leaving)


def removed_rows(project: Tables, table: str) -> list[str]:
    """Those that are gone while their table is not. No value may count their cells."""
    if not any(state.present for state in document_states(project, [table]).values()):
        return []
    return [
        row_id(table, row) for row, present in stored_rows(project, table).items() if not present
    ]


def align_sheets(copy: Tables, project: Tables) -> None:
    """Before a merge: set apart in both what either has apart, and bring the copy's files.

    A subject then stands for the same cells in both, and merges as any mention does.
    """
    ours, theirs = table_ids(project), table_ids(copy)
    pairs = ((copy, project), (project, copy))
    for table in ours & theirs:
        for one, other in pairs:
            take_rows_apart(other, removed_rows(one, table))
            _store_rows(other, {row_id(table, row) for row in stored_rows(one, table)})
    for one, other in pairs:
        set_apart(other, cells_apart(one))
    save_sheets(project, stored_sheets(copy))
    for table in theirs - ours:
        save_blocks(project, table, blocks_of(copy, table))
    known = {id for (id,) in project.rows("SELECT value FROM cells")}
    for name in ("cells", "cells_apart"):
        new = [row for row in copy.rows(f"SELECT * FROM {name}") if row[0] not in known]
        marks = ", ".join("?" * len(_columns(project, name)))
        project.write(f"INSERT INTO {name} VALUES ({marks})", new)


def _places(
    project: Tables, cells: Mapping[str, Iterable[Cell]]
) -> dict[tuple[str, Cell], dict[str, Any]]:
    """The id, document and spans of each cell's mention. A copy lacks a removed sheet's rows."""
    values = mentions_by_id(project, cells)
    query = f"SELECT value, first_type FROM cells WHERE value {AMONG}"
    first_types = dict(project.rows(query, to_json(list(values))))
    texts = document_texts(
        project, {row_id(values[id].document, row) for id in values for row, _ in cells[id]}
    )
    places = {}
    for id, value in values.items():
        for row, offset in cells[id]:
            if (document := row_id(value.document, row)) in texts:
                spans = spans_in(texts[document], value.column_number, offset, value.text)
                own = mention_id(document, spans, first_types[id])
                places[id, (row, offset)] = {"id": own, "document": document, "spans": spans}
    return places


def _store_rows(project: Tables, ids: Collection[str]) -> None:
    """Each starts as its table stands."""
    texts = {row.id: row.text for row in documents_or_rows(project, sorted(ids, key=place_of))}
    rows = [(place_of(id)[0], {"id": id, "text": text, "title": ""}) for id, text in texts.items()]
    _copy(project, "document", rows)


def _copy(
    project: Tables, kind: Kind, copies: Sequence[tuple[str, Mapping[str, object]]]
) -> list[tuple[int, int]]:
    """Copy each named subject and its history, but for the given columns, unless the copy exists.

    Returns the number of each original and of its new copy.
    """
    table = f"{kind}s"
    numbers: list[tuple[int, int]] = []
    columns = [name for name in _columns(project, table) if name != "number"]
    with project.writing() as db:
        for original, own in copies:
            selected = ", ".join(f":{name}" if name in own else name for name in columns)
            numbers += db.execute(
                f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) SELECT {selected} "
                f"FROM {table} WHERE id = :original "
                f"RETURNING (SELECT number FROM {table} WHERE id = :original), number",
                {**own, "original": original},
            )
        copy_changes(project, kind, numbers)
    return numbers


def _columns(project: Tables, table: str) -> list[str]:
    return [name for (name,) in project.rows("SELECT name FROM pragma_table_info(?)", table)]
