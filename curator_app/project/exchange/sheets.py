"""A project's sheets as wholes: listing them, removing one, and replacing one by its correction."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice, ReadTable, place_of
from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.documents import remove_documents
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.mention_types import new_type_names
from curator_app.project.exchange.importing.sheets import import_tables
from curator_app.project.storage.mentions import count_mentions
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.sheet_rows import row_counts, sheet_documents
from curator_app.project.storage.sheets import present_sheets_by_id
from curator_app.project.storage.store import Store


class SheetEntry(NamedTuple):
    """One imported file."""

    id: str
    name: str
    rows: int
    columns: Sequence[ColumnChoice]
    """Those that are mapped, with their types as they are called now."""
    mentions: int
    open: int
    tables: Sequence[str]
    """The ids of its tables' documents. A workbook may have one on each worksheet."""


def list_sheets(project: Store) -> list[SheetEntry]:
    """In the order of import."""
    sheets = present_sheets_by_id(project)
    states = project.mentions() if sheets else []
    rows, names, entries = row_counts(project), new_type_names(project), []
    for id, (name, tables) in sheets.items():
        ids = [table.id for table in tables if table.id in rows]
        own = [s for s in states if s.document in ids or place_of(s.document)[0] in ids]
        filled = {(state.document, state.column_number, state.type) for state in own}
        choices = (
            choice._replace(type=type)
            for table in tables
            for at, choice in zip(table.chosen, table.choices, strict=True)
            if (table.id, at, type := names.get(choice.type, choice.type)) in filled
            or at in table.blank
            or not any(state.is_value for state in own)
        )
        still_open = count_mentions(state for state in own if not state.decided)
        total = sum(rows[table] for table in ids)
        columns = list(dict.fromkeys(choices))
        entries.append(SheetEntry(id, name, total, columns, count_mentions(own), still_open, ids))
    return entries


def sheets_named(project: Store, names: Iterable[str]) -> list[SheetEntry]:
    """By id, or by the file's name with or without its ending."""
    sheets, found = list_sheets(project), {}
    for name in names:
        file = Path(name).name.casefold()
        fitting = [sheet for sheet in sheets if sheet.id == name] or [
            sheet
            for sheet in sheets
            if file in (sheet.name.casefold(), Path(sheet.name).stem.casefold())
        ]
        if not fitting:
            raise CuratorError(f"The project has no sheet {name}. `curator sheet list` shows them.")
        if fitting[1:]:
            ids = " or ".join(sheet.id for sheet in fitting)
            raise CuratorError(f"{name} may be {ids}. Give one of these ids.")
        found[fitting[0].id] = fitting[0]
    return list(found.values())


def remove_sheets(project: Store, names: Iterable[str]) -> ActionResult:
    """One undo step. Their decisions go with them, and come back with an undo or a new import."""
    tables = {table for sheet in sheets_named(project, names) for table in sheet.tables}
    return remove_documents(project, sorted(tables & sheet_documents(project)))


def replace_sheet(
    project: Store,
    name: str,
    path: Path,
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> SheetEntry:
    """Read a corrected file as the sheet was read, and keep the decisions. One undo step."""
    (sheet,), notices = sheets_named(project, [name]), notices or Notices()
    read = read_documents([path], columns=sheet.columns, notices=notices, progress=progress)
    tables = [table for table in read if isinstance(table, ReadTable)]
    if len({table.sheet.id for table in tables}) > 1:
        raise CuratorError(f"{path} holds several sheets. Give the one that corrects {sheet.name}.")
    if {table.id for table in tables} & row_counts(project).keys():
        raise CuratorError(f"The project has {path.name} as it is now, so nothing was replaced.")
    with project.transaction():
        note_inputs(project, [path])
        import_tables(project, tables, replacing=sheet.tables, notices=notices, progress=progress)
    return sheets_named(project, [tables[0].sheet.id])[0]
