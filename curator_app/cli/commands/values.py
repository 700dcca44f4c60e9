"""`curator values`: the distinct values of a project's sheets."""

from __future__ import annotations

import json
from typing import Annotated, Any

import typer

from curator_app.cli import options
from curator_app.cli.projects import read, tabbed


def register(app: typer.Typer) -> None:
    app.command()(values)


def values(
    path: options.ProjectPath,
    problems: Annotated[
        bool,
        typer.Option("--problems", help="Only those whose imported ids are doubtful, and why."),
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """List each value of the sheets with its type, rows, status, and concepts or proposal."""
    with read(path) as project:
        records = project.values(problems=problems)
    if problems and not as_json:
        for problem in (problem for value in records for problem in value["problems"]):
            print(problem["kind"], problem["text"], sep="\t")
        return
    for line in map(json.dumps if as_json else _as_text, records):
        print(line)


def _as_text(value: dict[str, Any]) -> str:
    ids, labels, status = value["concepts"], value["labels"], value["status"]
    if status == "open" and value["predicted"]:
        proposed = {proposal["id"]: proposal["label"] for proposal in value["proposals"]}
        ids, labels = value["predicted"], [proposed.get(id, "") for id in value["predicted"]]
        status += ", proposed" + (f" {value['confidence']:.0%}" if value["confidence"] else "")
    cells = (
        value["value"],
        value["type"],
        str(value["rows"]),
        status,
        *map("|".join, (ids, labels)),
    )
    return tabbed(*cells)
