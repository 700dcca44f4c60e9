"""`curator new`: an empty project."""

from __future__ import annotations

import typer

from curator_app.cli import options


def register(app: typer.Typer) -> None:
    app.command()(new)


def new(path: options.ProjectPath) -> None:
    """Make an empty project."""
    from curator_app import Project

    Project.new(path).close()
    print(f"Made {path}.")
