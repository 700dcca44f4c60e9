"""Which of a sheet's columns the table of a value's rows shows, and how wide."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

from curator_app.corpus.sheets.model import BETWEEN_CELLS, column_at, place_of
from curator_app.corpus.sheets.values import is_free_text, is_missing_value
from curator_app.project import MentionState
from curator_app.project.holdings import first_rows
from curator_app.review.queue_index import QueueIndex

PICKED = "row columns"
ROWS_SAMPLED = 200
SHOWN_AT_FIRST = 3
NARROWEST, WIDEST = 6, 24


class RowColumn(NamedTuple):
    """A column of the table."""

    name: str
    width: float
    """In characters, to be scaled to the room that there is."""


class _Traits(NamedTuple):
    column: RowColumn
    merit: int
    """How much it is likely to say about a value: mapped, free text, filled, or else empty."""


class RowColumns:
    """The curator's pick is kept in the project by name, so it holds for next month's sheet too."""

    def __init__(self, index: QueueIndex) -> None:
        self._index = index
        self._picked: list[str] | None = index.project.setting(PICKED)
        self._traits = cache(self._sampled)

    def own(self, state: MentionState) -> RowColumn:
        """The column that a value stands in."""
        position = column_at(self._index.document(state.document).text, state.start)[0]
        return self._of(state)[position].column

    def others(self, state: MentionState) -> list[RowColumn]:
        """Those to show beside a value, in the order of its sheet."""
        own, traits = self.own(state), self._of(state)
        rest = [trait for trait in traits if trait.column != own]
        best = sorted((trait for trait in rest if trait.merit), key=lambda each: -each.merit)
        names = [trait.column.name for trait in best[:SHOWN_AT_FIRST]]
        if self._picked and any(trait.column.name in self._picked for trait in traits):
            names = self._picked
        return [trait.column for trait in rest if trait.column.name in names]

    def picked(self, state: MentionState) -> set[str]:
        """The names to tick when the curator is asked."""
        return {column.name for column in (self.own(state), *self.others(state))}

    def pick(self, header: Sequence[str], names: Collection[str]) -> None:
        """Show these of a header's columns. What was picked for other sheets stays."""
        picked = [*(name for name in self._picked or () if name not in header), *names]
        self._index.project.set_setting(PICKED, picked)
        self._picked = picked

    def _of(self, state: MentionState) -> list[_Traits]:
        header = tuple(self._index.document(state.document).cells)
        return self._traits(place_of(state.document)[0], header)

    def _sampled(self, table: str, header: tuple[str, ...]) -> list[_Traits]:
        texts = first_rows(self._index.project, table, ROWS_SAMPLED)
        mapped = self._index.sheets.tables[table].chosen
        rows = [text.split(BETWEEN_CELLS) for text in texts]
        traits = []
        for at, name in enumerate(header):
            cells = {row[at] for row in rows if row[at] and not is_missing_value(row[at])}
            width = max(1.2 * fmean(map(len, cells or [""])), 0.8 * len(name), NARROWEST)
            merit = 3 if at in mapped else (len(cells) > 1) * (1 + is_free_text(cells))
            traits.append(_Traits(RowColumn(name, min(width, WIDEST)), merit))
        return traits
