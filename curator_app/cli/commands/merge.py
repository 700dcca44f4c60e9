"""`curator merge`: bring in a colleague's copy of a project."""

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
    other: Annotated[Path, typer.Argument(metavar="COPY", help="The copy; it is only read.")],
    as_json: options.AsJson = False,
) -> None:
    """Take a colleague's decisions, show how far you agree, and queue the disagreements."""
    from curator_app.files.text import excerpt
    from curator_app.project import Project
    from curator_app.project.exchange import merging

    with reporting() as (progress, notices), Project.open(path) as project:
        merged = merging.merge(project, other, notices=notices, progress=progress)
        disputes = [
            (state, theirs) for state in merging.disagreements(project) for theirs in state.disputes
        ]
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
            for state, theirs in disputes
        ]
        print(json.dumps({**counts, **asdict(merged.agreement), "disagreements": listed}))
        return
    print(merged)
    for state, theirs in disputes:
        answers = (f"{s.curator}: {'|'.join(s.concepts) or s.status}" for s in (state, theirs))
        print(state.document, state.start, state.end, excerpt(state.text), *answers, sep="\t")
