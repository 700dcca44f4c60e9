"""Taking out of a colleague's copy what the project holds but does not show."""

from __future__ import annotations

import re

from curator_app.corpus.sheets.excerpts import excerpt_of
from curator_app.corpus.sheets.model import BETWEEN_CELLS
from curator_app.corpus.sheets.row_blocks import row_blocks, unpacked
from curator_app.project.storage.sheet_rows import (
    blocks_of,
    row_counts,
    save_blocks,
    stored_rows,
    table_ids,
)
from curator_app.project.storage.sheets import save_sheets, stored_sheets
from curator_app.project.storage.store import Store

_ABSENT = "SELECT id FROM documents WHERE NOT present"


def withhold_unshown(copy: Store) -> None:
    """For a draft: removed documents, undone imports, and the parts of files that were not read."""
    with copy.transaction():
        _cut_sheets(copy)
        _blank_absent_documents(copy)


def wipe_free_space(copy: Store) -> None:
    """SQLite leaves what was deleted in the file's unused pages."""
    with copy.reading() as db:
        db.vacuum()


def _cut_sheets(copy: Store) -> None:
    kept: dict[str, dict[int, list[str]]] = {}
    tables, present = row_counts(copy), set(copy.document_ids())
    for table in table_ids(copy):
        stored, blocks, rows = stored_rows(copy, table), blocks_of(copy, table), {}
        for block in blocks if table in tables else ():
            for row, text in unpacked(block.packed).items():
                if stored.get(row, table in present):
                    kept.setdefault(table, {})[row] = text.split(BETWEEN_CELLS)
                rows[row] = text if row in kept.get(table, ()) else _blank(text)
        copy.write("DELETE FROM sheet_rows WHERE sheet_table = ?", [(table,)])
        save_blocks(copy, table, row_blocks(rows.items()))
    shown = (sheet for sheet in stored_sheets(copy) if any(t.id in kept for t in sheet.tables))
    excerpts = [excerpt_of(sheet, kept) for sheet in shown]
    with copy.writing() as db:
        db.table("sheets").delete_where()
    save_sheets(copy, excerpts)


def _blank_absent_documents(copy: Store) -> None:
    """The log refers to their rows, so those stay, with spaces for the words."""
    with copy.writing() as db:
        db.conn.create_function("blank", 1, _blank)
        db.execute(
            "UPDATE documents SET text = blank(text), title = '', journal = '', pmid = '', "
            "pmcid = '', doi = '', source = '', header = NULL, extras = '{}' WHERE NOT present"
        )
        db.execute(
            "UPDATE mentions SET text = blank(text), meaning = '', meaning_text = '', "
            "words = NULL, leftover = '', "
            f"extras = '{{}}' WHERE NOT rows OR document IN ({_ABSENT})"
        )
        db.table("latest_rankings").delete_where(
            f"mention IN (SELECT number FROM mentions WHERE document IN ({_ABSENT}))"
        )
        db.table("candidates").delete_where(
            "document IN (SELECT number FROM documents WHERE NOT present)"
        )
        db.table("headers").delete_where(
            "number NOT IN (SELECT header FROM documents WHERE header NOT NULL)"
        )


def _blank(text: str) -> str:
    return re.sub(r"[^\t]", " ", text)
