"""`curator merge`: bring in colleagues' copies of a project."""

from __future__ import annotations

import json
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, place_cells, tell


def register(app: typer.Typer) -> None:
    app.command()(merge)


def merge(
    path: options.ProjectPath,
    copies: Annotated[list[Path], typer.Argument(metavar="COPY...", help="They are only read.")],
    as_json: options.AsJson = False,
) -> None:
    """Take colleagues' decisions, show how far you agree, and queue the disagreements."""
    with opened(path) as project:
        result = project.merge(copies)
    if as_json:
        print(json.dumps(result))
        return
    tell(result)
    for (place, _, ours), own in groupby(result["disagreements"], _our_side):
        print(*place, ours, *(_answer(disagreement["theirs"]) for disagreement in own), sep="\t")
    for paper, own in groupby(result["screening_disagreements"], itemgetter("document", "ours")):
        sides = (paper[1], *(disagreement["theirs"] for disagreement in own))
        print(paper[0], *(f"{side['curator']}: {side['screening']}" for side in sides), sep="\t")


def _our_side(disagreement: dict[str, Any]) -> tuple[tuple[object, ...], str, str]:
    if "relation" in disagreement:
        place = ("document", "subject_label", "relation", "object_label")
        return tuple(disagreement[name] for name in place), "", _answer(disagreement["ours"])
    return place_cells(disagreement), disagreement["type"], _answer(disagreement["ours"])


def _answer(side: dict[str, Any]) -> str:
    status = "negated" if side.get("negated") else side["status"]
    return f"{side['curator']}: {'|'.join(side.get('concepts', ())) or status}"
