"""A sheet as a project keeps it: the file itself, its tables, and the columns that were chosen.

A row is a document whose text is its cells, joined by tabs. So the text does not depend on which
columns were chosen, and a mention's column follows from its offset.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from curator_app.corpus.model import Document

BETWEEN_CELLS = "\t"


class ColumnChoice(NamedTuple):
    """A column that the user wants mapped."""

    name: str
    type: str = ""
    """Of its mentions; empty for the column's own name."""
    separator: str = ""
    """What divides the values in one cell; empty if a cell is one value."""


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
    """The positions of the mapped columns, in the order in which they were chosen."""
    blank: tuple[int, ...] = ()
    """Those of `chosen` that hold no value at all."""
    choices: tuple[ColumnChoice, ...] = ()
    """How each of `chosen` was read."""

    def row_id(self, row: int) -> str:
        """The id of the document for a row."""
        return f"{self.id}:{row}"


@dataclass(frozen=True)
class Sheet:
    """An imported file. Next month's file of the same name has other content, so another id."""

    id: str
    name: str
    content: bytes = field(repr=False)
    tables: tuple[Table, ...]


class RowCells(Mapping[str, str]):
    """A row's cells by column. They are cut from its text on demand, as a sheet has millions."""

    __slots__ = ("header", "sheet", "text")

    def __init__(self, header: tuple[str, ...], text: str, sheet: Sheet | None = None) -> None:
        self.header = header
        self.text = text
        self.sheet = sheet
        """The file, for a row that has just been read from it."""

    def __getitem__(self, name: str) -> str:
        if name not in self.header:
            raise KeyError(name)
        return self.text.split(BETWEEN_CELLS)[self.header.index(name)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.header)

    def __len__(self) -> int:
        return len(self.header)


def column_at(text: str, offset: int) -> int:
    """The position of the column in which an offset of a row's text lies."""
    return text.count(BETWEEN_CELLS, 0, offset)


def place_of(row_id: str) -> tuple[str, int]:
    """The table's id and the row's number; 0 for a document that is no row."""
    table, _, row = row_id.rpartition(":")
    return (table, int(row)) if row.isascii() and row.isdigit() else (row_id, 0)


def sheets_of(documents: Iterable[Document]) -> list[Sheet]:
    """The files that rows among `documents` were read from."""
    sheets = (each.cells.sheet for each in documents if isinstance(each.cells, RowCells))
    return list({sheet.id: sheet for sheet in sheets if sheet}.values())
