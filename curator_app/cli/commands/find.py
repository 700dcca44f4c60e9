"""`curator find`: mark the mentions in a project's plain texts."""

from __future__ import annotations

from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.finding import LeanOption, TaggerClass, TaggerFolder
from curator_app.cli.projects import opened, tell


def register(app: typer.Typer) -> None:
    app.command()(find)


def find(
    path: options.ProjectPath,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", metavar="TYPE", help="Find this type; without it, one per ontology."
        ),
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--all", help="Also search the documents that came with mentions.")
    ] = False,
    method: Annotated[
        str | None,
        typer.Option("--method", metavar="M", help="learning, or dictionary for names alone."),
    ] = None,
    lean: LeanOption = None,
    tagger_class: TaggerClass = None,
    tagger: TaggerFolder = None,
    sections: Annotated[
        list[str] | None,
        typer.Option(
            "--section",
            metavar="KIND",
            help="Search only these; or all, or default.",
        ),
    ] = None,
    listed: Annotated[
        bool, typer.Option("--list", help="List the texts that were withdrawn and added.")
    ] = False,
) -> None:
    """Add open mentions to the unfinished documents, and refresh the untouched ones."""
    with opened(path) as project:
        result = project.find(
            types=types or (),
            all=everywhere,
            method=method,
            lean=lean,
            tagger_class=tagger_class,
            tagger=tagger,
            sections=sections or (),
        )
    tell(result)
    for text in result["texts"] if listed else ():
        print(text["change"], text["mentions"], text["type"], text["text"], sep="\t")
