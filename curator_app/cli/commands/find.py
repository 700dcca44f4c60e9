"""`curator find`: suggest mentions for a project's plain texts."""

from __future__ import annotations

from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting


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
        bool, typer.Option("--all", help="Also search the documents that have mentions.")
    ] = False,
) -> None:
    """Add open mentions wherever an ontology's names, or texts decided earlier, occur."""
    from curator_app.project import Project
    from curator_app.project.decisions.editing import add_mentions
    from curator_app.project.proposals import finding

    with reporting() as (progress, _), Project.open(path) as project:
        found: finding.FoundSpans = {}
        for type in finding.types_to_find(project, types or ()):
            mentions = finding.find_mentions(
                project, type, everywhere=everywhere, progress=progress
            )
            for document, shapes in mentions.items():
                found.setdefault(document, []).extend(shapes)
        change = add_mentions(project, found)
    print(f"{change.summary}." if change else "Found no new mentions.")
