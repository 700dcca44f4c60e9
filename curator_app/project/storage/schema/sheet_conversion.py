"""Turning the second format's sheets, which had a document a row and a mention a cell, into values.

The cells of a text that share their whole history become one value, which takes that history. Any
other cell stays the mention that it was, in its row's document. So every step still undoes.
"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlite_utils import Database

from curator_app.collector import collector_paused
from curator_app.corpus.sheets.model import BETWEEN_CELLS, Cell, Table, Value, column_at, place_of
from curator_app.corpus.sheets.row_blocks import row_blocks
from curator_app.project.storage.cell_lists import cells_row, value_id
from curator_app.project.storage.mentions import (
    STANDING_FIELDS,
    MentionState,
    encoded,
    mention_id,
    spans_from,
)
from curator_app.project.storage.values import to_json

TABLES = """
ALTER TABLE mentions ADD rows INTEGER NOT NULL DEFAULT 1;

ALTER TABLE mentions ADD column_number INTEGER NOT NULL DEFAULT 0;

ALTER TABLE mentions ADD first_row INTEGER NOT NULL DEFAULT 0;

ALTER TABLE mentions ADD words TEXT;

ALTER TABLE mentions ADD leftover TEXT NOT NULL DEFAULT '';

CREATE TABLE sheet_rows (
    sheet_table TEXT NOT NULL, first_row INTEGER NOT NULL, rows INTEGER NOT NULL,
    packed BLOB NOT NULL, PRIMARY KEY (sheet_table, first_row)
);

CREATE TABLE cells (
    value TEXT PRIMARY KEY, first_type TEXT NOT NULL, rows BLOB NOT NULL, offsets BLOB NOT NULL
);

CREATE TABLE cells_apart (
    value TEXT NOT NULL, row INTEGER NOT NULL, offset INTEGER NOT NULL,
    PRIMARY KEY (value, row, offset)
) WITHOUT ROWID
"""

_WHERE_CELLS_ARE = (
    "changes WHERE kind = 'mention' AND subject",
    "frozen_rankings WHERE mention",
    "latest_rankings WHERE mention",
    "mentions WHERE number",
)
_STATE = ", ".join(("type", "given", "present", *STANDING_FIELDS, "reference", "extras"))

History = tuple[tuple[int, str, str], ...]
"""Each event's number, with the fields before and after it."""


_RowFate = tuple[int, int, History]
"""Whether a row is present and finished, and its history but for whose share it was."""


class _Row(NamedTuple):
    row: int
    number: int
    id: str
    text: str
    fate: _RowFate


class _OldCell(NamedTuple):
    cell: Cell
    number: int
    id: str
    fate: int | None
    """Equal for cells that one value can stand for. None for one that must stay apart."""


@collector_paused()
def convert_sheets(db: Database) -> None:
    """Once `TABLES` are added, and while the log can be rewritten."""
    tables = {
        table.id: (table, name)
        for name, listed in db.execute("SELECT name, tables FROM sheets").fetchall()
        for table in map(Table.from_json, json.loads(listed))
    }
    if not tables:
        return
    db.execute("PRAGMA defer_foreign_keys = ON")
    converter = _Converter(db)
    for table, name in tables.values():
        converter.convert(table, name)
    converter.rename_shared_values()


class _Converter:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._edits = {n: sides for n, *sides in db.execute("SELECT * FROM edits")}
        self._merged = {n for (n,) in db.execute("SELECT number FROM events WHERE merged")}
        self._of_documents = self._histories("document")
        self._of_mentions = self._histories("mention")
        self._details = {
            n: json.loads(d) for n, d in db.execute("SELECT number, details FROM events")
        }
        details = self._details.values()
        self._audited = {id for event in details for id in event.get("sample", ())}
        self._renamed = {type for event in details for type in event.get("renamed", ())}
        self._value_of: dict[str, str] = {}
        self._unassigned = cache(_without_shares)
        self._first_fields = cache(self._before_all)

    def convert(self, table: Table, file: str) -> None:
        db, rows = self._db, self._rows(table.id)
        if not rows:
            return
        blocks = row_blocks((row.row, row.text) for row in rows)
        self._write("INSERT INTO sheet_rows VALUES (?, ?, ?, ?)", [(table.id, *b) for b in blocks])
        fates = Counter(row.fate for row in rows)
        usual = max(fates, key=lambda fate: (fate[0], fates[fate]))
        values = self._values(table, {row.id: row for row in rows}, usual)
        # The table takes its first row's number, and so its place among the documents.
        first, ((moved,),) = rows[0].number, db.execute("SELECT max(number) + 1 FROM documents")
        db.execute("UPDATE documents SET number = ? WHERE number = ?", (moved, first))
        db.execute(
            "UPDATE changes SET subject = ? WHERE kind = 'document' AND subject = ?", (moved, first)
        )
        self._add_table(table, file, rows, usual, moved)
        for key, cells in values.items():
            self._add_value(table.id, Value(*key, sorted(old.cell for old in cells)), cells)
        unused = "NOT EXISTS (SELECT 1 FROM mentions WHERE document = documents.id)"
        numbers = [(moved if r.number == first else r.number,) for r in rows if r.fate == usual]
        self._write(
            "DELETE FROM changes WHERE kind = 'document' AND subject = "
            f"(SELECT number FROM documents WHERE number = ? AND {unused})",
            numbers,
        )
        self._write(f"DELETE FROM documents WHERE number = ? AND {unused}", numbers)

    def rename_shared_values(self) -> None:
        """A split names each value that it shares out by one of its cells."""
        for number, details in self._details.items():
            if shared := details.get("values"):
                values = {self._value_of.get(id, id): names for id, names in shared.items()}
                renamed = to_json(details | {"values": values})
                self._db.execute(
                    "UPDATE events SET details = ? WHERE number = ?", (renamed, number)
                )

    def _histories(self, kind: str) -> Mapping[int, History]:
        histories: dict[int, History] = defaultdict(tuple)
        extended = cache(lambda history, event, edit: (*history, (event, *self._edits[edit])))
        query = "SELECT subject, event, edit FROM changes WHERE kind = ? ORDER BY event"
        for subject, event, edit in self._db.execute(query, [kind]):
            histories[subject] = extended(histories[subject], event, edit)
        return histories

    def _rows(self, table: str) -> list[_Row]:
        found = self._db.execute(
            "SELECT number, id, text, present, finished FROM documents "
            "WHERE id > ?1 || ':' AND id < ?1 || ';' AND header NOT NULL",
            [table],
        )
        return sorted(
            _Row(
                place[1],
                number,
                id,
                text,
                (present, finished, self._unassigned(self._of_documents[number])),
            )
            for number, id, text, present, finished in found
            if (place := place_of(id))[0] == table
        )

    def _values(
        self, table: Table, rows: Mapping[str, _Row], usual: _RowFate
    ) -> dict[tuple[int, str, str], list[_OldCell]]:
        """By the column, type and text with which each cell was imported."""
        values: dict[tuple[int, str, str], list[_OldCell]] = defaultdict(list)
        fates: dict[Hashable, int] = {}
        known_types = (*(choice.type for choice in table.choices), *self._renamed)
        for number, id, document, spans, text, type, *fate in self._db.execute(
            f"SELECT number, id, document, spans, text, type, json_array({_STATE}), frozen, "
            "method, ranking FROM mentions LEFT JOIN frozen_rankings ON mention = number "
            "WHERE document > ?1 || ':' AND document < ?1 || ';' AND origin = 'file'",
            [table.id],
        ):
            if (row := rows.get(document)) is None:
                continue
            history = self._of_mentions.get(number, ())
            first = self._first_fields(history)
            place = spans_from(first.get("spans", spans))
            types = (first.get("type", type), *known_types)
            if first_type := next((t for t in types if mention_id(document, place, t) == id), None):
                column, offset = column_at(row.text, place[0][0])
                apart = row.fate != usual or "spans" in first or id in self._audited
                alike = None if apart else fates.setdefault((*fate, history), len(fates))
                old = _OldCell((row.row, offset), number, id, alike)
                values[column, first_type, first.get("text", text)].append(old)
        return values

    def _before_all(self, history: History) -> dict[str, Any]:
        """The first value of each field that has changed here."""
        own = (before for event, before, _ in reversed(history) if event not in self._merged)
        return {name: value for before in own for name, value in json.loads(before).items()}

    def _add_table(
        self, table: Table, file: str, rows: Sequence[_Row], usual: _RowFate, example: int
    ) -> None:
        """It is the share of everyone who has one of its rows."""
        present, finished, history = usual
        sides = {event: [json.loads(before), json.loads(after)] for event, before, after in history}
        assigned = "[]"
        for event, names in self._shares(rows):
            if names != assigned:
                before, after = sides.setdefault(event, [{}, {}])
                before["assigned"], after["assigned"], assigned = assigned, names, names
        self._db.execute(
            "INSERT INTO documents (number, id, present, finished, assigned, title, text, source, "
            "header, extras) SELECT ?, ?, ?, ?, ?, ?, ?, source, header, '{}' FROM documents "
            "WHERE number = ?",
            (
                *(rows[0].number, table.id, present, finished, assigned),
                *(table.title(file), BETWEEN_CELLS.join(table.header), example),
            ),
        )
        for event, fields in sides.items():
            edit = self._db.execute(
                "INSERT INTO edits VALUES (NULL, ?, ?)", [*map(to_json, fields)]
            )
            change = (event, rows[0].number, edit.lastrowid, event not in self._merged)
            self._db.execute("INSERT INTO changes VALUES (?, 'document', ?, ?, ?)", change)

    def _shares(self, rows: Sequence[_Row]) -> Iterator[tuple[int, str]]:
        """After each event of this copy that changed the rows, all who have one of them."""
        histories = {self._of_documents[row.number] for row in rows}
        changes = defaultdict(list)
        for history in histories:
            for event, _, after in history:
                if event not in self._merged and (names := json.loads(after).get("assigned")):
                    changes[event].append((history, json.loads(names)))
        held: dict[History, list[str]] = {}
        for event in sorted(changes):
            held.update(changes[event])
            yield event, to_json(sorted({name for names in held.values() for name in names}))

    def _add_value(self, table: str, value: Value, cells: Sequence[_OldCell]) -> None:
        id, fates = value_id(table, value), Counter(old.fate for old in cells)
        usual = max((fate for fate in fates if fate is not None), key=fates.__getitem__, default=-1)
        alike = [old for old in cells if old.fate == usual]
        self._db.execute("INSERT INTO cells VALUES (?, ?, ?, ?)", cells_row(id, value))
        apart = [(id, *old.cell) for old in cells if old.fate != usual]
        self._write("INSERT INTO cells_apart VALUES (?, ?, ?)", apart)
        self._value_of.update((old.id, id) for old in alike)
        fields = encoded({"id": id, "document": table, "spans": ((0, len(value.text)),)})
        fields |= {
            "rows": len(alike),
            "column_number": value.column,
            "first_row": value.cells[0][0],
        }
        if not alike:  # with no cell of its own it is never shown, but another copy may have some
            unsaid = MentionState("", "", (), value.text, value.type, "", value.text, False)
            self._db.table("mentions").insert(encoded(unsaid._asdict()) | fields | {"extras": "{}"})
            return
        assignments = ", ".join(f"{name} = :{name}" for name in fields)
        kept, *others = (old.number for old in alike)
        self._db.execute(f"UPDATE mentions SET {assignments} WHERE number = {kept}", fields)
        for cells_in in _WHERE_CELLS_ARE if others else ():
            among = "IN (SELECT value FROM json_each(?))"
            self._db.execute(f"DELETE FROM {cells_in} {among}", [to_json(others)])

    def _write(self, statement: str, rows: Sequence[Sequence[object]]) -> None:
        self._db.conn.executemany(statement, rows)


def _without_shares(history: History) -> History:
    def without(side: str) -> str:
        return to_json({name: v for name, v in json.loads(side).items() if name != "assigned"})

    steps = ((event, without(before), without(after)) for event, before, after in history)
    return tuple(step for step in steps if step[2] != "{}")
