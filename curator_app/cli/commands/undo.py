"""`curator undo` and `curator redo`: the same steps as in the window."""

from __future__ import annotations

import typer

from curator_app.cli import options


def register(app: typer.Typer) -> None:
    app.command()(undo)
    app.command()(redo)


def undo(path: options.ProjectPath) -> None:
    """Take back the last action, such as a table of decisions or a merge."""
    from curator_app.project import Store
    from curator_app.project.decisions import actions

    with Store.open(path) as project:
        print(f"{actions.undo(project).summary}.")


def redo(path: options.ProjectPath) -> None:
    """Do again what was last undone."""
    from curator_app.project import Store
    from curator_app.project.decisions import actions

    with Store.open(path) as project:
        print(f"{actions.redo(project).summary}.")
