"""Giving a paper the full text of a file that the user says is that paper."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from curator_app.corpus.literature.same_paper import merged_citation
from curator_app.corpus.model import Document
from curator_app.errors import InputError
from curator_app.files.text import counted
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.decisions.documents import present_documents
from curator_app.project.exchange.importing.plan import ImportPlan
from curator_app.project.exchange.importing.result import Imported
from curator_app.project.storage.settings import note_inputs
from curator_app.project.storage.store import Store


def attach_file(
    project: Store,
    document: str,
    path: Path,
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Imported:
    """Its text takes the place of the document's, whatever ids and title the file has."""
    notices = notices or Notices()
    present_documents(project, [document])
    read = read_attachment(path, notices=notices, progress=progress)
    return attach_text(project, document, read, path, notices=notices, progress=progress)


def read_attachment(path: Path, *, notices: Notices, progress: Progress) -> Document:
    """The one paper that a file holds."""
    from curator_app.corpus import read_documents

    read = read_documents([path], notices=notices, progress=progress)
    if len(read) != 1 or read[0].cells:
        raise InputError(path, f"it holds {counted(len(read), 'text')}. Attach one paper's file.")
    return read[0]


def attach_text(
    project: Store,
    document: str,
    read: Document,
    path: Path,
    *,
    notices: Notices,
    progress: Progress,
) -> Imported:
    """`attach_file` for a file that has been read."""
    if project.document(document).cells:
        raise InputError(path, "it cannot take the place of a sheet's row. Attach it to a paper.")
    citation = merged_citation(project.document(document).citation, read.citation)
    paper = replace(read, id=document, citation=citation)
    plan = ImportPlan(project, [paper], "suggested", False, notices, progress)
    plan.add(paper, attached=True)
    with project.transaction():
        plan.write(undoable=True)
        note_inputs(project, [path])
    return plan.result
