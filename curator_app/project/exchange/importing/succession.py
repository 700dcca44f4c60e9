"""What the values and rows of a corrected sheet take over from the sheet that it replaces."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from curator_app.corpus.sheets.model import BETWEEN_CELLS, ReadTable, column_at, place_of, row_id
from curator_app.corpus.sheets.row_blocks import unpacked
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.sheet_rows import stored_rows, table_rows
from curator_app.project.storage.store import Store

Key = tuple[str, str, str]
"""A column's name, a type and a text. Columns may have moved."""


class Predecessor:
    """One table of the sheet that is replaced."""

    def __init__(self, project: Store, table: str) -> None:
        self._project, self._table = project, table
        rows = [
            row_id(table, row) for row, present in stored_rows(project, table).items() if present
        ]
        documents = {
            document.id: document for document in stored_documents(project, [table, *rows])
        }
        header = list(documents[table].cells)
        self.values: dict[Key, MentionState] = {}
        self.apart: list[tuple[int, Key, MentionState]] = []
        """The mentions that were set apart, each with its row's number."""
        for id, states in mentions_of_documents(project, documents).items():
            for state in (state for state in states if state.present):
                if state.is_value:
                    self.values[header[state.column_number], state.type, state.text] = state
                else:
                    name = header[column_at(documents[id].text, state.start)[0]]
                    self.apart.append((place_of(id)[1], (name, state.type, state.text), state))

    def rows_in(self, read: ReadTable) -> Mapping[int, int]:
        """The new number of each row that can be told again: by all its cells, or by one."""
        if not self.apart:
            return {}
        old = {
            place_of(row.id)[1]: dict(row.cells) for row in table_rows(self._project, self._table)
        }
        new = {
            row: dict(zip(read.table.header, text.split(BETWEEN_CELLS), strict=True))
            for block in read.blocks
            for row, text in unpacked(block.packed).items()
        }
        shared = [name for name in next(iter(old.values())) if name in read.table.header]
        found: dict[int, int] = {}
        for names in (
            shared,
            *([name] for name in shared if _is_key(old, name) and _is_key(new, name)),
        ):
            for earlier, later in _paired(old, new, names):
                found.setdefault(earlier, later)
        return found


def _is_key(rows: Mapping[int, Mapping[str, str]], name: str) -> bool:
    return len({cells[name] for cells in rows.values()}) == len(rows)


def _paired(
    old: Mapping[int, Mapping[str, str]], new: Mapping[int, Mapping[str, str]], names: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """Rows that are alike in these columns are paired in their order."""
    alike = defaultdict(list)
    for row, cells in new.items():
        alike[tuple(cells[name] for name in names)].append(row)
    seen: Counter[tuple[str, ...]] = Counter()
    for row, cells in old.items():
        key = tuple(cells[name] for name in names)
        if seen[key] < len(alike[key]):
            yield row, alike[key][seen[key]]
        seen[key] += 1
