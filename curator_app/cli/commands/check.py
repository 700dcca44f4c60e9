"""`curator check`: is a project sound?"""

from __future__ import annotations

import typer

from curator_app.cli import options
from curator_app.cli.projects import read, tell
from curator_app.errors import CuratorError

FAULTS_LISTED = 20


def register(app: typer.Typer) -> None:
    app.command()(check)


def check(path: options.ProjectPath) -> None:
    """Check the file, and that every mention is as the log of decisions leaves it."""
    with read(path) as project:
        result = project.check()
    if result["faults"]:
        print(*result["faults"][:FAULTS_LISTED], sep="\n")
        raise CuratorError(result["summary"])
    tell(result)
