"""`curator statements`: what the papers say of two concepts."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from curator_app.cli import options
from curator_app.cli.projects import read, tabbed


def register(app: typer.Typer) -> None:
    app.command()(statements)


def statements(
    path: options.ProjectPath,
    document: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this paper. May be repeated.")
    ] = None,
    across: Annotated[
        bool, typer.Option("--across", help="Each accepted statement once, with all its papers.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """List each paper's statements, proposed and judged, with their sentences."""
    with read(path) as project:
        records = project.statements(document=document or (), across=across)
    for record in records:
        lines = _claim(record) if across else _statement(record)
        print(json.dumps(record) if as_json else "\n".join(lines))


def _statement(record: dict[str, Any]) -> Iterator[str]:
    score = "" if record["score"] is None else f"{record['score']:.0%}"
    status = ", ".join(filter(None, (record["status"], record["unsettled"])))
    verb = "NOT " * record["negated"] + record["relation"]
    words = record["subject_label"], verb, record["object_label"]
    yield tabbed(record["document"], *words, status, score, " … ".join(record["sentences"]))


def _claim(record: dict[str, Any]) -> Iterator[str]:
    papers = f"asserted in {record['asserted']}, denied in {record['denied']}"
    words = record["subject_label"], record["relation"], record["object_label"]
    yield tabbed(*words, papers + ": CONTRADICTED" * record["contradicted"])
    for paper in record["papers"]:
        side = "denies" if paper["negated"] else "asserts"
        yield tabbed("", paper["document"], side, " … ".join(paper["sentences"]))
