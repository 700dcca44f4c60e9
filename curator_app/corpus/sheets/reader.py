"""A sheet's rows as documents, with a mention for each value in the chosen columns."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, lru_cache
from itertools import accumulate

from curator_app.collector import collector_paused
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Document, Mention, Span
from curator_app.corpus.sheets.grids import TABLE_SUFFIXES, HeadedGrid, headed_grids
from curator_app.corpus.sheets.headers import column_names, position_of
from curator_app.corpus.sheets.model import BETWEEN_CELLS, ColumnChoice, RowCells, Sheet, Table
from curator_app.corpus.sheets.values import value_spans
from curator_app.errors import CuratorError, InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent

_ROWS_BETWEEN_REPORTS = 1000
_COLUMNS_NAMED = 40
_MENTIONS_SHARED = 1 << 16
"""Rows that have a value at the same offset share one object, to save memory."""


@collector_paused()
def read_sheets(
    paths: Iterable[str | os.PathLike[str]],
    columns: Sequence[ColumnChoice],
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[Document]:
    """A document for each row that is not empty. Each of `columns` must be in some sheet."""
    notices = Notices() if notices is None else notices
    names = [column.name for column in columns]
    with ExitStack() as stack:
        progress("Reading the sheet", 0, 0)
        inputs = Inputs(list(paths), stack, notices)
        found = [(each, grids) for each in inputs.sources if (grids := _grids(each, names, inputs))]
        if not found:
            given = ", ".join(inputs.by_path)
            raise CuratorError(f"{given} holds no sheet with a column {excerpt(names[0])}.")
        headers = [grid.header for _, grids in found for grid in grids]
        for name in names:
            if all(position_of(name, header) is None for header in headers):
                raise InputError(found[0][0], _lacks(name, headers))
        rows = (_read(source, grids, columns, notices, progress) for source, grids in found)
        return list({row.id: row for each in rows for row in each}.values())


def _grids(source: Source, names: Sequence[str], inputs: Inputs) -> list[HeadedGrid]:
    is_named = inputs.was_named(source)
    if not is_named and name_parts(source)[2] not in (*TABLE_SUFFIXES, ".txt"):
        inputs.notices.set_aside("set aside the file, which is not a sheet", source)
        return []
    if grids := headed_grids(source, names):
        return grids
    headers = [grid.header for grid in headed_grids(source)]
    problem = _lacks(names[0], headers) if headers else "is empty."
    if is_named:
        raise InputError(source, problem)
    inputs.notices.set_aside(f"set aside the file, which {problem}", source)
    return []


def _lacks(name: str, headers: Sequence[Sequence[str]]) -> str:
    known = list(dict.fromkeys(each for header in headers for each in header))
    listed = ", ".join(excerpt(each) for each in known[:_COLUMNS_NAMED])
    more = " and more" if len(known) > _COLUMNS_NAMED else ""
    return f"has no column {excerpt(name)}. Its columns are {listed}{more}."


def _read(
    source: Source,
    grids: Sequence[HeadedGrid],
    columns: Sequence[ColumnChoice],
    notices: Notices,
    progress: Progress,
) -> Iterator[Document]:
    content = source.read_bytes()
    _, stem, suffix = name_parts(source)
    sheet_id = f"{stem}-{hashlib.sha256(content).hexdigest()[:6]}"
    readers = [_TableReader(source, sheet_id, grid, columns, notices) for grid in grids]
    rows = [list(reader.rows(progress)) for reader in readers]
    if not any(rows):
        raise InputError(source, "has a header but no rows. Add the values under it.")
    sheet = Sheet(sheet_id, stem + suffix, content, tuple(reader.table() for reader in readers))
    for table, its_rows in zip(sheet.tables, rows, strict=True):
        for row, text, mentions in its_rows:
            cells = RowCells(table.header, text, sheet)
            yield Document(table.row_id(row), text, mentions, source.location, cells=cells)


class _TableReader:
    def __init__(
        self,
        source: Source,
        sheet_id: str,
        grid: HeadedGrid,
        columns: Sequence[ColumnChoice],
        notices: Notices,
    ) -> None:
        self._grid = grid
        self._notices = notices
        self._id = f"{sheet_id}:{grid.worksheet}" if grid.worksheet else sheet_id
        self._file = f"{source}, sheet {grid.worksheet}" if grid.worksheet else source.name
        self._chosen: dict[int, ColumnChoice] = {}
        self._filled: set[int] = set()
        self._values = cache(_values)
        self._mention = lru_cache(_MENTIONS_SHARED)(_mention)
        for column in columns:
            self._choose(column)

    def table(self) -> Table:
        """Once the rows have been read."""
        grid, chosen = self._grid, tuple(self._chosen)
        blank = tuple(each for each in chosen if each not in self._filled)
        choices = tuple(self._chosen.values())
        return Table(self._id, grid.worksheet, grid.header_row, grid.header, chosen, blank, choices)

    def rows(self, progress: Progress) -> Iterator[tuple[int, str, tuple[Mention, ...]]]:
        """Each row's number, text and mentions."""
        header, chosen = self._grid.header, sorted(self._chosen.items())
        width = len(header)
        for done, (row, typed) in enumerate(self._grid.rows(self._notices, self._chosen)):
            if done % _ROWS_BETWEEN_REPORTS == 0:
                progress(f"Reading the sheet, row {row:,}", 0, 0)
            cells = [*map(str.strip, typed[:width]), *[""] * (width - len(typed))]
            if not self._grid.worksheet and any(map(str.strip, typed[width:])):
                self._set_aside(
                    f"a row that has {len(typed)} cells but the header has {width}. "
                    "Put quotes around a cell that holds the separator.",
                    row,
                )
                continue
            if width > 1 and cells[1] == header[1] and column_names(cells) == header:
                continue  # tables pasted one under another
            text = BETWEEN_CELLS.join(cells)
            if text.count(BETWEEN_CELLS) >= width:
                cells = [cell.replace(BETWEEN_CELLS, " ") for cell in cells]
                text = BETWEEN_CELLS.join(cells)
            yield row, text, tuple(self._mentions(cells, chosen, row))

    def _mentions(
        self, cells: list[str], chosen: list[tuple[int, ColumnChoice]], row: int
    ) -> Iterator[Mention]:
        lengths = list(accumulate(map(len, cells), initial=0))
        for position, (_, type, separator) in chosen:
            at = lengths[position] + position
            for start, end, value in self._values(cells[position], separator):
                if end - start > limits.MAX_MENTION_CHARACTERS:
                    self._set_aside(f"{excerpt(value)}, which is too long for a value.", row)
                    continue
                self._filled.add(position)
                yield self._mention(at + start, value, type)

    def _choose(self, column: ColumnChoice) -> None:
        header = self._grid.header
        position = position_of(column.name, header)
        if position is None:
            self._notices.note(f"has no column {excerpt(column.name)}.", self._file)
            return
        name = header[position]
        if f"{name}~2" in header:
            self._notices.note(
                f"has several columns {excerpt(name)}, and the first is read. "
                f"The second is called {excerpt(f'{name}~2')}.",
                self._file,
            )
        choice = ColumnChoice(name, column.type.strip() or name, column.separator)
        if self._chosen.setdefault(position, choice) != choice:
            raise CuratorError(f"The column {excerpt(name)} is chosen twice. Give it one type.")

    def _set_aside(self, what: str, row: int) -> None:
        self._notices.set_aside(f"set aside {what}", self._file, row)


def _mention(start: int, value: str, type: str) -> Mention:
    return Mention(_spans(start, start + len(value)), value, type)


@lru_cache(maxsize=1 << 14)
def _spans(start: int, end: int) -> tuple[Span, ...]:
    return ((start, end),)


def _values(cell: str, separator: str) -> list[tuple[int, int, str]]:
    return [(start, end, cell[start:end]) for start, end in value_spans(cell, separator)]
