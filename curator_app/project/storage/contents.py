"""The commonest reads of a project, as its methods."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from curator_app.corpus.model import Document
from curator_app.corpus.sheets.model import Cell, row_id
from curator_app.errors import CuratorError
from curator_app.project.storage import cells, documents, mention_rows
from curator_app.project.storage.file.tables import Tables
from curator_app.project.storage.mentions import MentionState, reading_place
from curator_app.project.storage.reading_order import mentions_in_reading_order
from curator_app.project.storage.sheet_rows import documents_or_rows


class Contents(Tables):
    """What a project holds now. Removed documents and their mentions are left out."""

    def mentions(self, ids: Iterable[str] | None = None) -> list[MentionState]:
        """Mentions and values: all in reading order, or those of `ids`, present or not."""
        if ids is not None:
            return mention_rows.named_mentions(self, ids)
        return mentions_in_reading_order(self)

    def mention(self, id: str) -> MentionState:
        """One mention, present or not."""
        return self.mentions([id])[0]

    def mentions_in(self, document: str) -> list[MentionState]:
        """In reading order."""
        found = mention_rows.mentions_where(
            self, f"document = ? AND {mention_rows.PRESENT}", document
        )
        return sorted(found, key=reading_place)

    def cells(self, value: str) -> list[Cell]:
        """Those that a value decides, in order."""
        return cells.cells_of(self, [value])[value]

    def in_first_cell(self, state: MentionState) -> MentionState:
        """A value as the mention in the first of its rows. A mention stays as it is."""
        if not state.is_value:
            return state
        row, offset = self.cells(state.id)[0]
        return state.in_row(self.document(row_id(state.document, row)), offset)

    def mention_types(self) -> dict[str, int]:
        """How many mentions each type has."""
        return mention_rows.count_by_type(self)

    def document_ids(self) -> list[str]:
        """In the order of import, which is the reading order. A sheet's table is one."""
        return documents.document_ids(self)

    def document(self, id: str) -> Document:
        """With its citation, sections and cells, but without its mentions."""
        for document in documents_or_rows(self, [id]):
            return document
        raise CuratorError(f"The project has no document {id}.")

    def text(self, document: str) -> str:
        """A document's text, as it was read."""
        return self.document(document).text

    def setting(self, key: str, default: Any = None) -> Any:
        """What `set_setting` kept under `key`."""
        with self.reading() as db, self.decoding("a setting"):
            rows = list(db.query("SELECT value FROM settings WHERE key = ?", [key]))
            return json.loads(rows[0]["value"]) if rows else default

    def set_setting(self, key: str, value: object) -> None:
        """Keep any JSON value. Settings are not decisions: they are neither logged nor undone."""
        if self.setting(key) != value:
            with self.writing() as db:
                db.table("settings").insert({"key": key, "value": json.dumps(value)}, replace=True)
