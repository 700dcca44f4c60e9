"""Reading all of a project's mentions, which is most of the time that opening it takes.

A group's rows lie side by side and mostly differ only in their place. So the query leaves out
whatever a row repeats of the one before, and gives each column as one JSON list.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from curator_app.collector import collector_paused
from curator_app.project.storage.documents import DOCUMENTS_IN_ORDER
from curator_app.project.storage.file.database import small_cache
from curator_app.project.storage.file.tables import Tables
from curator_app.project.storage.mention_rows import PRESENT
from curator_app.project.storage.mentions import (
    STANDING_FIELDS,
    WORDING_FIELDS,
    MentionState,
    list_decoder,
    reading_place,
    spans_from,
)


def _unless_repeated(names: Sequence[str]) -> str:
    this, last = (", ".join(f"{row}.{name}" for name in names) for row in ("this", "last"))
    return f"CASE WHEN ({this}) IS NOT ({last}) THEN '' || json_array({this}) END"


_COLUMNS = f"""
SELECT
    (SELECT json_group_array(id) FROM ({DOCUMENTS_IN_ORDER})),
    json_group_array(this.id), json_group_array(this.document), json_group_array(this.spans),
    json_group_array({_unless_repeated(WORDING_FIELDS)}),
    json_group_array({_unless_repeated(STANDING_FIELDS)})
FROM (SELECT * FROM mentions NOT INDEXED WHERE {PRESENT}) AS this
LEFT JOIN (SELECT * FROM mentions WHERE {PRESENT}) AS last ON last.number = this.number - 1
"""
"""`NOT INDEXED` keeps the rows in the order of their numbers."""


@collector_paused()
def mentions_in_reading_order(project: Tables) -> list[MentionState]:
    """Those that the project has now."""
    with project.reading() as db, small_cache(db):
        ((documents, *columns),) = project.rows(_COLUMNS)
        # SQLite's JSON would round these.
        scores = dict(project.rows("SELECT id, score FROM mentions WHERE score NOT NULL"))
    wording_from, standing_from = list_decoder(WORDING_FIELDS), list_decoder(STANDING_FIELDS)
    by_document: dict[str, list[MentionState]] = {id: [] for id in json.loads(documents)}
    wording = standing = tuple[Any, ...]()
    with project.decoding("a mention"):
        for id, document, spans, worded, stands in zip(*map(json.loads, columns), strict=True):
            wording = wording_from(worded) if worded else wording
            standing = standing_from(stands) if stands else standing
            fields = (id, document, spans_from(spans), *wording, scores.get(id), *standing)
            by_document[document].append(MentionState._make(fields))
    return [state for states in by_document.values() for state in sorted(states, key=reading_place)]
