"""Giving a paper the full text of a file that the user says is that paper."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from curator_app.corpus.literature.same_paper import merged_citation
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
    from curator_app.corpus import read_documents

    notices = notices or Notices()
    present_documents(project, [document])
    read = read_documents([path], notices=notices, progress=progress)
    if len(read) != 1 or read[0].cells or project.document(document).cells:
        raise InputError(path, f"it holds {counted(len(read), 'text')}. Attach one paper's file.")
    citation = merged_citation(project.document(document).citation, read[0].citation)
    paper = replace(read[0], id=document, citation=citation)
    plan = ImportPlan(project, [paper], "suggested", False, notices, progress)
    plan.add(paper, attached=True)
    with project.transaction():
        plan.write(undoable=True)
        note_inputs(project, [path])
    return plan.result
