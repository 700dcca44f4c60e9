"""`curator documents`, `curator finish` and `curator remove`: a project's papers."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Annotated

import typer

from curator_app.cli import options

if TYPE_CHECKING:
    from curator_app.corpus.model import Document
    from curator_app.project.storage.documents import DocumentEntry

Names = Annotated[
    list[str], typer.Argument(metavar="DOCUMENT...", help="Ids, or PMIDs, PMCIDs or DOIs.")
]


def register(app: typer.Typer) -> None:
    app.command()(documents)
    app.command()(finish)
    app.command()(remove)


def documents(path: options.ProjectPath, as_json: options.AsJson = False) -> None:
    """List each document's id, year, progress and title, in the order of import."""
    from curator_app.project import Store
    from curator_app.project.storage.documents import document_entries, stored_documents

    with Store.read(path) as project:
        entries = document_entries(project)
        whole = stored_documents(project) if as_json else []
    for line in map(_as_json, entries, whole) if as_json else map(_as_text, entries):
        print(line)


def finish(
    path: options.ProjectPath,
    names: Names,
    reopen: Annotated[bool, typer.Option("--reopen", help="Mark them as unfinished.")] = False,
    curator: options.CuratorName = None,
) -> None:
    """Say that you have read these documents through. Nothing in them is decided for you."""
    from curator_app.project import Store
    from curator_app.project.decisions.documents import documents_named, finish_documents

    with Store.open(path, curator) as project:
        result = finish_documents(project, documents_named(project, names), not reopen)
    print(f"{result.summary}.")


def remove(path: options.ProjectPath, names: Names, curator: options.CuratorName = None) -> None:
    """Take documents out of the project, with their mentions. `curator undo` brings them back."""
    from curator_app.project import Store
    from curator_app.project.decisions.documents import documents_named, remove_documents

    with Store.open(path, curator) as project:
        result = remove_documents(project, documents_named(project, names))
    print(f"{result.summary}.")


def _as_text(entry: DocumentEntry) -> str:
    progress = f"{entry.mentions - entry.open:,} of {entry.mentions:,} decided"
    state = "finished" if entry.finished else "unfinished"
    cells = (entry.id, str(entry.citation.year or ""), state, progress, entry.citation.title)
    return "\t".join(" ".join(cell.split()) for cell in cells)


def _as_json(entry: DocumentEntry, document: Document) -> str:
    fields = ("title", "year", "journal", "doi", "pmid", "pmcid")
    return json.dumps(
        {
            "id": entry.id,
            **{name: getattr(entry.citation, name) or None for name in fields},
            "finished": entry.finished,
            "assigned": entry.assigned,
            "mentions": entry.mentions,
            "open": entry.open,
            "text": document.text,
            "sections": [vars(section) for section in document.covering_sections()],
            "pages": document.pages,
            "source": document.source or None,
        }
    )
