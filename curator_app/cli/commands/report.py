"""`curator report`: progress and accuracy."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting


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
    from curator_app import report as reports
    from curator_app.project import Store

    with reporting() as (progress, notices), Store.read(path) as project:
        made = reports.build_report(
            project, against, with_ontologies=full, notices=notices, progress=progress
        )
        if html:
            reports.write_html(project, made, html, overwrite=overwrite)
    print(json.dumps(reports.as_json(made)) if as_json else reports.as_text(made))
