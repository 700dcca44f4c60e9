"""A sheet's values as they stand in their rows, which are read only when they are shown."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

from curator_app.corpus.model import Document
from curator_app.corpus.sheets.model import BETWEEN_CELLS, Cell, Table, column_at, place_of, row_id
from curator_app.corpus.sheets.values import value_spans
from curator_app.project import MentionState, Store
from curator_app.project.holdings import sheet_tables

VALUES_KEPT = 256


class SheetRows:
    """`states` is the index's own, and so always current."""

    def __init__(
        self,
        project: Store,
        states: Mapping[str, MentionState],
        document: Callable[[str], Document],
    ) -> None:
        self._states, self._document = states, document
        self.tables = {table.id: table for table in sheet_tables(project)}
        self._values: dict[tuple[str, int, str], list[str]] = {}
        types: dict[tuple[str, int], dict[str, None]] = {}
        for value in (state for state in states.values() if state.is_value) if self.tables else ():
            key = (value.document, value.column_number, value.text)
            self._values.setdefault(key, []).append(value.id)
            types.setdefault(key[:2], {})[value.type] = None
        self._fields = {
            column: self._as_chosen(*column, list(types[column]))
            for column in sorted(types, key=lambda column: column[1])
        }
        self.field_sets = list(dict.fromkeys(self._fields.values()))
        """The types of each mapped column. Columns with the same types count once."""
        self.has_fields = any(fields[1:] for fields in self.field_sets)
        # A value's cells change only together with their count.
        self._cells = lru_cache(VALUES_KEPT)(lambda id, _: project.cells(id))

    def table_of(self, document: str | None) -> Table | None:
        """The table that a document is, or is a row of."""
        return self.tables.get(document or "") or self.tables.get(place_of(document or "")[0])

    def fields_of(self, state: MentionState) -> tuple[str, ...]:
        """The types of the column that a value, or a cell that is apart from it, stands in."""
        column = state.document, state.column_number
        if self.has_fields and not state.is_value:
            text = self._document(state.document).text
            column = place_of(state.document)[0], column_at(text, state.start)[0]
        fields = self._fields.get(column, ())
        return fields if state.type in fields else (state.type,)

    def is_row(self, document: str) -> bool:
        return document not in self.tables and self.table_of(document) is not None

    def cells(self, value: MentionState) -> list[Cell]:
        return self._cells(value.id, value.rows)

    def in_cell(self, value: MentionState, cell: Cell) -> MentionState:
        return value.in_row(self._document(row_id(value.document, cell[0])), cell[1])

    def values_in(self, row: str) -> Iterator[MentionState]:
        """Each as a mention of that row."""
        table, number = self.tables[place_of(row)[0]], place_of(row)[1]
        texts = self._document(row).text.split(BETWEEN_CELLS)
        for column, choice in zip(table.chosen, table.choices, strict=True):
            for start, end in value_spans(texts[column], choice.separator):
                ids = self._values.get((table.id, column, texts[column][start:end]), ())
                for value in filter(None, map(self._states.get, ids)):
                    cells = self.cells(value)
                    if (number, start) in cells[
                        (at := bisect_left(cells, (number, start))) : at + 1
                    ]:
                        yield self.in_cell(value, (number, start))

    def _as_chosen(self, table: str, column: int, types: list[str]) -> tuple[str, ...]:
        """In the order in which they were chosen, and any that were renamed since after those."""
        its = self.tables.get(table)
        chosen = zip(its.chosen, its.choices, strict=True) if its else ()
        order = [choice.type for at, choice in chosen if at == column] + sorted(types)
        return tuple(sorted(types, key=order.index))
