"""Importing a sheet's tables: a document for each, and one subject for each distinct value."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from curator_app.corpus.sheets.model import ReadTable, Value, column_at, row_id, spans_in
from curator_app.errors import InputError
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.project.decisions.differences import AnyEdit
from curator_app.project.decisions.log import new_provenance, record, undone_additions
from curator_app.project.decisions.mention_types import new_type_names
from curator_app.project.exchange.importing.documents import full_path
from curator_app.project.exchange.importing.result import Imported
from curator_app.project.storage.cell_lists import value_id
from curator_app.project.storage.cells import cells_apart, save_cells
from curator_app.project.storage.documents import document_states, document_texts, insert_documents
from curator_app.project.storage.grouping import meaning_alone
from curator_app.project.storage.mention_rows import (
    NewMention,
    insert_mentions,
    mentions_of_documents,
    save_unlogged,
)
from curator_app.project.storage.mentions import MentionState, mention_id
from curator_app.project.storage.sheet_rows import row_counts, save_blocks, stored_rows, table_ids
from curator_app.project.storage.sheets import save_sheets
from curator_app.project.storage.store import Store


def import_tables(
    project: Store, tables: Sequence[ReadTable], *, undoable: bool, notices: Notices
) -> Imported:
    """One undo step. A table that the project has gains only the columns that it lacks."""
    with project.transaction():
        rows = row_counts(project)
        imports = [_TableImport(project, table, notices) for table in tables]
        result = Imported(known_documents=sum(rows.get(table.id, 0) for table in tables))
        result.documents = sum(table.row_count for table in tables) - result.known_documents
        result.mentions = sum(table.cells_added for table in imports)
        added = f"{counted(result.documents, 'document')} and {counted(result.mentions, 'mention')}"
        record(
            project,
            new_provenance(project),
            "import",
            f"Imported {added}",
            [edit for table in imports for edit in table.edits],
            {"as": "suggested"},
            undoable=undoable,
        )
    return result


class _TableImport:
    """Writes what the log does not record, and lists the edits for the import's event."""

    def __init__(self, project: Store, read: ReadTable, notices: Notices) -> None:
        self._project, self._read, self._notices = project, read, notices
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
        ids = [read.id, *(row_id(read.id, row) for row in stored_rows(project, read.id))]
        documents = document_states(project, ids)
        self._texts = document_texts(project, ids)
        self._held = {s.id: s for its in mentions_of_documents(project, ids).values() for s in its}
        # What a wrong import chose does not come back with its table.
        undone = undone_additions(project, [read.id], "import", "merge")
        staying = [] if undone else [s for s in self._held.values() if s.present and s.rows]
        added = self._add(self._unmapped(staying))
        present = {state.id for state in (*staying, *added)}
        self.edits: list[AnyEdit] = [
            (state, state._replace(present=state.id in present))
            for state in self._held.values()
            if state.id in present or undone
        ]
        self.edits += [(d, d._replace(present=True)) for d in documents.values()]
        returning = (state for state in staying if not documents[state.document].present)
        self.cells_added = sum(state.rows for state in (*added, *returning))

    def _unmapped(self, staying: Sequence[MentionState]) -> dict[str, Value]:
        """A column that has values gets no second set, under another type or split another way."""
        table = self._read.table
        mapped = {
            s.column_number if s.is_value else column_at(self._texts[s.document], s.start)[0]
            for s in staying
        }
        values = {value_id(table.id, value): value for value in self._read.values}
        for column in sorted(
            mapped & {v.column for id, v in values.items() if id not in self._held}
        ):
            self._notices.set_aside(
                f"the column {excerpt(table.header[column])} keeps the type and the values "
                "that it has. To read it another way, undo its import first.",
                self._read.source,
            )
        taken = {
            at: c for at, c in zip(table.chosen, table.choices, strict=True) if at not in mapped
        }
        table = replace(table, chosen=tuple(taken), choices=tuple(taken.values()))
        save_sheets(self._project, [replace(self._read.sheet, tables=(table,))])
        return {id: value for id, value in values.items() if value.column not in mapped}

    def _add(self, values: Mapping[str, Value]) -> list[MentionState]:
        """Returns their states, and those of the cells that an earlier import had set apart."""
        project, table, held = self._project, self._read.id, self._held
        apart, type_names = cells_apart(project), new_type_names(project)
        new, known, cells = [], [], []
        for id, value in values.items():
            own = apart[id].intersection(value.cells) if id in apart else set()
            rows, first_row = len(value.cells) - len(own), value.cells[0][0]
            if id in held:
                held[id] = held[id]._replace(rows=rows, first_row=first_row)
                known.append(held[id])
            else:
                meaning = meaning_alone(value.text)
                new.append(
                    MentionState(
                        id, table, ((0, len(value.text)),), value.text,
                        type_names.get(value.type, value.type),
                        meaning.key, meaning.text, meaning.doubtful,
                        # In a new table it comes and goes with the table; in another, by the log.
                        present=self._is_new, column_number=value.column,
                        rows=rows, first_row=first_row,
                    )
                )  # fmt: skip
            for row, offset in own:
                text = self._texts.get(document := row_id(table, row), "")
                spans = spans_in(text, value.column, offset, value.text)
                cells.append(mention_id(document, spans, value.type))
        save_cells(project, values)
        insert_mentions(project, map(NewMention, new))
        save_unlogged(project, known, ("rows", "first_row"))
        held.update((state.id, state) for state in new if not state.present)
        return [*new, *known, *(held[id] for id in cells if id in held)]
