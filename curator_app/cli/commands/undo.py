"""`curator undo` and `curator redo`: the same steps as in the window."""

from __future__ import annotations

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, tell


def register(app: typer.Typer) -> None:
    app.command()(undo)
    app.command()(redo)


def undo(path: options.ProjectPath) -> None:
    """Take back the last action, such as a table of decisions or a merge."""
    with opened(path) as project:
        result = project.undo()
    tell(result)


def redo(path: options.ProjectPath) -> None:
    """Do again what was last undone."""
    with opened(path) as project:
        result = project.redo()
    tell(result)
