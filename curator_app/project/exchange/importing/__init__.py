"""Bringing documents into a project: all is read and checked before one short transaction."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from curator_app.collector import collector_paused
from curator_app.corpus.model import Document
from curator_app.corpus.sheets.model import ReadTable
from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.progress import Progress, silent, tracked
from curator_app.project.exchange.importing.plan import IdsAre, ImportPlan
from curator_app.project.exchange.importing.result import Imported
from curator_app.project.exchange.importing.sheets import import_tables
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.store import Store

__all__ = ["IdsAre", "Imported", "import_documents", "import_paths"]


@collector_paused()
def import_paths(
    project: Store,
    paths: Sequence[Path],
    ids_are: IdsAre = "suggested",
    *,
    keep_both: bool = False,
    undoable: bool = True,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Imported:
    """Read files, folders or archives, and go on as `import_documents` does."""
    from curator_app.corpus import read_documents

    documents = read_documents(paths, notices=notices, progress=progress)
    return import_documents(
        project,
        documents,
        ids_are,
        inputs=paths,
        keep_both=keep_both,
        undoable=undoable,
        notices=notices,
        progress=progress,
    )


@collector_paused()
def import_documents(
    project: Store,
    documents: Sequence[Document],
    ids_are: IdsAre = "suggested",
    *,
    inputs: Sequence[Path] = (),
    keep_both: bool = False,
    undoable: bool = True,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Imported:
    """Add what the project lacks. Export will not overwrite `inputs` unasked.

    A paper that it has, by PMID or DOI, stays one document, and takes a fuller text with the work
    on it. Any other text under an id in use is set aside. With `keep_both`, each is
    added as a new document.

    The import is an undo step, unless it is the one that makes a project and is not `undoable`.
    Its validations are a further step.
    """
    if ids_are not in get_args(IdsAre):
        raise CuratorError(f"Ids can be imported as {', '.join(get_args(IdsAre))}; not {ids_are}.")
    if tables := [document for document in documents if isinstance(document, ReadTable)]:
        with project.transaction():
            note_inputs(project, inputs)
            return import_tables(
                project,
                tables,
                ids_are,
                undoable=undoable,
                notices=notices or Notices(),
                progress=progress,
            )
    plan = ImportPlan(project, documents, ids_are, keep_both, notices or Notices(), progress)
    for document in tracked(documents, "Checking documents", progress):
        plan.add(document)
    plan.resolver.report_unknown()
    with project.transaction():
        plan.write(undoable)
        note_inputs(project, inputs)
    return plan.result
