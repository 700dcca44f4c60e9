"""`curator propose`: rank a project's open mentions."""

from __future__ import annotations

from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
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
    from curator_app.files.text import counted
    from curator_app.linking.method import Context
    from curator_app.project import Store
    from curator_app.project.proposals import proposing
    from curator_app.project.storage.settings import MethodChoice, method_choice

    with reporting() as (progress, notices), Store.open(path) as project:
        last = method_choice(project)
        if method:  # one method's model is of no use to another
            last = MethodChoice(method, train=last.train)
        choice = MethodChoice(
            last.method,
            model or last.model,
            vectors or last.vectors,
            encoder or last.encoder,
            tuple(train or last.train),
        )
        ranked = proposing.propose(project, choice, Context(progress, notices))
    print(f"Proposed concepts for {counted(ranked, 'mention')} with {choice.method}.")
