"""Importing a sheet's tables: a document for each, and one subject for each distinct value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from curator_app.corpus.sheets.model import Cell, ReadTable, Value, column_at, row_id
from curator_app.errors import InputError
from curator_app.files.text import excerpt
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.project.decisions.differences import AnyEdit
from curator_app.project.decisions.log import new_provenance, record, undone_additions
from curator_app.project.decisions.mention_types import new_type_names
from curator_app.project.exchange.importing.documents import full_path
from curator_app.project.exchange.importing.plan import IdsAre
from curator_app.project.exchange.importing.result import Imported
from curator_app.project.exchange.importing.sheet_ids import SheetIds
from curator_app.project.exchange.importing.succession import Predecessor
from curator_app.project.ontologies.fields import divide_values
from curator_app.project.storage.apart import cell_mention_ids, copy_mentions, set_apart
from curator_app.project.storage.cell_lists import value_id
from curator_app.project.storage.cells import cells_apart, save_cells
from curator_app.project.storage.documents import document_states, document_texts, insert_documents
from curator_app.project.storage.grouping import meaning_alone
from curator_app.project.storage.mention_rows import (
    NewMention,
    insert_mentions,
    mentions_by_id,
    mentions_of_documents,
    save_unlogged,
)
from curator_app.project.storage.mentions import (
    MentionState,
    fields_of,
    standing_of,
    with_standing,
)
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.sheet_rows import (
    row_counts,
    save_blocks,
    stored_rows,
    table_ids,
    with_stored_rows,
)
from curator_app.project.storage.sheets import save_sheets
from curator_app.project.storage.store import Store
from curator_app.project.value_keys import value_key

_PLACE = ("id", "document", "rows", "column_number", "first_row")


def import_tables(
    project: Store,
    tables: Sequence[ReadTable],
    ids_are: IdsAre = "suggested",
    *,
    replacing: Sequence[str] = (),
    undoable: bool = True,
    notices: Notices,
    progress: Progress,
) -> Imported:
    """One undo step. A table that the project has gains only the columns that it lacks.

    The tables of `replacing` go, and what was decided in them holds for the new ones.
    """
    with project.transaction():
        rows, provenance = row_counts(project), new_provenance(project)
        imports = [
            _TableImport(project, table, _predecessor(project, table, replacing), notices)
            for table in tables
        ]
        result = Imported(known_documents=sum(rows.get(table.id, 0) for table in tables))
        result.documents = sum(table.row_count for table in tables) - result.known_documents
        result.mentions = sum(table.cells_added for table in imports)
        result.values = len({key for table in imports for key in table.values_added})
        going = document_states(project, with_stored_rows(project, replacing)).values()
        edits = [edit for table in imports for edit in table.edits]
        edits += ((state, state._replace(present=False)) for state in going)
        summary = (
            f"Replaced a sheet by {tables[0].sheet.name}"
            if replacing
            else f"Imported {result.added}"
        )
        freeze(project, [id for table in imports for id in table.revived], provenance.time, {})
        record(project, provenance, "import", summary, edits, {"as": ids_are}, undoable=undoable)
        ids = SheetIds(project, "suggested" if replacing else ids_are, notices, progress)
        ids.take(tables, result, with_last_step=bool(edits), undoable=undoable)
        divide_values(project, progress)
    return result


def _predecessor(project: Store, read: ReadTable, tables: Sequence[str]) -> Predecessor | None:
    """The table on the worksheet of the same name, or the only one."""
    alike = [id for id in tables if id.endswith(f":{read.table.worksheet}") or not tables[1:]]
    return Predecessor(project, alike[0]) if alike else None


class _TableImport:
    """Writes what the log does not record, and lists the edits for the import's event."""

    def __init__(
        self, project: Store, read: ReadTable, predecessor: Predecessor | None, notices: Notices
    ) -> None:
        self._project, self._read, self._notices = project, read, notices
        self._predecessor, self._type_names = predecessor, new_type_names(project)
        self._is_new = not document_states(project, [read.id])
        if self._is_new:
            insert_documents(project, [replace(read, source=full_path(read.source))])
        elif read.id not in table_ids(project):
            raise InputError(
                read.source,
                "was taken out of the project before this copy was made. Import it into the "
                "project that the copy came from.",
            )
        save_blocks(project, read.id, read.blocks)
        self._read_stored()
        # What a wrong import chose does not come back with its table.
        undone = undone_additions(project, [read.id], "import", "merge")
        staying = [] if undone else [s for s in self._held.values() if s.present and s.rows]
        returning = [state for state in staying if not self._documents[state.document].present]
        added = self._add(self._unmapped(staying))
        self.cells_added = sum(state.rows for state in (*added, *returning))
        self.values_added = self._keys_of([*added, *returning])
        present = {state.id for state in (*staying, *added)}
        heirs = self._inherit(present) if predecessor else {}
        self.revived = [id for id, state in heirs.items() if state.decided]
        """Those that this import decides, because the project had the corrected file before."""
        self.edits: list[AnyEdit] = [
            (state, heirs.get(id, state)._replace(present=id in present))
            for id, state in self._held.items()
            if id in present or undone
        ]
        self.edits += [(d, d._replace(present=True)) for d in self._documents.values()]

    def _read_stored(self) -> None:
        project, table = self._project, self._read.id
        ids = [table, *(row_id(table, row) for row in stored_rows(project, table))]
        self._documents, self._texts = document_states(project, ids), document_texts(project, ids)
        self._held = {s.id: s for its in mentions_of_documents(project, ids).values() for s in its}

    def _keys_of(self, states: Sequence[MentionState]) -> set[tuple[tuple[str, ...], str]]:
        fields: dict[int, set[str]] = {}
        for value in self._read.values:
            fields.setdefault(value.column, set()).add(self._type(value))
        return {value_key(s, sorted(fields.get(s.column_number, ()))) for s in states if s.is_value}

    def _type(self, value: Value) -> str:
        return self._type_names.get(value.type, value.type)

    def _key(self, value: Value) -> tuple[str, str, str]:
        return self._read.table.header[value.column], self._type(value), value.text

    def _unmapped(self, staying: Sequence[MentionState]) -> dict[str, Value]:
        """A column that has values can gain a type, but is not read again in another way."""
        table = self._read.table
        values = {value_id(table.id, value): value for value in self._read.values}
        mapped = {
            s.column_number if s.is_value else column_at(self._texts[s.document], s.start)[0]
            for s in staying
        }
        held = {id for id, state in self._held.items() if state.present and mapped}
        fields = {(state.column_number, state.type) for state in staying if state.is_value}
        read = {(value.column, self._type(value)) for value in values.values()}
        lacking = {
            (value.column, self._type(value)) for id, value in values.items() if id not in held
        }
        kept = {at for at, _ in (fields - read) | (fields & lacking)}
        kept |= mapped - {at for at, _ in fields}
        for column in sorted(kept & {at for at, _ in lacking}):
            self._notices.set_aside(
                f"the column {excerpt(table.header[column])} keeps the type and the values that "
                "it has. To add a type, name the column once for each of its types. To read it "
                "another way, undo its import first.",
                self._read.source,
            )
        taken = [
            pair for pair in zip(table.chosen, table.choices, strict=True) if pair[0] not in kept
        ]
        table = replace(
            table, chosen=tuple(at for at, _ in taken), choices=tuple(c for _, c in taken)
        )
        save_sheets(self._project, [replace(self._read.sheet, tables=(table,))])
        return {
            id: value
            for id, value in values.items()
            if value.column not in mapped or (value.column not in kept and id not in held)
        }

    def _add(self, values: Mapping[str, Value]) -> list[MentionState]:
        """Returns their states, and those of the cells that an earlier import had set apart."""
        project, table, held = self._project, self._read.id, self._held
        apart, earlier = cells_apart(project), self._predecessor.values if self._predecessor else {}
        new, known, copies = [], [], []
        cells: list[tuple[str, Cell]] = []
        for id, value in values.items():
            own = apart[id].intersection(value.cells) if id in apart else set()
            rows, first_row = len(value.cells) - len(own), value.cells[0][0]
            if id in held:
                held[id] = held[id]._replace(rows=rows, first_row=first_row)
                known.append(held[id])
            else:
                meaning = meaning_alone(value.text)
                state = MentionState(
                    id, table, ((0, len(value.text)),), value.text, self._type(value),
                    meaning.key, meaning.text, meaning.doubtful,
                    # In a new table it comes and goes with the table; in another, by the log.
                    present=self._is_new, column_number=value.column,
                    rows=rows, first_row=first_row,
                )  # fmt: skip
                new.append(state)
                if self._is_new and (original := earlier.get(self._key(value))):
                    copies.append((original.id, fields_of(state, _PLACE)))
            cells += ((id, cell) for cell in own)
        save_cells(project, values)
        copy_mentions(project, copies)
        copied = {fields["id"] for _, fields in copies}
        insert_mentions(project, (NewMention(state) for state in new if state.id not in copied))
        save_unlogged(project, known, ("rows", "first_row"))
        held.update((state.id, state) for state in new if not state.present)
        ids = cell_mention_ids(project, {id for id, _ in cells})
        return [*new, *known, *(held[ids[place]] for place in cells if ids.get(place) in held)]

    def _inherit(self, present: set[str]) -> dict[str, MentionState]:
        """Set apart the rows that were so before. Returns the stored states that must change."""
        assert self._predecessor is not None
        project, table, before = self._project, self._read.id, self._predecessor
        values = {self._key(value): value for value in self._read.values}
        rows, originals, lost = before.rows_in(self._read), {}, []
        for row, key, state in before.apart:
            value = values.get(key)
            cells = (cell for cell in value.cells if cell[0] == rows.get(row)) if value else ()
            places = ((value_id(table, value), cell) for cell in cells) if value else ()
            if place := next((place for place in places if place not in originals), None):
                originals[place] = state
            elif state.decided:
                lost.append(state)
        for state in lost:
            self._notices.set_aside(
                f"{excerpt(state.text)} was decided apart in {state.document}, and the corrected "
                "sheet has no such cell in that row.",
                self._read.source,
            )
        leaving: dict[str, list[Cell]] = {}
        for id, cell in originals:
            leaving.setdefault(id, []).append(cell)
        copied = {place: state.id for place, state in originals.items()} if self._is_new else {}
        new = set_apart(project, leaving, copied)
        present.update(new.values())
        self._read_stored()
        if self._is_new:
            return {}
        wanted = {
            value_id(table, values[key]): s for key, s in before.values.items() if key in values
        }
        ids = cell_mention_ids(project, leaving)
        wanted |= {ids[place]: state for place, state in originals.items()}
        return {
            id: with_standing([state], standing_of(wanted[id]))[0]
            for id, state in mentions_by_id(project, wanted).items()
        }
