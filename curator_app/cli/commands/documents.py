"""`curator documents`, `screen`, `attach`, `correct`, `finish` and `remove`: a project's papers."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, read, tell

Name = Annotated[str, typer.Argument(metavar="DOCUMENT", help="Its id, PMID, PMCID or DOI.")]
Names = Annotated[
    list[str], typer.Argument(metavar="DOCUMENT...", help="Ids, or PMIDs, PMCIDs or DOIs.")
]


def register(app: typer.Typer) -> None:
    app.command()(documents)
    app.command()(screen)
    app.command()(attach)
    app.command()(correct)
    app.command()(organism)
    app.command()(finish)
    app.command()(remove)


def documents(
    path: options.ProjectPath,
    as_json: options.AsJson = False,
    text: Annotated[
        str, typer.Option(metavar="WORDS", help="Only those with all these words, anywhere.")
    ] = "",
    concepts: Annotated[
        list[str] | None,
        typer.Option("--concept", metavar="ID", help="Only those with it, or with one below it."),
    ] = None,
    order: Annotated[
        str,
        typer.Option(
            metavar="import|relevance", help="relevance: the likeliest to be included first."
        ),
    ] = "import",
) -> None:
    """List each document's id, year, progress and title, or search the documents."""
    with read(path) as project:
        records = project.documents(text=text, concepts=concepts or (), order=order)
    for line in map(json.dumps if as_json else _as_text, records):
        print(line)


def screen(
    path: options.ProjectPath,
    names: Names,
    screening: Annotated[
        str, typer.Option("--as", metavar="included|excluded|maybe|unscreened", help="The verdict.")
    ],
    reason: Annotated[str | None, typer.Option(help="Why. The report counts the reasons.")] = None,
    curator: options.CuratorName = None,
) -> None:
    """Include or exclude papers. An excluded paper's mentions leave the queue and the exports."""
    with opened(path, curator) as project:
        result = project.screen(names, as_=screening, reason=reason)
    tell(result)


def attach(
    path: options.ProjectPath,
    name: Name,
    file: Annotated[Path, typer.Argument(help="The paper's PDF, JATS or plain text.")],
    curator: options.CuratorName = None,
) -> None:
    """Give a paper its full text. Your decisions are carried to the same words."""
    with opened(path, curator) as project:
        result = project.attach(name, file)
    tell(result)


def correct(
    path: options.ProjectPath,
    name: Name,
    title: str | None = None,
    year: str | None = None,
    journal: str | None = None,
    pmid: str | None = None,
    pmcid: str | None = None,
    doi: str | None = None,
    curator: options.CuratorName = None,
) -> None:
    """Correct a paper's title, year, journal or ids. An empty text clears one."""
    with opened(path, curator) as project:
        result = project.correct(
            name, title=title, year=year, journal=journal, pmid=pmid, pmcid=pmcid, doi=doi
        )
    tell(result)


def organism(
    path: options.ProjectPath,
    names: Names,
    species: Annotated[
        str, typer.Option(metavar="TAXID", help="An id, or a name such as mouse. Empty for none.")
    ],
    curator: options.CuratorName = None,
) -> None:
    """Say whose genes these papers are about."""
    with opened(path, curator) as project:
        result = project.organism(names, species=species)
    tell(result)


def finish(
    path: options.ProjectPath,
    names: Names,
    reopen: Annotated[bool, typer.Option("--reopen", help="Mark them as unfinished.")] = False,
    curator: options.CuratorName = None,
) -> None:
    """Say that you have read these documents through. Nothing in them is decided for you."""
    with opened(path, curator) as project:
        result = project.finish(names, reopen=reopen)
    tell(result)


def remove(path: options.ProjectPath, names: Names, curator: options.CuratorName = None) -> None:
    """Take documents out of the project, with their mentions. `curator undo` brings them back."""
    with opened(path, curator) as project:
        result = project.remove(names)
    tell(result)


def _as_text(document: dict[str, Any]) -> str:
    progress = f"{document['mentions'] - document['open']:,} of {document['mentions']:,} decided"
    state = "finished" if document["finished"] else "unfinished"
    cells = [document["id"], str(document["year"] or ""), state, progress, document["title"] or ""]
    if document["screening"] != "unscreened" or "hits" in document:
        cells.append(": ".join(filter(None, (document["screening"], document["reason"]))))
    cells += ("{before}[{text}]{after}".format(**hit) for hit in document.get("hits", ())[:1])
    return "\t".join(" ".join(cell.split()) for cell in cells)
