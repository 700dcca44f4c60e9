"""Excel workbooks as rows of text."""

from __future__ import annotations

import datetime
import io
import re
import tempfile
import zipfile
import zlib
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from curator_app.errors import CuratorError, InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import counted
from curator_app.files.worksheet_xml import (
    NO_RESULT,
    merged_down,
    pieces,
    visible_worksheets,
    worksheet_parts,
)
from curator_app.files.xml import ILLEGAL_CHARACTERS
from curator_app.notices import Notices

Grid = list[tuple[int, list[str]]]
"""Rows that are not empty, each with its line."""

Rows = Iterator[tuple[int, list[str]]]
"""The same, read as they are asked for."""

ROWS_BEFORE_HEADER = 50

_EXCEL_ROWS = 1_048_576
_EXCEL_CELL_CHARACTERS = 32_767
_NEEDS_ESCAPE = re.compile(f"{ILLEGAL_CHARACTERS.pattern}|\r|_(?=x[0-9A-Fa-f]{{4}})")


def first_rows(source: Source) -> dict[str, Grid]:
    """The top of each visible sheet. Even that loads all the workbook's text, so it is kept."""
    if "first rows" not in source.peeks:
        with _opened(source) as archive:
            source.peeks["first rows"] = {
                name: list(islice(_rows(source, archive, name, {}), ROWS_BEFORE_HEADER))
                for name in visible_worksheets(archive)
            }
    tops: dict[str, Grid] = source.peeks["first rows"]
    return tops


def worksheet_rows(
    source: Source,
    name: str,
    header_row: int,
    notices: Notices | None = None,
    columns: Container[int] | None = None,
) -> Rows:
    """The rows under the header. A cell that is merged over several rows is in each of them.

    After the last, `notices` hears of any formulas with no saved result, in `columns` or in all.
    """
    no_result: dict[int, list[int]] = {}
    with _opened(source) as archive:
        rows = (row for row in _rows(source, archive, name, no_result) if row[0] > header_row)
        merged = merged_down(archive, worksheet_parts(archive)[name])
        yield from _filled_down(rows, merged) if merged else rows
    for column, lines in sorted(no_result.items()):
        if notices is not None and (columns is None or column in columns):
            notices.set_aside(
                f"set aside {counted(len(lines), 'formula')} with no saved result, in column "
                f"{column + 1}. Open the workbook in a spreadsheet program, and save it.",
                f"{source}, sheet {name}",
                lines[0],
            )


@contextmanager
def _opened(source: Source) -> Iterator[zipfile.ZipFile]:
    from python_calamine import CalamineError

    damage = (CalamineError, zipfile.BadZipFile, zlib.error, KeyError, SyntaxError, ValueError)
    try:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            yield archive
    except damage as error:
        raise InputError(
            source,
            f"is not a workbook that can be read ({error}). Save it again as .xlsx or CSV.",
        ) from error


def _rows(
    source: Source, archive: zipfile.ZipFile, name: str, no_result: dict[int, list[int]]
) -> Rows:
    from python_calamine import CalamineWorkbook

    for before, piece in pieces(archive, worksheet_parts(archive)[name]):
        with piece, CalamineWorkbook.from_filelike(piece) as workbook:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        top, left = sheet.start or (0, 0)
        if before + top + sheet.height > _EXCEL_ROWS:
            raise limits.past_limit(source, f"has more than {_EXCEL_ROWS:,} rows in a sheet")
        # The rows start at the sheet's top, but their cells at the first column that is used.
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, row in enumerate(islice(rows, top, None), before + top + 1):
            cells = [""] * left + [cell if type(cell) is str else _as_shown(cell) for cell in row]
            del cells[limits.MAX_TABLE_COLUMNS + 1 :]
            while NO_RESULT in cells:
                cells[column := cells.index(NO_RESULT)] = ""
                no_result.setdefault(column, []).append(line)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
        del sheet, rows


def _filled_down(rows: Rows, merged: dict[int, list[tuple[int, int]]]) -> Rows:
    spread: dict[int, tuple[str, int]] = {}  # by column: the text, and its last row
    done = 0
    end: Grid = [(_EXCEL_ROWS + 1, [])]
    for line, typed in chain(rows, end):
        for number in range(done + 1, line + 1):
            spread = {column: cell for column, cell in spread.items() if cell[1] >= number}
            if not spread:
                break
            cells = typed if number == line else []
            cells += [""] * (max(spread) + 1 - len(cells))
            for column, (text, _) in spread.items():
                cells[column] = text
            if number < line:
                yield number, cells
        for column, last in merged.get(line, ()):
            if column < len(typed) and typed[column]:
                spread[column] = typed[column], min(last, _EXCEL_ROWS)
        if typed:
            yield line, typed
        done = line


def _as_shown(value: object) -> str:
    if isinstance(value, float):
        return str(int(value) if value.is_integer() else value)
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return str(getattr(value, "value", value))  # an error's value is "#N/A" or the like


def write_workbook(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float]]
) -> None:
    """Write one sheet, in which no text can run as a formula. Not atomic."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    # Checked before the workbook is begun, since one given up half-way leaves a temporary file.
    table = [
        [escaped_cell(value) if isinstance(value, str) else value for value in row]
        for row in (header, *rows)
    ]
    if len(table) > _EXCEL_ROWS:
        raise CuratorError(f"A workbook holds at most {_EXCEL_ROWS:,} rows. Choose CSV or TSV.")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Curator")
    sheet.freeze_panes = "A2"

    def cell(value: str | float) -> Any:
        if not isinstance(value, str) or not value.startswith(("=", "#")):
            return None if value == "" else value
        made = WriteOnlyCell(sheet, value)
        made.data_type = "s"  # openpyxl would make it a formula or an error
        made.quotePrefix = True  # and so would Excel, once the cell is edited
        return made

    packed = io.BytesIO()  # so that only the temporary folder can fail inside openpyxl
    try:
        for row in table:
            sheet.append([cell(value) for value in row])
        sheet.close()
        workbook.save(packed)
        _check_whole(packed)
    except Exception as error:
        # Through lxml, openpyxl reports a failed write as lxml's own error.
        if not isinstance(error, OSError) and type(error).__name__ != "SerialisationError":
            raise
        _abandon(sheet)
        raise CuratorError(
            f"The workbook could not be made in the temporary folder {tempfile.tempdir or ''}. "
            "Make room there, or choose CSV or TSV."
        ) from error
    path.write_bytes(packed.getbuffer())


def _check_whole(packed: io.BytesIO) -> None:
    """lxml does not report a write that fails as it closes its file."""
    with zipfile.ZipFile(packed) as archive:
        if not archive.read("xl/worksheets/sheet1.xml").endswith(b"</worksheet>"):
            raise OSError("the sheet is cut short")


def _abandon(sheet: Any) -> None:
    """Close openpyxl's writers, each of which would print a traceback once it is collected."""
    with suppress(Exception):
        sheet._rows.close()
    with suppress(Exception):
        sheet._writer.close()
    with suppress(Exception):
        sheet._writer.cleanup()


def escaped_cell(value: str) -> str:
    """A text as a workbook spells it, with the characters that XML cannot hold."""
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
    if len(escaped) > _EXCEL_CELL_CHARACTERS:
        raise CuratorError(
            f"A workbook's cell holds at most {_EXCEL_CELL_CHARACTERS:,} characters. "
            "Choose CSV or TSV."
        )
    return escaped
