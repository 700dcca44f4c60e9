"""A first look at some sheets: their top rows, and which columns seem to be free text."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice

from curator_app.corpus.formats import sheet as mention_sheet
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.reading import is_plain_table
from curator_app.corpus.sheets.grids import headed_grids
from curator_app.corpus.sheets.headers import position_of
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.corpus.sheets.values import is_free_text, is_missing_value, value_spans
from curator_app.notices import Notices

ROWS_SURVEYED = 2000
CELLS_SEARCHED = 200
SEPARATORS = (";", "|", "\n", ",", "/", "+")
"""The first three seldom stand inside a value, so only they are ever suggested."""
_SUGGESTED = SEPARATORS[:3]
_LEAST_SHARE_DIVIDED = 0.05
MOST_GUESSED = 4
_FOR_AN_ONTOLOGY = re.compile(
    r"\b(host|source|disease|diagnosis|condition|phenotype|trait|cancer|tissue|organ|site|cell|"
    r"organism|species|taxon|habitat|environment|biome|material|food|drug|treatment|chemical)"
)
_NOT_FOR_AN_ONTOLOGY = re.compile(
    r"\b(ids?|accession|date|time|notes?|comments?|remarks?|url|e ?mail|authors?|submitter|by|"
    r"collector|contact|centre|center|lab|institution|file|title|(sample|first|last) name|"
    r"label|match)$"
)


@dataclass(frozen=True)
class TableTop:
    """The first rows under one header."""

    title: str
    """The file's name, and the worksheet's."""
    header: tuple[str, ...]
    rows: Sequence[tuple[int, Sequence[str]]]
    """Each with its number, and with a cell for each column."""


@dataclass(frozen=True)
class SheetSurvey:
    """What the user needs to see to choose columns."""

    tables: Sequence[TableTop]
    cells: Mapping[str, Counter[str]]
    """The filled cells of the surveyed rows, by column."""
    may_list_mentions: bool
    """A header such as "name" or "term" would also do for a sheet of mentions."""

    @property
    def is_whole(self) -> bool:
        """Whether no table has further rows."""
        return all(len(table.rows) < ROWS_SURVEYED for table in self.tables)

    def guess(self, earlier: Sequence[ColumnChoice] = ()) -> list[ColumnChoice]:
        """The columns that were chosen `earlier` if it has any, or else the likeliest free text."""
        names = list(self.cells)
        again: dict[str, dict[str, ColumnChoice]] = {}
        for choice in earlier:
            if (at := position_of(choice.name, names)) is not None:
                ids = position_of(choice.ids, names)
                here = choice._replace(name=names[at], ids="" if ids is None else names[ids])
                again.setdefault(here.name, {})[here.type.casefold()] = here
        # A short worksheet beside the data mostly holds notes.
        longest = max(len(table.rows) for table in self.tables)
        of_data = {
            n for table in self.tables if 2 * len(table.rows) > longest for n in table.header
        }
        suited = (name for name in names if name in of_data and self._suits(name))
        likeliest = sorted(suited, key=self._promise, reverse=True)
        guessed = [self.choice(column) for column in names if column in likeliest[:MOST_GUESSED]]
        return [choice for types in again.values() for choice in types.values()] or guessed

    def search(self, words: str) -> list[str]:
        """The columns with all these words in their name, and then those with them in a cell."""
        wanted = words.casefold().split()

        def has_all(text: str) -> bool:
            return all(word in text.casefold() for word in wanted)

        named = dict.fromkeys(filter(has_all, self.cells))
        filled = (
            name
            for name, cells in self.cells.items()
            if name not in named and any(map(has_all, islice(cells, CELLS_SEARCHED)))
        )
        return [*named, *filled]

    def beside(self, name: str) -> list[str]:
        """The other columns that every table with this one has."""
        headers = [table.header for table in self.tables if name in table.header]
        return [other for other in headers[0] if other != name and all(other in h for h in headers)]

    def choice(self, name: str) -> ColumnChoice:
        """How a column would be read if it were chosen."""
        divided = {separator: len(self.divided_by(name, separator)) for separator in _SUGGESTED}
        likeliest = max(divided, key=divided.__getitem__)
        is_usual = divided[likeliest] > _LEAST_SHARE_DIVIDED * len(self.cells[name])
        return ColumnChoice(name, name, likeliest if is_usual else "")

    def divided_by(self, name: str, separator: str) -> list[list[str]]:
        """The values of each distinct cell that the separator would divide, the commonest first."""
        cells = (cell for cell, _ in self.cells[name].most_common() if separator in cell)
        split = ([cell[a:b] for a, b in value_spans(cell, separator)] for cell in cells)
        return [values for values in split if len(values) > 1]

    def _suits(self, name: str) -> bool:
        values = [cell for cell in self.cells[name] if not is_missing_value(cell)]
        return not _NOT_FOR_AN_ONTOLOGY.search(_words(name)) and is_free_text(values)

    def _promise(self, name: str) -> tuple[bool, int]:
        return _FOR_AN_ONTOLOGY.search(_words(name)) is not None, len(self.cells[name])


def survey_sheets(paths: Iterable[str | os.PathLike[str]]) -> SheetSurvey | None:
    """None unless all the files are tables, and some not plainly papers or marked mentions."""
    with ExitStack() as stack:
        inputs = Inputs(list(paths), stack, Notices())
        sources = inputs.sources
        if not all(is_plain_table(source, inputs) for source in sources):
            return None
        if any(map(mention_sheet.plainly_lists_mentions, sources)):
            return None
        tables = []
        for source in sources:
            for grid in headed_grids(source):
                width, file = len(grid.header), "".join(name_parts(source)[1:])
                rows = [
                    (row, [*map(str.strip, cells[:width]), *[""] * (width - len(cells))])
                    for row, cells in islice(grid.rows(), ROWS_SURVEYED)
                ]
                title = f"{file}, sheet {grid.worksheet}" if grid.worksheet else file
                tables += [TableTop(title, grid.header, rows)] if rows else []
        ambiguous = all(map(mention_sheet.may_list_mentions, sources))
    return SheetSurvey(tables, _cells_by_column(tables), ambiguous) if tables else None


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)).lower()


def _cells_by_column(tables: Sequence[TableTop]) -> dict[str, Counter[str]]:
    cells: dict[str, Counter[str]] = {}
    for table in tables:
        for at, name in enumerate(table.header):
            filled = (row[at] for _, row in table.rows if row[at])
            cells.setdefault(name, Counter()).update(filled)
    return cells
