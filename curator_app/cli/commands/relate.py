"""`curator relate`: candidate statements as JSON lines, with no project."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting


def register(app: typer.Typer) -> None:
    app.command()(relate)


def relate(
    paths: options.Paths,
    train: options.TrainPaths = None,
    relations: Annotated[
        list[str] | None,
        typer.Option(
            "--relation",
            metavar="NAME:SUBJECT:OBJECT",
            help="A relation and the two types that it joins. Without it, those of --train.",
        ),
    ] = None,
) -> None:
    """Print a line for each statement that the documents may make about their concepts."""
    from curator_app.project.statements.files import relate_files

    with reporting() as (progress, notices):
        for line in relate_files(paths, train or (), relations or (), progress, notices):
            print(json.dumps(line))
