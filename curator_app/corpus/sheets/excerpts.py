"""A sheet's file with only some of its rows, for a copy that goes to someone else."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from dataclasses import replace

from curator_app.corpus.sheets.grids import text_records
from curator_app.corpus.sheets.model import Sheet, Table
from curator_app.corpus.sheets.writer import is_excel, write_like
from curator_app.files.text import decode
from curator_app.files.workbooks import escaped_cell
from curator_app.notices import Notices

KeptRows = Mapping[int, Sequence[str]]
"""For one table, the cells of each row that is kept, by the row's number."""


def excerpt_of(sheet: Sheet, kept: Mapping[str, KeptRows]) -> Sheet:
    """`kept` is by the table's id. The sheet keeps its id, and each row its number."""
    tables = tuple(table for table in sheet.tables if kept.get(table.id))
    if is_excel(sheet):
        return replace(sheet, content=_new_workbook(tables, kept), tables=tables)
    (table,) = tables
    records = text_records(decode(sheet.content), sheet.name, len(table.header))[1]
    text = "".join(
        record.text
        if record.row <= table.header_row or record.row in kept[table.id]
        else record.text[len(record.text.rstrip("\r\n")) :]
        for record in records
    )
    write_like(sheet, lambda: [text], content := io.BytesIO(), Notices())
    return replace(sheet, content=content.getvalue())


def _new_workbook(tables: Sequence[Table], kept: Mapping[str, KeptRows]) -> bytes:
    """Cutting the old one down would leave its shared strings, comments and pivot caches."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    workbook = openpyxl.Workbook(write_only=True)
    for table in tables:
        worksheet = workbook.create_sheet(table.worksheet)
        rows = {table.header_row: table.header, **kept[table.id]}
        for number in range(1, max(rows) + 1):
            cells = [WriteOnlyCell(worksheet, escaped_cell(text)) for text in rows.get(number, ())]
            for cell in cells:
                cell.data_type = "s"  # never a formula
            worksheet.append([cell if cell.value else None for cell in cells])
    packed = io.BytesIO()
    workbook.save(packed)
    return packed.getvalue()
