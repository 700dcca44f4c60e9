"""`curator split`: share out the work."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting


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
    from curator_app.files.text import counted
    from curator_app.project import Store
    from curator_app.project.exchange import splitting

    with reporting() as (progress, _), Store.open(path, curator) as project:
        plan = splitting.split(project, names, folder, overlap, seed=seed, progress=progress)
    print(plan)
    print(
        f"Wrote {counted(len(plan.shares), 'file')} to {folder}. `curator merge` brings them back."
    )
