"""`curator propose`: rank a project's open mentions."""

from __future__ import annotations

from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, tell
from curator_app.linking.methods import METHOD_NAMES

_METHOD_HELP = (
    f"One of {', '.join(METHOD_NAMES)}. Without it, the project's last; at first combined."
)


def register(app: typer.Typer) -> None:
    app.command()(propose)


def propose(
    path: options.ProjectPath,
    method: Annotated[str | None, typer.Option("--method", metavar="M", help=_METHOD_HELP)] = None,
    train: options.TrainPaths = None,
    model: options.ModelFolder = None,
    vectors: options.VectorsFile = None,
    encoder: options.EncoderFolder = None,
) -> None:
    """Store proposals for every open mention, learning from the decisions so far."""
    with opened(path) as project:
        result = project.propose(
            method=method, train=train or (), model=model, vectors=vectors, encoder=encoder
        )
    tell(result)
