"""`curator accept`: decide what needs no look, so that only the new texts stay open."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, tell


def register(app: typer.Typer) -> None:
    app.command()(accept)


def accept(
    path: options.ProjectPath,
    earlier: Annotated[
        bool, typer.Option("--earlier", help="Texts that were always decided one way.")
    ] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Texts that are the name of just one concept.")
    ] = False,
    above: Annotated[
        float | None,
        typer.Option("--above", metavar="P", min=0, max=1, help="Answers at least this likely."),
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option("--train", metavar="PATH", help="For --earlier: a project, or mappings."),
    ] = None,
    curator: options.CuratorName = None,
) -> None:
    """Decide open mentions by one rule, as one undo step."""
    with opened(path, curator) as project:
        result = project.accept(earlier=earlier, exact=exact, above=above, train=train or ())
    tell(result)
