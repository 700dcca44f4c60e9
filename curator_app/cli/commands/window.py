"""`curator` and `curator open`, which show the window, and `curator --version`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli.launch import show_window


def register(app: typer.Typer) -> None:
    @app.callback(invoke_without_command=True)
    def window(
        context: typer.Context,
        version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    ) -> None:
        """Link the mentions in your documents to an ontology. With no command, open the window."""
        if version:
            from importlib import metadata

            print(f"curator {metadata.version('curator-app')}")
            raise typer.Exit
        if context.invoked_subcommand is None:
            raise typer.Exit(show_window(None))

    @app.command("open")
    def open_project(project: Annotated[Path | None, typer.Argument()] = None) -> None:
        """Open a project in the window; with none given, the last one."""
        raise typer.Exit(show_window(project))
