"""The rows of a workbook or of separated text, in one form, and the header above them."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from curator_app.corpus.sheets import separated
from curator_app.corpus.sheets.headers import column_names, header_naming, likely_header
from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.separated import Record, records, separated_text
from curator_app.files.sources import Source, is_workbook
from curator_app.files.workbooks import ROWS_BEFORE_HEADER, Grid, Rows, first_rows, worksheet_rows
from curator_app.notices import Notices

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")


@dataclass(frozen=True)
class HeadedGrid:
    """A header, and a way to read the rows under it."""

    worksheet: str
    header_row: int
    header: tuple[str, ...]
    read: Callable[[Notices | None, Container[int] | None], Rows]

    def rows(self, notices: Notices | None = None, columns: Container[int] | None = None) -> Rows:
        """Those under the header. `notices` hears of cells in `columns` that cannot be read."""
        return self.read(notices, columns)


def headed_grids(source: Source, names: Sequence[str] = ()) -> list[HeadedGrid]:
    """A grid for each worksheet whose header has one of `names`; without any, for each at all."""
    if is_workbook(source):
        return _worksheets(source, names)
    text = separated_text(source)
    if "\0" in text[:1000]:
        problem = "has a NUL character, so it is not a sheet. Give a CSV, TSV or .xlsx file."
        raise InputError(source, problem)
    separator = separated.separator_of(text, source.location)
    filled = (record for record in records(text, separator) if any(map(str.strip, record.cells)))
    top = [(record.row, record.cells) for record in islice(filled, ROWS_BEFORE_HEADER)]
    row = top and (header_naming(top, names) if names else likely_header(top))
    if not row:
        return []
    cells = dict(top)[row]
    if len(cells) > 1 and _has_row_names(top, row):
        cells = ["", *cells]

    def read(*_: object) -> Rows:
        for record in islice(text_records(text, source.location, len(cells))[1], row - 1, None):
            record.check(source)
            if record.row > row and any(map(str.strip, record.cells)):
                yield record.row, record.cells

    return [HeadedGrid("", row, _names(source, cells), read)]


def text_records(text: str, name: str, width: int) -> tuple[str, Iterator[Record]]:
    """The separator and the records of a text whose header has `width` columns."""
    if width == 1:
        separator = separated.list_separator(name)
        return separator, separated.list_records(text, separator)
    separator = separated.separator_of(text, name)
    return separator, records(text, separator)


def _worksheets(source: Source, names: Sequence[str]) -> list[HeadedGrid]:
    tops = {name: top for name, top in first_rows(source).items() if top}
    rows = {name: likely_header(top) for name, top in tops.items()}
    if names:
        named = {name: row for name, top in tops.items() if (row := header_naming(top, names))}
        # A worksheet that explains the columns lists their names too, but not in its header.
        rows = {name: row for name, row in named.items() if row == rows[name]} or named
    grids = []
    for name, row in rows.items():
        width = max(len(cells) for number, cells in tops[name] if number >= row)
        cells = dict(tops[name])[row]
        header = _names(source, cells + [""] * (width - len(cells)))
        grids.append(HeadedGrid(name, row, header, partial(worksheet_rows, source, name, row)))
    return grids


def _names(source: Source, cells: Sequence[str]) -> tuple[str, ...]:
    if len(cells) > limits.MAX_TABLE_COLUMNS:
        raise limits.past_limit(source, f"has more than {limits.MAX_TABLE_COLUMNS:,} columns")
    return column_names(cells)


def _has_row_names(top: Grid, header_row: int) -> bool:
    """R writes each row's name before its cells, and no header above those."""
    width = len(dict(top)[header_row])
    body = [cells for row, cells in top if row > header_row]
    return (
        len(body) > 1
        and all(len(cells) == width + 1 for cells in body)
        and any(cells[-1].strip() for cells in body)
        and len({cells[0] for cells in body}) == len(body)
    )
