"""A sheet's rows, and the documents that show them.

A project stores one document for each table. A row's document is derived from the table's blocks,
unless something was said about that row alone: then it is stored too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from curator_app.corpus.model import Citation, Document
from curator_app.corpus.sheets.model import RowCells, place_of, row_id
from curator_app.corpus.sheets.row_blocks import RowBlock, unpacked
from curator_app.project.storage.documents import document_ids, document_states, stored_documents
from curator_app.project.storage.file.tables import Tables


def save_blocks(project: Tables, table: str, blocks: Iterable[RowBlock]) -> None:
    """A table keeps the rows of its first reading, to which its values point."""
    if table not in table_ids(project):
        project.write("INSERT INTO sheet_rows VALUES (?, ?, ?, ?)", ((table, *b) for b in blocks))


def blocks_of(project: Tables, table: str) -> list[RowBlock]:
    """In order."""
    query = "SELECT first_row, rows, packed FROM sheet_rows WHERE sheet_table = ? ORDER BY 1"
    return list(map(RowBlock._make, project.rows(query, table)))


def table_ids(project: Tables) -> set[str]:
    """The documents that stand for a sheet's tables, present or not."""
    return {id for (id,) in project.rows("SELECT DISTINCT sheet_table FROM sheet_rows")}


def sheet_documents(project: Tables) -> set[str]:
    """The present documents that are no papers: tables, and the rows that are stored."""
    rows = project.rows("SELECT id FROM documents WHERE present = 1 AND header NOT NULL")
    return {id for (id,) in rows}


def stored_rows(project: Tables, table: str) -> dict[int, bool]:
    """By number, whether each of a table's stored rows is present."""
    found = project.rows(
        "SELECT id, present FROM documents WHERE id > ?1 || ':' AND id < ?1 || ';'", table
    )
    places = ((place_of(id), present) for id, present in found)
    return {row: bool(present) for (owner, row), present in places if owner == table}


def row_counts(project: Tables) -> dict[str, int]:
    """How many rows each table has now, for those that have any."""
    totals = dict(project.rows("SELECT sheet_table, sum(rows) FROM sheet_rows GROUP BY 1"))
    counts = {}
    for table, state in document_states(project, totals).items():
        stored = stored_rows(project, table)
        counts[table] = state.present * (totals[table] - len(stored)) + sum(stored.values())
    return {table: count for table, count in counts.items() if count}


def count_documents(project: Tables, among: Iterable[str] | None = None) -> int:
    """The papers and the sheets' rows: all, or those of these present documents."""
    ids, rows = set(document_ids(project) if among is None else among), row_counts(project)
    in_tables = (1 for id in ids if id in rows or place_of(id)[0] in rows)
    tables = rows.keys() if among is None else rows.keys() & ids
    return len(ids) - sum(in_tables) + sum(rows[table] for table in tables)


def row_texts(project: Tables, table: str, rows: Iterable[int]) -> dict[int, str]:
    """Of those of `rows` that the table has."""
    found: dict[int, str] = {}
    block: dict[int, str] = {}
    for row in sorted(rows):
        if row not in block:
            query = (
                "SELECT packed FROM sheet_rows WHERE sheet_table = ? AND first_row <= ? "
                "ORDER BY first_row DESC LIMIT 1"
            )
            for (packed,) in project.rows(query, table, row):
                block = _unpacked(project, packed)
        if row in block:
            found[row] = block[row]
    return found


def documents_or_rows(project: Tables, ids: Iterable[str]) -> list[Document]:
    """Those of `ids` that are stored or are a table's rows, in that order."""
    wanted = list(ids)
    found = {document.id: document for document in stored_documents(project, wanted)}
    rows: dict[str, list[int]] = {}
    for table, row in map(place_of, set(wanted) - found.keys()):
        rows.setdefault(table, []).append(row)
    for owner in stored_documents(project, rows.keys() & table_ids(project)) if rows else ():
        texts = row_texts(project, owner.id, rows[owner.id])
        found.update((row.id, row) for row in _rows_of(owner, texts.items()))
    return [found[id] for id in wanted if id in found]


def listed_documents(project: Tables) -> Iterator[Document]:
    """The present documents as the user knows them: a table's rows stand in its place."""
    tables, states = table_ids(project), document_states(project)
    present = {document.id: document for document in stored_documents(project)}
    for id in states:
        if id in tables:
            for row in table_rows(project, id):
                if states.get(row.id, states[id]).present:
                    yield present.get(row.id, row)
        elif id in present and place_of(id)[0] not in tables:
            yield present[id]


def table_rows(project: Tables, table: str) -> Iterator[Document]:
    """All that were read, present or not."""
    (document,) = stored_documents(project, [table])
    for block in blocks_of(project, table):
        yield from _rows_of(document, _unpacked(project, block.packed).items())


def with_stored_rows(project: Tables, documents: Sequence[str]) -> list[str]:
    """The documents, and the present stored rows of the tables among them."""
    tables = table_ids(project).intersection(documents)
    rows = (
        row_id(table, row)
        for table in tables
        for row, present in stored_rows(project, table).items()
        if present
    )
    return list(dict.fromkeys((*documents, *rows)))


def _rows_of(table: Document, texts: Iterable[tuple[int, str]]) -> Iterator[Document]:
    header, uncited = tuple(table.cells), Citation()
    for row, text in texts:
        cells = RowCells(header, text)
        yield replace(table, id=row_id(table.id, row), text=text, citation=uncited, cells=cells)


def _unpacked(project: Tables, packed: bytes) -> dict[int, str]:
    with project.decoding("a sheet's row"):
        return unpacked(packed)
