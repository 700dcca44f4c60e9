"""The commonest reads of a project, as its methods."""

from __future__ import annotations

import json
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.project.storage import documents, mention_rows
from curator_app.project.storage.file.tables import Tables
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.reading_order import mentions_in_reading_order


class Contents(Tables):
    """What a project holds now. Removed documents and their mentions are left out."""

    def mentions(self, ids: Iterable[str] | None = None) -> list[MentionState]:
        """Every mention in reading order; or those of `ids`, in that order, present or not."""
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
        return sorted(found, key=attrgetter("spans"))

    def mention_types(self) -> dict[str, int]:
        """How many mentions each type has."""
        return mention_rows.count_by_type(self)

    def document_ids(self) -> list[str]:
        """In the order of import, which is the reading order."""
        return documents.document_ids(self)

    def document(self, id: str) -> Document:
        """With its citation, sections and cells, but without its mentions."""
        for document in documents.stored_documents(self, [id]):
            return document
        raise CuratorError(f"The project has no document {id}.")

    def text(self, document: str) -> str:
        """A document's text, as it was read."""
        return documents.document_text(self, document)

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
