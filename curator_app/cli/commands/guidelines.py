"""`curator guidelines` and `curator note`: the project's page, and the notes on concepts."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, read, tell


def register(app: typer.Typer) -> None:
    app.command()(guidelines)
    app.command()(note)


def guidelines(
    path: options.ProjectPath,
    file: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Put this text file in the page's place."),
    ] = None,
    curator: options.CuratorName = None,
) -> None:
    """Print the project's guidelines and its notes on concepts, or replace the guidelines."""
    with opened(path, curator) if file else read(path) as project:
        result = project.guidelines(from_=file)
    notes = [f"{note['label']} ({note['id']}): {note['text']}" for note in result["notes"]]
    if file:
        tell(result)
    elif parts := list(filter(None, (result["text"], *notes))):
        print("\n\n".join(parts))


def note(
    path: options.ProjectPath,
    concept: Annotated[str, typer.Argument(metavar="ID", help="The concept's id.")],
    text: Annotated[str, typer.Argument(metavar="TEXT", help='The note; "" removes it.')],
    type: options.OneType = None,
    curator: options.CuratorName = None,
) -> None:
    """Write a note on a concept, which shows whenever that concept is proposed."""
    with opened(path, curator) as project:
        result = project.note(concept, text, type=type)
    tell(result)
