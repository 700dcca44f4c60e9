"""The columns that a sheet comes back with, and what stands in them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, repeat
from operator import itemgetter

from curator_app.corpus.sheets.model import Cell, NewColumns, Table, column_at, place_of
from curator_app.errors import CuratorError
from curator_app.files.text import excerpt
from curator_app.project.decisions.history import local_time
from curator_app.project.decisions.mention_types import new_type_names
from curator_app.project.exchange.exporting.documents import ConceptLookup
from curator_app.project.exchange.exporting.sheet_options import AddedColumn
from curator_app.project.exchange.exporting.unsettled import Unsettled
from curator_app.project.storage.cells import each_with_cells
from curator_app.project.storage.documents import document_texts
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.store import Store

_WITHOUT_CONCEPT = {"no-concept": "no concept", "not-an-entity": "not an entity"}

_Field = tuple[int, str]
"""A column's position, with one of its types if it has several."""
_Column = dict[int, tuple[int, ...]]
"""By row, the numbers of the states in a cell."""


class SheetColumns:
    """For the mentions and values of a project's sheets."""

    def __init__(
        self, project: Store, states: Sequence[MentionState], added: Sequence[AddedColumn]
    ) -> None:
        self._project, self._states, self._added = project, states, added
        self._concepts, self._unsettled = ConceptLookup(project), Unsettled(project)
        self._type_names = new_type_names(project)
        self._texts = cache(self._spelt)
        self._types: dict[tuple[str, int], dict[str, None]] = defaultdict(dict)
        for value in (state for state in states if state.is_value):
            self._types[value.document, value.column_number][value.type] = None
        self._columns = self._filled()

    def of(self, table: Table) -> NewColumns:
        """A column whose import was undone has no values, and gets nothing."""
        columns, chosen = self._columns[table.id], {}
        for at, choice in zip(table.chosen, table.choices, strict=True):
            type = self._type_names.get(choice.type, choice.type)
            types = self._types[table.id, at]
            several = len(types) > 1 if types else table.chosen.count(at) > 1
            chosen[at, type if several else ""] = min(types) if len(types) == 1 else type
        listed = (field for field in chosen if field in columns or field[0] in table.blank)
        fields = list(dict.fromkeys((*listed, *sorted(columns)))) or list(chosen)
        filled = [columns.get(field, {}) for field in fields]
        rows = sorted(set().union(*filled))
        texts = (map(self._texts, map(column.get, rows, repeat(()))) for column in filled)
        cells = dict(zip(rows, map(sum, zip(*texts, strict=True), repeat(())), strict=True))
        names = [name for f in fields for name in self._names(table, f, chosen.get(f, f[1]))]
        for name, times in Counter(map(str.casefold, names)).items():
            if times > 1:
                raise CuratorError(
                    f"Several added columns would be called {excerpt(name)}. Give each its own "
                    "name, in which {column} and {type} stand for the mapped column and its type."
                )
        return NewColumns(table, cells | {table.header_row: tuple(names)})

    def _filled(self) -> dict[str, dict[_Field, _Column]]:
        columns: dict[str, dict[_Field, _Column]] = defaultdict(lambda: defaultdict(dict))
        later: list[tuple[int, _Column, int, tuple[int]]] = []
        for number, table, position, cells in self._places():
            is_field = len(self._types[table, position]) > 1
            column, own = columns[table][position, self._states[number].type * is_field], (number,)
            for row, offset in cells:
                if offset or row in column:
                    later.append((offset, column, row, own))
                else:
                    column[row] = own
        for _, column, row, own in sorted(later, key=itemgetter(0)):
            column[row] = column.get(row, ()) + own
        return columns

    def _places(self) -> Iterator[tuple[int, str, int, Sequence[Cell]]]:
        """Each state's number, table, column and cells."""
        states = self._states
        values = {state.id: number for number, state in enumerate(states) if state.is_value}
        for id, cells in each_with_cells(self._project, values):
            yield values[id], states[values[id]].document, states[values[id]].column_number, cells
        texts = document_texts(self._project, {s.document for s in states if not s.is_value})
        for number, state in enumerate(states):
            if not state.is_value:
                table, row = place_of(state.document)
                position, offset = column_at(texts[state.document], state.start)
                yield number, table, position, [(row, offset)]

    def _names(self, table: Table, field: _Field, type: str) -> list[str]:
        """Those of a sheet that was given back before are used again, but none of the user's."""
        header = {name.casefold(): name for name in table.header}
        mapped = {table.header[at] for at in table.chosen}
        wanted = [
            a.heading(table.header[field[0]], type, is_field=bool(field[1])) for a in self._added
        ]
        for number in count(1):
            names = [f"{name} ({number})" if number > 1 else name for name in wanted]
            taken = {header[name.casefold()] for name in names if name.casefold() in header}
            # One heading alone may be a coincidence, unless it was asked for by name.
            asked = {name for name, added in zip(names, self._added, strict=True) if added.name}
            if not taken or ((len(taken) > 1 or taken <= asked) and taken <= set(names) - mapped):
                break
        return names

    def _spelt(self, cell: tuple[int, ...]) -> tuple[str, ...]:
        """A cell's values keep their places, so the second id belongs to the second value."""
        between = "|" if len(cell) == 1 else " + "
        values = [self._fields_of(self._states[number], between) for number in cell]
        columns = ([value[added.what] for value in values] for added in self._added)
        return tuple("|".join(texts) if any(texts) else "" for texts in columns)

    def _fields_of(self, state: MentionState, between: str) -> dict[str, str]:
        labels = [self._concepts.of(link).label for link in state.links]
        matches = between.join(link.match for link in state.links)
        doubt = self._unsettled.why(state) and f" ({self._unsettled.why(state)})"
        has_match = any(added.what == "match" for added in self._added)
        marked = "" if has_match else doubt
        terms = (
            f"{label} [{id}]".lstrip() for label, id in zip(labels, state.concepts, strict=True)
        )
        return {
            "id": between.join(state.concepts) + marked,
            "label": between.join(labels) + marked,
            "match": (matches or _WITHOUT_CONCEPT.get(state.status, "")) + doubt,
            "label-id": between.join(terms) + marked,
            "words": state.text if state.words is None else state.words,
            "curator": state.curator if state.decided else "",
            "how": state.how,
            "date": local_time(state.time)[:10] if state.decided else "",
        }
