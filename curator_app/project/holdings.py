"""What a project holds, for lists and dialogs that must not read its texts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from curator_app.corpus.model import Citation
from curator_app.corpus.sheets.model import ColumnChoice, Table
from curator_app.project.storage import documents, sheets
from curator_app.project.storage.concepts import KnownConcept, known_concepts
from curator_app.project.storage.documents import DocumentState
from curator_app.project.storage.finds import prose_documents
from curator_app.project.storage.sheet_rows import row_texts, sheet_documents
from curator_app.project.storage.store import Store


class Catalogue(NamedTuple):
    """By the documents' ids."""

    citations: dict[str, Citation]
    """Of the present documents."""
    states: dict[str, DocumentState]
    """Of the removed ones too."""


def document_catalogue(project: Store) -> Catalogue:
    """In the order of import, in which a fuller text has the place of the one that it replaced."""
    cited, states = documents.citations(project), documents.document_states(project)
    ids = states if len(cited) == len(states) else map(documents.first_id, states)
    return Catalogue({id: cited[id] for id in ids if id in cited}, states)


def count_finished(project: Store) -> int:
    states = documents.document_states(project).values()
    return sum(state.in_play and state.finished for state in states)


def unfinished_papers(project: Store) -> list[str]:
    """In the order of import. Sheets are left out."""
    return [id for id, finished in prose_documents(project).items() if not finished]


def has_sheets(project: Store) -> bool:
    return bool(sheets.present_sheets(project))


def has_only_sheets(project: Store) -> bool:
    return has_sheets(project) and sheet_documents(project).issuperset(project.document_ids())


def sheet_names(project: Store) -> dict[str, str]:
    """Their files' names, by their ids."""
    return {id: name for id, (name, _) in sheets.present_sheets_by_id(project).items()}


def sheet_tables(project: Store) -> list[Table]:
    """Those of the sheets that have rows."""
    return [table for _, tables in sheets.present_sheets(project) for table in tables]


def first_rows(project: Store, table: str, last: int) -> list[str]:
    """The texts of a table's rows, down to the one with the number `last`."""
    return list(row_texts(project, table, range(last + 1)).values())


def mapped_columns(project: Store) -> list[ColumnChoice]:
    """Every column that has been mapped, as it was last read."""
    return sheets.column_choices(project)


def concepts_in_use(
    project: Store, type: str, ids: Iterable[str] | None
) -> dict[str, KnownConcept]:
    """Those whose labels the project keeps, by id, as `type` understands the ids."""
    return known_concepts(project, ids, type=type)
