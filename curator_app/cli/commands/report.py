"""`curator report`: progress and accuracy."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from curator_app.cli import options
from curator_app.cli.projects import read


def register(app: typer.Typer) -> None:
    app.command()(report)


def report(
    path: options.ProjectPath,
    against: Annotated[
        Literal["decisions", "reference"],
        typer.Option("--against", case_sensitive=False, help="What counts as the right answer."),
    ] = "decisions",
    as_json: options.AsJson = False,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Also write a web page.")
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Add the measures that need the ontology's file.")
    ] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Show progress, and how good the proposals were."""
    with read(path) as project:
        make = project.report if as_json else project.report_text
        made = make(against=against, html=html, full=full, overwrite=overwrite)
    if str(html) != "-":
        print(json.dumps(made) if as_json else made)
