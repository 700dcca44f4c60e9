"""Which cells each value of a sheet has, and the mentions that show them one by one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil
from operator import attrgetter

from curator_app.corpus.model import Document
from curator_app.corpus.sheets.model import BETWEEN_CELLS, Cell, Value, place_of, row_id
from curator_app.project.storage.cell_lists import cells_from, cells_row
from curator_app.project.storage.file.tables import AMONG, Tables
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import documents_or_rows, listed_documents, row_texts
from curator_app.project.storage.values import to_json

ROWS_COMPARED = 8

Placed = tuple[MentionState, int]
"""A value, and the offset of one of its cells."""


def save_cells(project: Tables, values: Mapping[str, Value]) -> None:
    """For values that have just been read."""
    rows = (cells_row(id, value) for id, value in values.items())
    project.write("INSERT OR REPLACE INTO cells VALUES (?, ?, ?, ?)", rows)


def cells_of(project: Tables, values: Iterable[str]) -> dict[str, list[Cell]]:
    """The cells that each value decides, in order: all but those that were set apart."""
    return dict(each_with_cells(project, values))


def each_with_cells(project: Tables, values: Iterable[str]) -> Iterator[tuple[str, list[Cell]]]:
    """`cells_of`, one value at a time."""
    listed = to_json(list(values))
    apart = cells_apart(project, f"value {AMONG}", listed)
    query = f"SELECT value, rows, offsets FROM cells WHERE value {AMONG}"
    for id, rows, offsets in project.rows(query, listed):
        cells = cells_from(rows, offsets)
        yield id, [cell for cell in cells if cell not in apart[id]] if id in apart else list(cells)


def cells_apart(project: Tables, condition: str = "1", *parameters: str) -> dict[str, set[Cell]]:
    """By value, the cells that have a mention of their own."""
    apart: dict[str, set[Cell]] = {}
    query = f"SELECT value, row, offset FROM cells_apart WHERE {condition}"
    for value, row, offset in project.rows(query, *parameters):
        apart.setdefault(value, set()).add((row, offset))
    return apart


def shared_cells(project: Tables, value: MentionState) -> str:
    """The cells that a sample of a value's rows have in common, as a row's text."""
    cells = cells_of(project, [value.id])[value.id]
    sampled = (row for row, _ in cells[:: ceil(len(cells) / ROWS_COMPARED) or 1])
    rows = (
        text.split(BETWEEN_CELLS) for text in row_texts(project, value.document, sampled).values()
    )
    columns = (set(column) for column in zip(*rows, strict=True))
    return BETWEEN_CELLS.join(min(texts) for texts in columns if len(texts) == 1)


def values_by_row(project: Tables, states: Iterable[MentionState]) -> dict[str, list[Placed]]:
    """The values among `states`, under the id of each row that has them."""
    values = {state.id: state for state in states if state.is_value}
    by_row: dict[str, list[Placed]] = {}
    for id, cells in cells_of(project, values).items():
        value = values[id]
        for row, offset in cells:
            by_row.setdefault(row_id(value.document, row), []).append((value, offset))
    return by_row


def placed_mentions(
    project: Tables, states: Sequence[MentionState], documents: Iterable[Document] | None = None
) -> Iterator[tuple[Document, list[MentionState]]]:
    """Each paper and row with its part of `states`, where a value is a mention in each cell."""
    by_row = values_by_row(project, states)
    own: dict[str, list[MentionState]] = {}
    for state in states:
        own.setdefault(state.document, []).append(state)
    for document in listed_documents(project) if documents is None else documents:
        cells = [value.in_row(document, at) for value, at in by_row.get(document.id, ())]
        yield document, sorted([*own.get(document.id, ()), *cells], key=attrgetter("spans"))


def cell_mentions(project: Tables, states: Sequence[MentionState]) -> list[MentionState]:
    """Present `states` in reading order, with a mention for each cell in place of a value."""
    if not any(state.is_value for state in states):
        return list(states)
    return [state for _, placed in placed_mentions(project, states) for state in placed]


def mentions_of_row(project: Tables, row: str) -> list[MentionState]:
    """All that a row has or has had."""
    table = place_of(row)[0]
    stored = mentions_of_documents(project, [table, row])
    states = [*stored[table], *stored[row]]
    placed = placed_mentions(project, states, documents_or_rows(project, [row]))
    return [state for _, in_row in placed for state in in_row]


class Holders:
    """Says which papers and rows hold some mentions and values."""

    def __init__(self, project: Tables, states: Iterable[MentionState]) -> None:
        self._cells = cells_of(project, (state.id for state in states if state.is_value))

    def of(self, states: Iterable[MentionState]) -> list[str]:
        """Each document's id once."""
        ids: dict[str, None] = {}
        for state in states:
            rows = (row_id(state.document, row) for row, _ in self._cells.get(state.id, ()))
            ids.update(dict.fromkeys(rows if state.is_value else [state.document]))
        return list(ids)
