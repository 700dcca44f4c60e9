"""The table of sheets: each imported file itself, so that it can be given back once it is gone."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, replace

from curator_app.corpus.sheets.model import ColumnChoice, Sheet, Table
from curator_app.corpus.sheets.row_blocks import COMPRESSION
from curator_app.corpus.sheets.writer import is_excel
from curator_app.project.storage.file.tables import AMONG_TEXTS, Tables, text_list
from curator_app.project.storage.sheet_rows import row_counts
from curator_app.project.storage.values import to_json


def save_sheets(project: Tables, sheets: Iterable[Sheet]) -> None:
    """Add them. One that the project has gains the columns that it had not chosen before."""
    for sheet in sheets:
        with project.writing() as db:
            held = _tables_by_sheet(project).get(sheet.id)
            tables = to_json(list(map(asdict, _joined(held or (), sheet.tables))))
            if held is None:
                row = {"id": sheet.id, "name": sheet.name, "tables": tables}
                level = zlib.Z_NO_COMPRESSION if is_excel(sheet) else COMPRESSION
                packed = zlib.compress(sheet.content, level)
                db.table("sheets").insert(row | {"content": packed})
            else:
                db.table("sheets").update(sheet.id, {"tables": tables})


def stored_sheets(project: Tables, ids: Iterable[str] | None = None) -> list[Sheet]:
    """Those named, or all, even if their rows were removed. In the order of import."""
    tables = _tables_by_sheet(project)
    query = f"SELECT id, name, content FROM sheets WHERE id {AMONG_TEXTS} ORDER BY rowid"
    rows = project.rows(query, text_list(tables if ids is None else ids))
    with project.decoding("an imported sheet"):
        return [Sheet(id, name, zlib.decompress(packed), tables[id]) for id, name, packed in rows]


def present_sheets(project: Tables) -> list[tuple[str, tuple[Table, ...]]]:
    """The file name and tables of each sheet that still has rows, without reading its content."""
    return list(present_sheets_by_id(project).values())


def present_sheets_by_id(project: Tables) -> dict[str, tuple[str, tuple[Table, ...]]]:
    names = dict(project.rows("SELECT id, name FROM sheets"))
    with_rows = row_counts(project) if names else {}
    return {
        id: (names[id], tables)
        for id, tables in _tables_by_sheet(project).items()
        if any(table.id in with_rows for table in tables)
    }


def has_fields(project: Tables) -> bool:
    """Whether any column has been given several types."""
    tables = (table for its in _tables_by_sheet(project).values() for table in its)
    return any(len(set(table.chosen)) < len(table.chosen) for table in tables)


def column_choices(project: Tables) -> list[ColumnChoice]:
    """Every column that has been mapped, as it was last read."""
    tables = (table for tables in _tables_by_sheet(project).values() for table in tables)
    latest: dict[str, list[ColumnChoice]] = {}
    for table in tables:
        latest |= {c.name: [o for o in table.choices if o.name == c.name] for c in table.choices}
    return [choice for choices in latest.values() for choice in choices]


def _tables_by_sheet(project: Tables) -> dict[str, tuple[Table, ...]]:
    rows = project.rows("SELECT id, tables FROM sheets ORDER BY rowid")
    with project.decoding("an imported sheet"):
        return {id: tuple(map(Table.from_json, json.loads(tables))) for id, tables in rows}


def _joined(held: Iterable[Table], new: Iterable[Table]) -> Iterable[Table]:
    tables = {table.id: table for table in held}
    for table in new:
        old = tables.get(table.id, table)
        chosen = {
            (at, choice.type): choice
            for read in (old, table)
            for at, choice in zip(read.chosen, read.choices, strict=True)
            if read is table or at not in table.chosen
        }
        order = dict.fromkeys((*old.chosen, *table.chosen))
        keys = [key for at in order for key in chosen if key[0] == at]
        tables[table.id] = replace(
            table,
            chosen=tuple(at for at, _ in keys),
            blank=tuple({*old.blank, *table.blank}),
            choices=tuple(chosen[key] for key in keys),
        )
    return tables.values()
