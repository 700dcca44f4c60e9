"""The commonest reads of a project, as its methods."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any

from curator_app.collector import collector_paused
from curator_app.errors import CuratorError
from curator_app.project.storage.database import damaged, small_cache
from curator_app.project.storage.mentions import PACKED, MentionState, states_from, to_json
from curator_app.project.storage.tables import AMONG, Tables


class Contents(Tables):
    def mentions(self, ids: Iterable[str] | None = None) -> list[MentionState]:
        """Every mention in reading order; or those of `ids`, in that order, present or not."""
        if ids is None:
            with collector_paused(), self._turn, small_cache(self._db):
                return self._in_reading_order(self.mentions_where("present"))
        wanted = list(dict.fromkeys(ids))
        found = {state.id: state for state in self.mentions_where(f"id {AMONG}", to_json(wanted))}
        if unknown := [id for id in wanted if id not in found]:
            raise CuratorError(f"The project has no mention {unknown[0]}.")
        return [found[id] for id in wanted]

    def mention(self, id: str) -> MentionState:
        return self.mentions([id])[0]

    def mentions_in(self, document: str) -> list[MentionState]:
        states = self.mentions_where("document = ? AND present", document)
        return sorted(states, key=lambda state: state.spans)

    def mentions_where(self, condition: str, *parameters: object) -> list[MentionState]:
        sql = f"SELECT {PACKED} FROM mentions WHERE {condition} ORDER BY number"
        try:
            return states_from(self.rows(sql, *parameters))
        except (ValueError, TypeError) as error:
            raise damaged(self.path, "a mention cannot be read") from error

    def _in_reading_order(self, states: list[MentionState]) -> list[MentionState]:
        by_document: dict[str, list[MentionState]] = {id: [] for id in self.document_ids()}
        for state in states:
            by_document[state.document].append(state)
        by_spans = partial(sorted, key=attrgetter("spans"))
        return list(chain.from_iterable(map(by_spans, by_document.values())))

    def mention_types(self) -> dict[str, int]:
        return dict(self.rows("SELECT type, count(*) FROM mentions WHERE present GROUP BY type"))

    def document_ids(self) -> list[str]:
        """In the order of import, which is the reading order."""
        return [id for (id,) in self.rows("SELECT id FROM documents ORDER BY number")]

    def text(self, document: str) -> str:
        for (text,) in self.rows("SELECT text FROM documents WHERE id = ?", document):
            return str(text)
        raise CuratorError(f"The project has no document {document}.")

    def setting(self, key: str, default: Any = None) -> Any:
        rows = self.rows("SELECT value FROM settings WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def set_setting(self, key: str, value: object) -> None:
        """Keep any JSON value. Settings are not decisions: they are neither logged nor undone."""
        if self.setting(key) != value:
            self.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", [(key, json.dumps(value))])
