"""`curator decide`: decisions from a table."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, tell


def register(app: typer.Typer) -> None:
    app.command()(decide)


def decide(
    path: options.ProjectPath,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A TSV, CSV or XLSX table.")],
    curator: options.CuratorName = None,
) -> None:
    """Take decisions from a table with the columns document, start, end and concepts.

    Where needed, add spans, type and status. An exported table that you have edited will do.
    For statements, the columns are document, relation, subject, object and status.
    """
    with opened(path, curator) as project:
        result = project.decide(file)
    tell(result)
