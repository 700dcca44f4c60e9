"""CSV, TSV and Excel sheets as people save them: columns are found by their headers."""

from __future__ import annotations

import csv
import itertools
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.separated import SEPARATORS, guarded, records, separated_text, text_lines
from curator_app.files.sources import Source, is_workbook
from curator_app.files.text import decode_head
from curator_app.files.workbooks import (
    ROWS_BEFORE_HEADER,
    Grid,
    Rows,
    first_rows,
    worksheet_rows,
    write_workbook,
)
from curator_app.notices import Notices

Columns = Mapping[str, Sequence[str]]
"""Each field's header spellings, best first. Case, spaces and punctuation do not count."""

TABLE_FORMATS = ("tsv", "csv", "xlsx")

_REMARK = re.compile(r"[(\[][^()\[\]]{0,80}[)\]]\s*\Z")
_HEAD_CHARACTERS = 1 << 15


@dataclass(frozen=True, slots=True)
class Row:
    """`row[field]` is the trimmed cell, or "" where the table lacks that column."""

    file: str
    line: int
    cells: Sequence[str]
    positions: Mapping[str, Sequence[int]]
    header: Sequence[str]

    def __getitem__(self, field: str) -> str:
        return self.raw(field).strip()

    def __contains__(self, field: str) -> bool:
        return field in self.positions

    def raw(self, field: str) -> str:
        """The cell as it is, untrimmed."""
        return self._cell(self.positions[field][0]) if field in self.positions else ""

    def every(self, field: str) -> list[str]:
        """The filled cells of all the field's columns, as under "Synonym 1" and "Synonym 2"."""
        cells = (self._cell(position).strip() for position in self.positions.get(field, ()))
        return [cell for cell in cells if cell]

    def others(self, fields: Iterable[str]) -> dict[str, str]:
        """The filled cells, by header, that none of `fields` reads."""
        read = {self.positions[field][0] for field in fields if field in self.positions}
        return {
            name.strip() or f"column {position + 1}": cell
            for position, (name, cell) in enumerate(zip(self.header, self.cells, strict=False))
            if cell.strip() and position not in read
        }

    def _cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


@dataclass(frozen=True)
class _Header:
    line: int
    cells: list[str]
    positions: dict[str, list[int]]

    @property
    def merit(self) -> int:
        return len(self.positions)


def read_table(
    source: Source,
    columns: Columns,
    required: Iterable[str] = (),
    notices: Notices | None = None,
) -> list[Row]:
    """The rows under the header, from every sheet that has one.

    A row with more cells than its header is set aside in `notices`; without them it is an error.
    """
    required = tuple(required)
    sheets = _sheets(source, columns, required, notices)
    if not sheets:
        wanted = " and ".join(f'"{_spellings(columns, field)[0]}"' for field in required)
        wanted = wanted or ", ".join(f'"{field}"' for field in columns)
        raise InputError(source, f"has no header row that names {wanted}. Add or rename columns.")
    return [row for sheet in sheets for row in _rows(*sheet, notices)]


def row_of(file: str, line: int, cells: Mapping[str, str], columns: Columns) -> Row:
    """A row that comes with its own header, as a script's record does."""
    header = _header([(line, list(cells))], columns, ())
    return Row(file, line, list(cells.values()), header.positions if header else {}, list(cells))


def header_fields(source: Source, columns: Columns, required: Sequence[str] = ()) -> set[str]:
    """The fields that the table's header names; none if it is no such table."""
    if is_workbook(source):
        tops = first_rows(source).values()
        headers = filter(None, (_header(top, columns, required) for top in tops))
        return {field for header in headers for field in header.positions}
    return fields_in(decode_head(source.head(_HEAD_CHARACTERS)), columns, required)


def fields_in(head: str, columns: Columns, required: Sequence[str] = ()) -> set[str]:
    """The fields that a header names in the first lines of separated text."""
    found = _separated_header(head, columns, required)
    return set(found[1].positions) if found else set()


def cells_of(line: str, count: int) -> list[str]:
    """The filled cells of a line that has no header, if some separator gives `count` of them."""
    for separator in SEPARATORS if 0 < len(line) < _HEAD_CHARACTERS else ():
        cells = next(records(line, separator)).cells
        if len(filled := [cell.strip() for cell in cells if cell.strip()]) >= count:
            return filled
    return []


def write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float]], format: str
) -> None:
    """Write one of `TABLE_FORMATS`, in which no text can run as a formula. Not atomic."""
    if format == "xlsx":
        write_workbook(path, header, rows)
        return
    # Excel reads a CSV as UTF-8 only if it has a byte order mark.
    with path.open("w", encoding="utf-8-sig" if format == "csv" else "utf-8", newline="") as stream:
        write_separated(stream, header, rows, format)


def write_separated(
    stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[str | float]], format: str
) -> None:
    """CSV or TSV. A line of standard output ends as that stream's own lines do."""
    ending = "\n" if stream is sys.stdout else "\r\n"
    writer = csv.writer(stream, "excel" if format == "csv" else "excel-tab", lineterminator=ending)
    writer.writerow(map(guarded, header))
    writer.writerows([guarded(cell) for cell in row] for row in rows)


def _sheets(
    source: Source, columns: Columns, required: Sequence[str], notices: Notices | None
) -> list[tuple[str, _Header, Rows, bool]]:
    """Each sheet that has a header: its name, header, rows, and whether separators made them."""
    if is_workbook(source):
        grids = first_rows(source)
        headers = {name: _header(grid, columns, required) for name, grid in grids.items()}
        widths = {len(header.cells) for header in headers.values() if header}
        for name, grid in grids.items():
            # As wide as the table, so perhaps its continuation.
            if notices and not headers[name] and any(len(cells) in widths for _, cells in grid):
                notices.set_aside(f"set aside the sheet {name}, which has no header row", source)
        return [
            (
                f"{source}, sheet {name}" if len(grids) > 1 else source.name,
                header,
                _worksheet_rows(source, name, header, notices),
                False,
            )
            for name, header in headers.items()
            if header
        ]
    text = separated_text(source)
    found = _separated_header(text[:_HEAD_CHARACTERS], columns, required)
    if not found:
        return []
    separator, header = found
    return [(source.name, header, split_rows(source, text, separator, header.line), True)]


def _worksheet_rows(source: Source, name: str, header: _Header, notices: Notices | None) -> Rows:
    unread = Notices() if notices is None else notices
    columns = set(itertools.chain(*header.positions.values()))
    yield from worksheet_rows(source, name, header.line, unread, columns)
    if notices is None and unread.items:
        problem = "has a formula with no saved result. Open it in Excel, and save it."
        raise InputError(source, problem, unread.items[0].line)


def _separated_header(
    head: str, columns: Columns, required: Sequence[str]
) -> tuple[str, _Header] | None:
    lines = list(itertools.islice(text_lines(head), ROWS_BEFORE_HEADER))
    found = []
    for separator in SEPARATORS:
        # Line by line, so that a stray quote in a title cannot swallow the header.
        cells = (next(records(line, separator)).cells for line in lines)
        if header := _header(list(enumerate(cells, 1)), columns, required):
            found.append((separator, header))
    return max(found, key=lambda pair: (pair[1].merit, len(pair[1].cells)), default=None)


def _header(grid: Grid, columns: Columns, required: Sequence[str]) -> _Header | None:
    meanings: dict[str, tuple[str, int]] = {}
    for field in columns:
        for preference, spelling in enumerate(_spellings(columns, field)):
            meanings.setdefault(_plain(spelling), (field, preference))
    headers = []
    for line, cells in grid[:ROWS_BEFORE_HEADER]:
        named = [
            (name not in meanings, meanings[known], position)
            for position, (cell, name) in enumerate(zip(cells, map(_plain, cells), strict=True))
            if (known := name if name in meanings else _unqualified(cell)) in meanings
        ]
        positions: dict[str, list[int]] = {}
        for _, (field, _), position in sorted(named):
            positions.setdefault(field, []).append(position)
        if positions and all(field in positions for field in required):
            headers.append(_Header(line, cells, positions))
    return max(headers, key=lambda header: (header.merit, _filled(header.cells)), default=None)


def _spellings(columns: Columns, field: str) -> Sequence[str]:
    return columns[field] if field in columns[field] else (*columns[field], field)


def _plain(header: str) -> str:
    return "".join(filter(str.isalnum, header.casefold()))


def _unqualified(header: str) -> str:
    """Without the number of "Synonym 2" or the remark of "Name (English)"."""
    return _plain(_REMARK.sub("", header)).rstrip("0123456789")


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def split_rows(source: Source, text: str, separator: str, header_line: int) -> Rows:
    """The cells of each row under the header."""
    header = next(itertools.islice(text_lines(text), header_line - 1, None))
    is_spaced = f"{separator} " in header
    for record in records(text, separator, header_line):
        record.check(source)
        cells = record.cells
        yield record.line, [cell.lstrip(" ") for cell in cells] if is_spaced else cells


def _rows(
    file: str, header: _Header, rows: Rows, separated: bool, notices: Notices | None
) -> Iterator[Row]:
    width, names = len(header.cells), list(map(str.strip, header.cells))
    if width > limits.MAX_TABLE_COLUMNS:
        raise limits.past_limit(file, f"has more than {limits.MAX_TABLE_COLUMNS:,} columns")
    for line, cells in rows:
        if not any(map(str.strip, cells)):
            continue
        if separated and width == 1:  # a list, in which no character separates
            cells = ["\t".join(cells)]
        if list(map(str.strip, cells)) == names and _filled(cells) > 1:
            continue  # tables pasted one under another
        if separated and _filled(cells[width:]):
            problem = (
                f"has {len(cells)} cells but the header has {width}. "
                "Put quotes around a cell that holds the separator."
            )
            if notices is None:
                raise InputError(file, f"this row {problem}", line)
            notices.set_aside(f"set aside a row that {problem}", file, line)
            continue
        yield Row(file, line, cells, header.positions, header.cells)
