"""The table of sheets: each imported file itself, so that it can be given back once it is gone."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from curator_app.corpus.sheets.model import ColumnChoice, Sheet, Table, place_of
from curator_app.project.storage.file.tables import Tables
from curator_app.project.storage.values import to_json

_MENTIONS_PER_READ = 10_000
"""Reading holds up the writer, so no read may be long."""


def save_sheets(project: Tables, sheets: Iterable[Sheet]) -> None:
    """Add them. One that the project has gains the columns that it had not chosen before."""
    for sheet in sheets:
        with project.writing() as db:
            held = _tables_by_sheet(project).get(sheet.id)
            tables = to_json(list(map(asdict, _joined(held or (), sheet.tables))))
            if held is None:
                row = {"id": sheet.id, "name": sheet.name, "tables": tables}
                packed = zlib.compress(sheet.content, zlib.Z_BEST_SPEED)
                db.table("sheets").insert(row | {"content": packed})
            else:
                db.table("sheets").update(sheet.id, {"tables": tables})


def stored_sheets(project: Tables) -> list[Sheet]:
    """In the order of import, those whose rows were all removed included."""
    tables = _tables_by_sheet(project)
    rows = project.rows("SELECT id, name, content FROM sheets ORDER BY rowid")
    with project.decoding("an imported sheet"):
        return [Sheet(id, name, zlib.decompress(packed), tables[id]) for id, name, packed in rows]


def present_sheets(project: Tables) -> list[tuple[str, tuple[Table, ...]]]:
    """The file name and tables of each sheet that still has rows, without reading its content."""
    names = dict(project.rows("SELECT id, name FROM sheets"))
    if not names:
        return []
    with_rows = {place_of(id)[0] for id in row_ids(project)}
    return [
        (names[id], tables)
        for id, tables in _tables_by_sheet(project).items()
        if any(table.id in with_rows for table in tables)
    ]


def column_choices(project: Tables) -> list[ColumnChoice]:
    """Every column that has been mapped, as it was last read."""
    tables = (table for each in _tables_by_sheet(project).values() for table in each)
    return list({each.name: each for table in tables for each in table.choices}.values())


def row_ids(project: Tables) -> set[str]:
    """The present documents that are a sheet's rows."""
    rows = project.rows("SELECT id FROM documents WHERE present = 1 AND header NOT NULL")
    return {id for (id,) in rows}


def typical_rows(project: Tables) -> dict[str, set[str]]:
    """By type, a row for each open value, and the first and last for each answer that one has."""
    typical: dict[str, set[str]] = {}
    ((last,),) = project.rows("SELECT coalesce(max(number), 0) FROM mentions")
    for first in range(0, last + 1, _MENTIONS_PER_READ):
        for type, *ids in project.rows(
            "SELECT type, min(document), iif(status = 'open', min(document), max(document)) "
            "FROM mentions AS m CROSS JOIN documents AS d ON d.id = document "
            "WHERE m.number BETWEEN ? AND ? AND m.present AND d.present AND header NOT NULL "
            "GROUP BY type, m.text, status, links, rejected, how, audit",
            first,
            first + _MENTIONS_PER_READ - 1,
        ):
            typical.setdefault(type, set()).update(ids)
    return typical


def copy_sheets(source: Tables, project: Tables) -> None:
    """Take over the sheets of another copy."""
    save_sheets(project, stored_sheets(source))


def _tables_by_sheet(project: Tables) -> dict[str, tuple[Table, ...]]:
    rows = project.rows("SELECT id, tables FROM sheets ORDER BY rowid")
    with project.decoding("an imported sheet"):
        return {id: tuple(map(_table, json.loads(tables))) for id, tables in rows}


def _table(stored: dict[str, Any]) -> Table:
    fields: dict[str, Any] = {
        name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()
    }
    fields["choices"] = tuple(map(ColumnChoice._make, fields["choices"]))
    return Table(**fields)


def _joined(held: Iterable[Table], new: Iterable[Table]) -> Iterable[Table]:
    tables = {table.id: table for table in held}
    for table in new:
        old = tables.get(table.id, table)
        pairs = zip((*old.chosen, *table.chosen), (*old.choices, *table.choices), strict=True)
        chosen, blank = dict(pairs), tuple({*old.blank, *table.blank})
        tables[table.id] = replace(
            table, chosen=tuple(chosen), blank=blank, choices=tuple(chosen.values())
        )
    return tables.values()
