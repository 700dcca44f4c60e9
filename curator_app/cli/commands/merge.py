"""`curator merge`: bring in colleagues' copies of a project."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting

_ANSWER_FIELDS = ("curator", "status", "concepts")


def register(app: typer.Typer) -> None:
    app.command()(merge)


def merge(
    path: options.ProjectPath,
    copies: Annotated[list[Path], typer.Argument(metavar="COPY...", help="They are only read.")],
    as_json: options.AsJson = False,
) -> None:
    """Take colleagues' decisions, show how far you agree, and queue the disagreements."""
    from curator_app.files.text import excerpt
    from curator_app.project import Store
    from curator_app.project.exchange import merging

    with reporting() as (progress, notices), Store.open(path) as project:
        merged = merging.merge(project, *copies, notices=notices, progress=progress)
        disputed = merging.disagreements(project)
    if as_json:
        counts = {name: getattr(merged, name) for name in ("documents", "mentions", "decisions")}
        listed = [
            {
                "document": state.document,
                "spans": state.spans,
                "text": state.text,
                "ours": {name: getattr(state, name) for name in _ANSWER_FIELDS},
                "theirs": {name: getattr(theirs, name) for name in _ANSWER_FIELDS},
            }
            for state in disputed
            for theirs in state.disputes
        ]
        agreement = {**asdict(merged.agreement), "team": merged.team and asdict(merged.team)}
        print(json.dumps({**counts, **agreement, "disagreements": listed}))
        return
    print(merged)
    for state in disputed:
        sides = (state.opinion, *state.disputes)
        answers = (f"{side.curator}: {'|'.join(side.concepts) or side.status}" for side in sides)
        print(state.document, state.start, state.end, excerpt(state.text), *answers, sep="\t")
