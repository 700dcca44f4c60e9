"""Which row of a sheet is its header, and which column a typed name means."""

from __future__ import annotations

import re
from collections.abc import Sequence

from curator_app.corpus.losses import UniqueNames
from curator_app.files.workbooks import ROWS_BEFORE_HEADER, Grid

_NUMBER = re.compile(r"[-+]?[\d.,:/-]+")


def likely_header(top: Grid) -> int:
    """The first row that is nearly as full as the table, and is made of words. `top` has rows."""
    rows = [(row, [cell.strip() for cell in cells if cell.strip()]) for row, cells in top]
    fullest = max(len(filled) for _, filled in rows)
    rows = rows[:ROWS_BEFORE_HEADER]
    wide = [
        (row, filled)
        for row, filled in rows
        if len(filled) > 0.6 * fullest and not all(map(_NUMBER.fullmatch, filled))
    ] or rows
    remarks = [filled[0].startswith("#") for _, filled in wide]
    # One such row may be the header, as "#SampleID" is; several are remarks above it.
    if remarks[:2] == [True, True] or wide[0][1][0].startswith("# "):
        wide = wide[remarks.index(False) :] if False in remarks else wide
    if fullest == 1 and len(wide) > 2 and wide[1][0] > wide[0][0] + 1:  # a title, then a gap
        return wide[1][0]
    return wide[0][0]


def header_naming(top: Grid, names: Sequence[str]) -> int | None:
    """The row that has most of `names` among its cells; None if no row has any."""
    likely = likely_header(top)

    def merit(numbered: tuple[int, list[str]]) -> tuple[int, bool, int]:
        row, cells = numbered
        named = sum(position_of(name, cells) is not None for name in names)
        return named, row == likely, sum(bool(cell.strip()) for cell in cells)

    best = max(top[:ROWS_BEFORE_HEADER], key=merit)
    return best[0] if merit(best)[0] else None


def position_of(name: str, header: Sequence[str]) -> int | None:
    """The column spelt most like `name`. Case, padding and at last punctuation do not count."""
    for spelt in (str.strip, _folded, _letters):
        spellings = list(map(spelt, header))
        if spelt(name) and spelt(name) in spellings:
            return spellings.index(spelt(name))
    return None


def column_names(cells: Sequence[str]) -> tuple[str, ...]:
    """A distinct name for each column, on one line."""
    names = UniqueNames()
    return tuple(
        names.take(" ".join(cell.split()) or f"column {number}")
        for number, cell in enumerate(cells, 1)
    )


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _letters(name: str) -> str:
    return re.sub(r"[\s_*#.:\ufeff-]", "", name.casefold())
