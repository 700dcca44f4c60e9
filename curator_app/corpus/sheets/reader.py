"""Reading a sheet: its rows, and the distinct values in the chosen columns."""

from __future__ import annotations

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import repeat

from curator_app.collector import collector_paused
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Citation, Document, Mention
from curator_app.corpus.sheets.grids import TABLE_SUFFIXES, HeadedGrid, headed_grids
from curator_app.corpus.sheets.headers import column_names, position_of
from curator_app.corpus.sheets.model import (
    BETWEEN_CELLS,
    Cell,
    ColumnChoice,
    ReadTable,
    RowCells,
    Sheet,
    Table,
    Value,
)
from curator_app.corpus.sheets.row_blocks import row_blocks
from curator_app.corpus.sheets.values import ids_by_value, value_spans
from curator_app.errors import CuratorError, InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress, silent

_ROWS_BETWEEN_REPORTS = 1000
_COLUMNS_NAMED = 40


@collector_paused()
def read_sheets(
    paths: Iterable[str | os.PathLike[str]],
    columns: Sequence[ColumnChoice],
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> list[Document]:
    """A `ReadTable` for each table. Each of `columns` must be in some sheet."""
    notices = Notices() if notices is None else notices
    names = [column.name for column in columns]
    with ExitStack() as stack:
        progress("Reading the sheet", 0, 0)
        inputs = Inputs(list(paths), stack, notices)
        found = [
            (source, grids) for source in inputs.sources if (grids := _grids(source, names, inputs))
        ]
        if not found:
            given = ", ".join(inputs.by_path)
            raise CuratorError(f"{given} holds no sheet with a column {excerpt(names[0])}.")
        headers = [grid.header for _, grids in found for grid in grids]
        for name in names:
            if all(position_of(name, header) is None for header in headers):
                raise InputError(found[0][0], _lacks(name, headers))
        files = (_read(source, grids, columns, notices, progress) for source, grids in found)
        return list({table.id: table for tables in files for table in tables}.values())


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
    known = list(dict.fromkeys(column for header in headers for column in header))
    listed = ", ".join(excerpt(column) for column in known[:_COLUMNS_NAMED])
    more = " and more" if len(known) > _COLUMNS_NAMED else ""
    return f"has no column {excerpt(name)}. Its columns are {listed}{more}."


def _read(
    source: Source,
    grids: Sequence[HeadedGrid],
    columns: Sequence[ColumnChoice],
    notices: Notices,
    progress: Progress,
) -> Iterator[ReadTable]:
    content = source.read_bytes()
    _, stem, suffix = name_parts(source)
    sheet_id = f"{stem}-{hashlib.sha256(content).hexdigest()[:6]}"
    readers = [_TableReader(source, sheet_id, grid, columns, notices) for grid in grids]
    blocks = [list(row_blocks(reader.rows(progress))) for reader in readers]
    if not any(blocks):
        raise InputError(source, "has a header but no rows. Add the values under it.")
    values = [reader.values() for reader in readers]
    tables = tuple(map(_TableReader.table, readers, values))
    sheet = Sheet(sheet_id, stem + suffix, content, tables)
    for table, its_values, its_blocks in zip(tables, values, blocks, strict=True):
        if its_blocks:
            header = BETWEEN_CELLS.join(table.header)
            yield ReadTable(
                table.id,
                header,
                tuple(Mention(((0, len(v.text)),), v.text, v.type) for v in its_values),
                source.location,
                citation=Citation(table.title(sheet.name)),
                cells=RowCells(table.header, header),
                sheet=sheet,
                table=table,
                values=its_values,
                blocks=its_blocks,
            )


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
        self._chosen: dict[tuple[int, str], ColumnChoice] = {}
        self._id_columns: dict[tuple[int, str], int] = {}
        for column in columns:
            self._choose(column)
        read = (*(position for position, _ in self._chosen), *self._id_columns.values())
        self._rows_with: dict[int, dict[str, list[int]]] = {at: defaultdict(list) for at in read}

    def rows(self, progress: Progress) -> Iterator[tuple[int, str]]:
        """Each row's number and text."""
        header, rows_with = self._grid.header, list(self._rows_with.items())
        width = len(header)
        for done, (row, typed) in enumerate(self._grid.rows(self._notices, self._rows_with)):
            if done % _ROWS_BETWEEN_REPORTS == 0:
                progress(f"Reading the sheet, row {row:,}", 0, 0)
            cells = list(map(str.strip, typed))
            if len(cells) != width:
                if not self._grid.worksheet and any(cells[width:]):
                    self._set_aside(
                        f"a row that has {len(typed)} cells but the header has {width}. "
                        "Put quotes around a cell that holds the separator.",
                        row,
                    )
                    continue
                cells = cells[:width] + [""] * (width - len(cells))
            if width > 1 and cells[1] == header[1] and column_names(cells) == header:
                continue  # tables pasted one under another
            text = BETWEEN_CELLS.join(cells)
            if text.count(BETWEEN_CELLS) >= width:
                cells = [cell.replace(BETWEEN_CELLS, " ") for cell in cells]
                text = BETWEEN_CELLS.join(cells)
            for position, rows in rows_with:
                rows[cells[position]].append(row)
            yield row, text

    def values(self) -> list[Value]:
        """In reading order, once the rows have been read."""
        values = [value for key in self._chosen for value in self._values_of(*key)]
        for position in {at for at, _ in self._chosen} - {value.column for value in values}:
            problem = f"the column {excerpt(self._grid.header[position])} is empty."
            self._notices.note(f"{problem} Check that it is the one you meant.", self._file)
        return sorted(values, key=lambda value: (value.cells[0][0], value.column, value.cells[0]))

    def table(self, values: Sequence[Value]) -> Table:
        grid, chosen = self._grid, tuple(position for position, _ in self._chosen)
        filled = {value.column for value in values}
        blank = tuple(position for position in chosen if position not in filled)
        choices = tuple(self._chosen.values())
        return Table(self._id, grid.worksheet, grid.header_row, grid.header, chosen, blank, choices)

    def _values_of(self, position: int, type: str) -> Iterator[Value]:
        id_cells = self._rows_with.get(self._id_columns.get((position, type), -1), {})
        id_cell = {row: cell for cell, rows in id_cells.items() if cell for row in rows}
        found: dict[str, list[Cell]] = defaultdict(list)
        given: dict[str, dict[tuple[str, ...], list[Cell]]] = defaultdict(dict)
        for cell, rows in self._rows_with[position].items():
            spans = value_spans(cell, self._chosen[position, type].separator)
            for number, (start, end) in enumerate(spans):
                if len(text := cell[start:end]) > limits.MAX_MENTION_CHARACTERS:
                    self._set_aside(f"{excerpt(text)}, which is too long for a value.", rows[0])
                    continue
                found[text] += zip(rows, repeat(start))
                for row in filter(id_cell.__contains__, rows) if id_cell else ():
                    if (ids := ids_by_value(id_cell[row], len(spans))) is None:
                        problem = f"the ids {excerpt(id_cell.pop(row))}, which are not one for"
                        self._set_aside(f"{problem} each value of {excerpt(cell)}.", row)
                    elif ids[number]:
                        given[text].setdefault(ids[number], []).append((row, start))
        for text, cells in found.items():
            yield Value(position, type, text, sorted(cells), given.get(text, {}))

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
        choice = column._replace(name=name, type=column.type.strip() or name)
        splits = {other.separator for (at, _), other in self._chosen.items() if at == position}
        if splits - {choice.separator}:
            raise CuratorError(f"The column {excerpt(name)} is split in two ways. Choose one.")
        self._chosen.setdefault((position, choice.type), choice)
        if choice.ids:
            if (at := position_of(choice.ids, header)) is None:
                raise InputError(self._file, _lacks(choice.ids, [header]))
            self._id_columns[position, choice.type] = at

    def _set_aside(self, what: str, row: int) -> None:
        self._notices.set_aside(f"set aside {what}", self._file, row)
