"""A sheet that was given back, as a workbook in place of text or the reverse."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from curator_app.corpus.sheets import separated
from curator_app.files.separated import records, separated_text
from curator_app.files.sources import open_sources
from curator_app.files.tables import write_table
from curator_app.files.workbooks import worksheet_rows

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,10})(\.[0-9]{0,3}[1-9])?")
"""One that a spreadsheet shows again as it was typed, unlike 007 and 1.50."""


def convert(given_back: Path, worksheet: str, out: Path, format: str) -> None:
    """`format` is csv, tsv or xlsx. Each row keeps its number, and a formula gives its result."""
    rows = _rows(given_back, worksheet)
    if format == "xlsx":
        numbered = ([_typed(cell) for cell in cells] for cells in rows)
        write_table(out, list(map(str, next(numbered))), numbered, format)
    else:
        listed = list(rows)
        width = max(map(len, listed))
        first, *others = (cells + [""] * (width - len(cells)) for cells in listed)
        write_table(out, first, ([_typed(cell) for cell in cells] for cells in others), format)


def _rows(path: Path, worksheet: str) -> Iterator[list[str]]:
    with open_sources(path) as (source,):
        if not worksheet:
            text = separated_text(source)
            yield from (r.cells for r in records(text, separated.separator_of(text, path.name)))
            return
        last = 0
        for number, cells in worksheet_rows(source, worksheet, 0):
            yield from ([] for _ in range(number - last - 1))
            yield cells
            last = number


def _typed(cell: str) -> str | float:
    if not _PLAIN_NUMBER.fullmatch(cell) or cell == "-0":
        return cell
    return float(cell) if "." in cell else int(cell)
