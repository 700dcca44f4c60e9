"""`curator split`: share out the work."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, tell


def register(app: typer.Typer) -> None:
    app.command()(split)


def _share(typed: str | float) -> float:
    number = float(str(typed).strip().removesuffix("%").replace(",", "."))
    return number / 100 if "%" in str(typed) else number


def split(
    path: options.ProjectPath,
    names: Annotated[
        list[str], typer.Option("--among", metavar="NAME", help="A curator. Repeat it for each.")
    ],
    folder: Annotated[Path, typer.Option("--to", metavar="DIR", help="Where the copies go.")],
    overlap: Annotated[
        float,
        typer.Option(
            "--overlap",
            metavar="SHARE",
            parser=_share,
            help="The share of the documents that everyone gets, such as 0.2 or 20%.",
        ),
    ] = 0.0,
    seed: options.Seed = 0,
    curator: options.CuratorName = None,
) -> None:
    """Share out the unfinished documents, or a sheet's open values, and write DIR/NAME.curator."""
    with opened(path, curator) as project:
        result = project.split(among=names, to=folder, overlap=overlap, seed=seed)
    tell(result)
