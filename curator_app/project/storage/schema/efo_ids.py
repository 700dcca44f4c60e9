"""Respelling the ids that the first two formats stored as EFO's files write them.

Otherwise a project would hold one concept as efo:EFO_0000408, and as EFO:0000408 from now on.
"""

from __future__ import annotations

import re
import zlib
from contextlib import suppress

from sqlite_utils import Database

from curator_app.project.storage.values import compressed, digest_of

_OLD = (
    r"(?:efo:(?=EFO)|ORDO:|https?://www\.(?:ebi\.ac\.uk/efo|orpha\.net/ORDO)/)"
    r"(EFO|Orphanet)_(\d+)"
)
_WHOLE_STRING = re.compile(rf'(?:^|(?<=")){_OLD}(?=$|\\*")')
# An edit holds its lists as JSON within JSON. Its plain strings, such as a comment, must stay.
_IN_INNER_LIST = re.compile(rf'(?<=[\[,]\\"){_OLD}(?=\\")')
_COLUMNS = {
    "mentions": ("given", "links", "rejected", "disputes", "audited", "reference"),
    "edits": ("before", "after"),
    "events": ("details",),
    "concepts": ("id", "successors"),
    "ontologies": ("root",),
}


def respell_efo_ids(db: Database) -> None:
    """In the second format's tables, while the log is not guarded."""
    for table, columns in _COLUMNS.items():
        old = _IN_INNER_LIST if table == "edits" else _WHOLE_STRING
        for column in columns:
            query = f"SELECT rowid, {column} FROM {table} WHERE {_may_have_one(column)}"
            db.conn.executemany(
                f"UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?",
                [(old.sub(r"\1:\2", text), row) for row, text in db.execute(query).fetchall()],
            )
    for number, digest, *answer, packed in db.execute("SELECT * FROM rankings").fetchall():
        with suppress(zlib.error, TypeError, ValueError):  # a damaged one is for `check` to name
            proposals = zlib.decompress(packed)
            may_have_one = b"EFO_" in proposals or b"Orphanet_" in proposals
            if may_have_one and digest == digest_of(answer, proposals):
                answer[-1] = _WHOLE_STRING.sub(r"\1:\2", answer[-1])
                proposals = _WHOLE_STRING.sub(r"\1:\2", proposals.decode()).encode()
                db.execute(
                    "UPDATE OR IGNORE rankings SET digest = ?, predicted = ?, proposals = ? "
                    "WHERE number = ?",
                    (digest_of(answer, proposals), answer[-1], compressed(proposals), number),
                )


def _may_have_one(column: str) -> str:
    return (
        f"typeof({column}) = 'text' AND (instr({column}, 'EFO_') OR instr({column}, 'Orphanet_'))"
    )
