"""Reading the documents and projects that are linked or learned from, without importing them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from curator_app.corpus import Document, read_documents
from curator_app.corpus.formats.sssom import with_type
from curator_app.corpus.sheets.headers import position_of
from curator_app.corpus.sheets.model import ColumnChoice, with_rows
from curator_app.linking.examples import resolve_concepts, select_types
from curator_app.notices import Notices
from curator_app.ontology import Ontology
from curator_app.progress import Progress
from curator_app.project.proposals.examples import read_labelled


def read_inputs(
    paths: Sequence[Path] | None,
    types: Sequence[str] | None,
    ontology: Ontology | None,
    progress: Progress,
    notices: Notices,
    columns: Sequence[ColumnChoice] = (),
) -> list[Document]:
    """The documents under `paths`, with mentions of `types` alone and ids made primary."""
    if not paths:
        return []
    if columns:
        documents = with_rows(
            read_documents(paths, columns=columns, notices=notices, progress=progress)
        )
    else:
        documents = read_labelled(paths, notices=notices, progress=progress)
    if types:
        documents = select_types([with_type(document, types[0]) for document in documents], types)
    return documents if ontology is None else resolve_concepts(documents, ontology)


def field_types(rows: Sequence[Document], columns: Sequence[ColumnChoice]) -> list[str]:
    """All the types, in the order in which they were chosen, if any column has several."""
    names = [column.name for column in columns]
    if not rows or len({position_of(name, names) for name in names}) == len(names):
        return []
    present = {mention.type.casefold(): mention.type for row in rows for mention in row.mentions}
    chosen = ((column.type or column.name).strip() for column in columns)
    return list(dict.fromkeys((*(present.get(t.casefold(), t) for t in chosen), *present.values())))
