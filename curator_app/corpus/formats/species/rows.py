"""The row that S800 and LINNAEUS share: taxa, document, start, end and text."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from curator_app.corpus.spans.raw_mentions import offset
from curator_app.files.sources import Source
from curator_app.files.tables import cells_of
from curator_app.files.text import decode, excerpt, numbered_lines
from curator_app.notices import Notices

_CELLS = 5
_LINES_TO_TELL = 6


class SpeciesRow(NamedTuple):
    """One mention of a species, with its line in the file."""

    line: int
    taxa: list[str]
    document: str
    start: int
    end: int
    quote: str


def first_rows(head: str) -> list[SpeciesRow]:
    """The rows among the first lines, by which the format is told."""
    lines = itertools.islice(numbered_lines(head), _LINES_TO_TELL)
    return [row for number, line in lines if (row := _row(number, line))]


def read_rows(source: Source, notices: Notices) -> Iterator[SpeciesRow]:
    """The rows of a file. Any other line but a header or a comment is set aside."""
    is_past_header = False
    for number, line in numbered_lines(decode(source.read_bytes())):
        if row := _row(number, line):
            is_past_header = True
            yield row
        elif any(map(str.isalnum if is_past_header else str.isdigit, line)) and line[0] != "#":
            problem = f"set aside {excerpt(line)}: it is not taxon, document, start, end and text"
            notices.set_aside(problem, source, number)


def _row(number: int, line: str) -> SpeciesRow | None:
    cells = cells_of(line, _CELLS)
    if not cells:
        return None
    taxa, document, start, end = cells[0], cells[1], offset(cells[2]), offset(cells[3])
    if start is None or end is None:
        return None
    ids = [str(offset(taxon) or taxon.strip()) for taxon in taxa.split("|")]
    return SpeciesRow(number, ids, document, start, end, cells[4])
