"""Excel workbooks as rows of text."""

from __future__ import annotations

import datetime
import io
import re
import tempfile
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from curator_app.errors import CuratorError, InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.xml import ILLEGAL_CHARACTERS

Grid = list[tuple[int, list[str]]]
"""Rows that are not empty, each with its line."""

ROWS_BEFORE_HEADER = 50

_EXCEL_ROWS = 1_048_576
_EXCEL_CELL_CHARACTERS = 32_767
_ZEROS = re.compile(r"0+(?:\.(0+))?")
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(f"{ILLEGAL_CHARACTERS.pattern}|\r|_(?=x[0-9A-Fa-f]{{4}})")


def first_rows(source: Source) -> dict[str, Grid]:
    """The top of each visible sheet. Even that loads all the workbook's text, so it is kept."""
    if "first rows" not in source.peeks:
        source.peeks["first rows"] = read_workbook(source, ROWS_BEFORE_HEADER)
    tops: dict[str, Grid] = source.peeks["first rows"]
    return tops


def read_workbook(source: Source, most_rows: int | None = None) -> dict[str, Grid]:
    """The visible sheets, by name: whole, or as far as `most_rows` rows that are not empty."""
    with _opened(source) as workbook:
        shown = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
        return {each.title: list(islice(_rows(source, each), most_rows)) for each in shown}


def worksheet_rows(source: Source, name: str) -> Iterator[tuple[int, list[str]]]:
    """One sheet's rows that are not empty, each with its line, read as they are asked for."""
    with _opened(source) as workbook:
        yield from _rows(source, workbook[name])


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    import openpyxl

    with source.open() as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        try:
            yield openpyxl.load_workbook(stream, read_only=True, data_only=True)
        except CuratorError:
            raise
        except Exception as error:  # openpyxl lets through whatever its parts raise
            raise InputError(
                source, "is not a workbook that can be read. Save it again as .xlsx or CSV."
            ) from error


def _rows(source: Source, sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    for line, row in enumerate(sheet.iter_rows(), 1):
        if line > _EXCEL_ROWS:
            raise limits.past_limit(source, f"has more than {_EXCEL_ROWS:,} rows in a sheet")
        cells = [_as_shown(cell) for cell in row[: limits.MAX_TABLE_COLUMNS + 1]]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _as_shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if type(value) not in (int, float):
        return str(value)
    # The formats "000" and "0.00" are how a sheet shows the ids 007 and 250.10.
    if zeros := _ZEROS.fullmatch(cell.number_format or ""):
        decimals = len(zeros[1] or "")
        if round(value, decimals) == value:
            return f"{value:0{len(zeros[0])}.{decimals}f}"
    return str(int(value) if float(value).is_integer() else value)


def write_workbook(path: Path, header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    """Write one sheet, in which no text can run as a formula. Not atomic."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    # Checked before the workbook is begun, since one given up half-way leaves a temporary file.
    table = [
        [value if isinstance(value, int) else escaped_cell(value) for value in row]
        for row in (header, *rows)
    ]
    if len(table) > _EXCEL_ROWS:
        raise CuratorError(f"A workbook holds at most {_EXCEL_ROWS:,} rows. Choose CSV or TSV.")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Curator")
    sheet.freeze_panes = "A2"

    def cell(value: str | int) -> Any:
        if isinstance(value, int) or not value.startswith(("=", "#")):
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
