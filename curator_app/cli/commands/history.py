"""`curator history`: who did what in a document."""

from __future__ import annotations

import json
from typing import Annotated, Any

import typer

from curator_app.cli import options
from curator_app.cli.projects import read, tabbed


def register(app: typer.Typer) -> None:
    app.command()(history)


def history(
    path: options.ProjectPath,
    name: Annotated[
        str, typer.Argument(metavar="DOCUMENT", help="Its id, or its PMID, PMCID or DOI.")
    ],
    as_json: options.AsJson = False,
) -> None:
    """List all that happened to a document and its mentions, oldest first."""
    with read(path) as project:
        records = project.history(name, all=not as_json)
    for line in map(json.dumps if as_json else _as_text, records):
        print(line)


def _as_text(step: dict[str, Any]) -> str:
    from curator_app.files.text import excerpt
    from curator_app.project.decisions.history import local_time

    mention = step["mention"] and f"{excerpt(step['text'])} at {step['spans'][0][0]}"
    cells = (
        local_time(step["time"]),
        step["curator"],
        mention or step.get("text", "the document"),
        step["description"],
    )
    return tabbed(*cells)
