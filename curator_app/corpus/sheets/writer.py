"""Giving a sheet back: the user's own file, with new columns on the right."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from curator_app.corpus.sheets import separated
from curator_app.corpus.sheets.grids import text_records
from curator_app.corpus.sheets.model import Sheet
from curator_app.files.text import decode
from curator_app.notices import Notices

AddedCells = Mapping[int, Sequence[str]]
"""For one table, by row. The header's row holds the new columns' names."""


def is_excel(sheet: Sheet) -> bool:
    """Whether it is a workbook, and not separated text."""
    return bool(sheet.tables[0].worksheet)


def given_back(sheet: Sheet, added: Mapping[str, AddedCells], notices: Notices) -> bytes:
    """The file's content. `added` is by the table's id, and may leave tables out."""
    tables = [table for table in sheet.tables if table.id in added]
    if not tables:
        return sheet.content
    if is_excel(sheet):
        from curator_app.corpus.sheets.workbook_columns import NewColumns, with_columns

        columns = {each.worksheet: NewColumns(each.header_row, added[each.id]) for each in tables}
        return with_columns(sheet.content, columns)
    table, width = tables[0], len(tables[0].header)
    separator, rows = text_records(decode(sheet.content), sheet.name, width)
    text = separated.with_columns(list(rows), separator, table.header_row, width, added[table.id])
    return separated.encoded_like(text, sheet.content, notices, sheet.name)
