"""A queue of a sheet's values. Its rows are the table's cells: one for each field of a value."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple, cast

from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.project import MentionState, count_mentions
from curator_app.project.decisions.log import ActionResult
from curator_app.project.value_keys import spelling, value_key
from curator_app.review.queue import Entry, Queue
from curator_app.review.queue_filter import QueueFilter, QueueMembership
from curator_app.review.queue_index import QueueIndex

_STATUSES = ("open", "accepted", "no-concept", "not-an-entity")


class ValueKey(NamedTuple):
    """What the cells of one line of the table have in common."""

    fields: tuple[str, ...]
    """The types of its column."""
    text: str
    review: Hashable = None
    """In a queue that reviews decisions, each has a line of its own."""


class CellKey(NamedTuple):
    value: ValueKey
    type: str


class TableMembership(QueueMembership):
    """A value that passes the filter is listed with all its fields."""

    def among(self, states: list[MentionState]) -> list[MentionState]:
        index, wanted = self._index, self._wanted
        own = super().among([s for s in states if index.sheets.table_of(s.document)])
        if wanted.type or wanted.source != "all" or not index.sheets.has_fields:
            return own
        if not (cells := {cell for cell in map(self.cell_of, own) if cell.value.fields[1:]}):
            return own
        values = {cell.value for cell in cells}
        texts = {value.text for value in values}
        beside = [
            state
            for state in index.states.values()
            if (state.meaning == MISSING_VALUE or spelling(state) in texts)
            and index.sheets.table_of(state.document)
            and (cell := self.cell_of(state)).value in values
            and cell not in cells
        ]
        unfiltered = QueueFilter(status=None, share=wanted.share)
        return own + QueueMembership(index, unfiltered).among(beside)

    def rows(self, states: Sequence[MentionState]) -> Iterable[tuple[Hashable, list[str]]]:
        cells: dict[Hashable, list[str]] = {}
        for state in states:
            cells.setdefault(self.cell_of(state), []).append(state.id)
        return cells.items()

    def cell_of(self, state: MentionState) -> CellKey:
        fields, text = value_key(state, self._index.sheets.fields_of(state))
        review = self._review_key(state) if self._wanted.reviews_decisions else None
        return CellKey(ValueKey(fields, text, review), state.type)


class TableQueue(Queue):
    """The cells of a value always follow each other, in the order of its fields."""

    unit = "value"
    _membership: TableMembership

    def __init__(self, index: QueueIndex, wanted: QueueFilter) -> None:
        super().__init__(index, wanted, TableMembership(index, wanted))
        self._number_lines()

    @property
    def units(self) -> int:
        return len(self.lines)

    @property
    def waiting(self) -> int:
        if len(self.lines) == len(self):
            return super().waiting
        return sum(map(self.line_waits, range(len(self.lines))))

    def key(self, cell: int) -> CellKey:
        return _key(self._rows[cell])

    def value_at(self, line: int) -> ValueKey:
        return self.key(self.lines[line][0]).value

    def line_of(self, cell: int) -> int:
        return self._line_numbers[cell]

    def line_waits(self, line: int) -> bool:
        cells = self.lines[line]
        return self._waiting.find(1, cells.start, cells.stop) >= 0

    def cell_in(self, line: int, type: str) -> int | None:
        return next((cell for cell in self.lines[line] if self.key(cell).type == type), None)

    def apply(self, change: ActionResult) -> None:
        revision = self.revision
        super().apply(change)
        if self.revision != revision:
            current = self._rows[self.position] if self.position >= 0 else None
            self._rows = [entry for line in self._by_value(self._rows) for entry in line]
            self._waiting = bytearray(map(self._row_waits, self._rows))
            self.position = self._rows.index(current) if current else -1
            self._number_lines()

    def _joining(self, outside: list[MentionState]) -> list[MentionState]:
        """A row that is set apart stays with its value, whatever the filter says of it."""
        in_sheets = (state for state in outside if self._index.sheets.table_of(state.document))
        staying = (state for state in in_sheets if self._membership.cell_of(state) in self._by_key)
        joining = {state.id: state for state in (*super()._joining(outside), *staying)}
        return [state for id, state in joining.items() if id not in self._by_mention]

    def _leaving(self, change: ActionResult) -> Iterable[str]:
        """A field that takes other words after a lesson keeps its place."""
        return [
            id
            for id in super()._leaving(change)
            if id not in self._index.states
            or self._membership.cell_of(self._index.states[id]) != self._by_mention[id].key
        ]

    def _in_order(self, entries: Iterable[Entry]) -> list[Entry]:
        wanted, lines = self.filter, self._by_value(entries)
        if wanted.order in ("confidence", "proposal"):
            self._index.fetch_predictions(self._lead(entry) for line in lines for entry in line)
        lines.sort(key=self._line_key, reverse=wanted.reverse)
        if wanted.order != "confidence":  # a column at a time
            numbers = {fields: n for n, fields in enumerate(self._index.sheets.field_sets)}
            lines.sort(key=lambda line: numbers.get(_key(line[0]).value.fields, len(numbers)))
        return [entry for line in lines for entry in line]

    def _line_key(self, line: list[Entry]) -> Any:
        """The sort is stable, so ties stay in reading order."""
        field = self.filter.order_field
        leads = [self._lead(e) for e in line if _key(e).type == field] or map(self._lead, line)
        match self.filter.order:
            case "work":
                rows = max(count_mentions(self._states(entry)) for entry in line)
                return not any(map(self._row_waits, line)), -rows
            case "confidence":
                chances = (self._index.prediction(s).confidence for s in leads if not s.decided)
                return min((chance for chance in chances if chance is not None), default=2.0)
            case "value":
                return spelling(self._lead(line[0]))
            case "proposal":
                return [(not (labels := self._labels(lead)), labels) for lead in leads]
            case "status":
                return sorted(_STATUSES.index(lead.status) for lead in leads)
        return self._index.place(self._lead(line[0]))

    def _labels(self, state: MentionState) -> list[str]:
        proposed = state.given or self._index.prediction(state).predicted
        labels = self._index.labels(state.concepts if state.decided else proposed, state.type)
        return [label.casefold() for label in labels]

    def _by_value(self, entries: Iterable[Entry]) -> list[list[Entry]]:
        lines: dict[ValueKey, list[Entry]] = {}
        for entry in entries:
            lines.setdefault(_key(entry).value, []).append(entry)
        return [
            sorted(line, key=lambda entry: value.fields.index(_key(entry).type))
            for value, line in lines.items()
        ]

    def _number_lines(self) -> None:
        self.lines: list[range] = []
        """The cells of each value."""
        self._line_numbers: list[int] = []
        for _, cells in groupby(self._rows, lambda entry: _key(entry).value):
            start, count = len(self._line_numbers), len(list(cells))
            self._line_numbers += [len(self.lines)] * count
            self.lines.append(range(start, start + count))


def _key(entry: Entry) -> CellKey:
    return cast(CellKey, entry.key)
