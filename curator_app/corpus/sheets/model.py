"""A sheet: the file itself, its tables, the columns that were chosen, and their values.

Where a row is shown as a document, its text is its cells, joined by tabs.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from curator_app.corpus.model import Document, Mention, Span
from curator_app.corpus.sheets.row_blocks import RowBlock, unpacked

BETWEEN_CELLS = "\t"

Cell = tuple[int, int]
"""Where a value stands in its column: the row's number, and the offset within a split cell."""


class ColumnChoice(NamedTuple):
    """A column that the user wants mapped. One that fills several fields is chosen for each."""

    name: str
    type: str = ""
    """Of its mentions; empty for the column's own name."""
    separator: str = ""
    """What divides the values in one cell; empty if a cell is one value."""
    ids: str = ""
    """The column that holds ids for it already, if one does."""


@dataclass(frozen=True)
class Table:
    """The rows under one header. A workbook may have one on each worksheet."""

    id: str
    """Its rows' ids begin with it."""
    worksheet: str
    """Empty in a text file."""
    header_row: int
    """Counted from 1, as a spreadsheet shows it."""
    header: tuple[str, ...]
    """A distinct name for each column."""
    chosen: tuple[int, ...] = ()
    """The positions of the mapped columns, in the order of choosing, once for each type."""
    blank: tuple[int, ...] = ()
    """Those of `chosen` that hold no value at all."""
    choices: tuple[ColumnChoice, ...] = ()
    """How each of `chosen` was read."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Table:
        """The reverse of `asdict`."""
        fields: dict[str, Any] = {
            name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()
        }
        return replace(cls(**fields), choices=tuple(ColumnChoice(*c) for c in stored["choices"]))

    def title(self, file: str) -> str:
        """What a list of documents calls it."""
        return f"{file}, {self.worksheet}" if self.worksheet else file


@dataclass(frozen=True)
class Sheet:
    """An imported file. Next month's file of the same name has other content, so another id."""

    id: str
    name: str
    content: bytes = field(repr=False)
    tables: tuple[Table, ...]


@dataclass(frozen=True)
class NewColumns:
    """What a table comes back with. A new column takes the place of any that has its name."""

    table: Table
    cells: Mapping[int, Sequence[str]]
    """By row. The header's row has the new columns' names."""

    @cached_property
    def replaced(self) -> dict[int, int]:
        """By the position of each column that gives way, the number of the new one."""
        names = list(self.cells[self.table.header_row])
        # The header tells the second column of a name from the first.
        header = (re.sub(r"~\d+$", "", name) for name in self.table.header)
        return {at: names.index(name) for at, name in enumerate(header) if name in names}

    @cached_property
    def appended(self) -> list[int]:
        """The numbers of the new columns that replace none."""
        numbers = range(len(self.cells[self.table.header_row]))
        return [number for number in numbers if number not in self.replaced.values()]


class Value(NamedTuple):
    """A text of one column, with all the cells that have it."""

    column: int
    type: str
    text: str
    cells: Sequence[Cell]
    ids: Mapping[tuple[str, ...], Sequence[Cell]] = {}
    """The ids that the sheet itself gives it, each with the cells for which it does."""


@dataclass(frozen=True, kw_only=True)
class ReadTable(Document):
    """A table that has just been read. Its text is its header, and it has a mention a value."""

    sheet: Sheet
    table: Table
    values: Sequence[Value]
    blocks: Sequence[RowBlock] = field(repr=False)

    @property
    def row_count(self) -> int:
        return sum(block.rows for block in self.blocks)

    def rows(self) -> Iterator[Document]:
        """Each row as a document, with a mention for each value in it."""
        in_row: dict[int, list[tuple[int, int, Value]]] = {}
        for value in self.values:
            for row, offset in value.cells:
                in_row.setdefault(row, []).append((value.column, offset, value))
        for block in self.blocks:
            for row, text in unpacked(block.packed).items():
                mentions = tuple(
                    Mention(spans_in(text, column, offset, value.text), value.text, value.type)
                    for column, offset, value in sorted(in_row.pop(row, ()), key=itemgetter(0, 1))
                )
                cells = RowCells(self.table.header, text)
                yield Document(row_id(self.id, row), text, mentions, self.source, cells=cells)


class RowCells(Mapping[str, str]):
    """A row's cells by column. They are cut from its text on demand."""

    __slots__ = ("header", "text")

    def __init__(self, header: tuple[str, ...], text: str) -> None:
        self.header = header
        self.text = text

    def __getitem__(self, name: str) -> str:
        if name not in self.header:
            raise KeyError(name)
        return self.text.split(BETWEEN_CELLS)[self.header.index(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.header)

    def __len__(self) -> int:
        return len(self.header)


def spans_in(text: str, column: int, offset: int, value: str) -> tuple[Span, ...]:
    """Where a value lies in a row's text."""
    start = len(text) - len(text.split(BETWEEN_CELLS, column)[-1]) + offset
    return ((start, start + len(value)),)


def column_at(text: str, start: int) -> tuple[int, int]:
    """The reverse of `spans_in`: the column, and the offset within its cell."""
    return text.count(BETWEEN_CELLS, 0, start), start - text.rfind(BETWEEN_CELLS, 0, start) - 1


def row_id(table: str, row: int) -> str:
    """The id of the document that shows a row."""
    return f"{table}:{row}"


def place_of(id: str) -> tuple[str, int]:
    """The reverse of `row_id`. The number is 0 where the id has none."""
    table, _, row = id.rpartition(":")
    return (table, int(row)) if re.fullmatch("[1-9][0-9]{0,8}", row) else (id, 0)


def with_rows(documents: Sequence[Document]) -> list[Document]:
    """The documents, with each table's rows in its place."""
    return [
        row
        for document in documents
        for row in (document.rows() if isinstance(document, ReadTable) else (document,))
    ]


def type_counts(documents: Sequence[Document]) -> Counter[str]:
    """How many mentions each type has. A value counts once for each of its cells."""
    counts: Counter[str] = Counter()
    for document in documents:
        if isinstance(document, ReadTable):
            for value in document.values:
                counts[value.type] += len(value.cells)
        else:
            counts.update(mention.type for mention in document.mentions)
    return counts
