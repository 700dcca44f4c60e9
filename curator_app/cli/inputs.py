"""Reading the documents that a command is given without a project."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from curator_app.corpus import Document, read_documents
from curator_app.linking.examples import resolve_concepts, select_types
from curator_app.notices import Notices
from curator_app.ontology import Ontology
from curator_app.progress import Progress


def read_inputs(
    paths: Sequence[Path] | None,
    types: Sequence[str] | None,
    ontology: Ontology | None,
    progress: Progress,
    notices: Notices,
) -> list[Document]:
    """The documents under `paths`, with mentions of `types` alone and ids made primary."""
    if not paths:
        return []
    documents = select_types(read_documents(paths, notices=notices, progress=progress), types)
    return documents if ontology is None else resolve_concepts(documents, ontology)
