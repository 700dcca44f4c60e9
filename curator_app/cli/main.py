"""The `curator` command. Its modules import what is heavy only when they run."""

from __future__ import annotations

import io
import multiprocessing
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from curator_app.cli.console import print_logged_warnings
from curator_app.cli.launch import show_window
from curator_app.errors import CuratorError, missing_windows_runtime

if TYPE_CHECKING:
    import typer


def build_app() -> typer.Typer:
    import typer

    from curator_app.cli.commands import COMMANDS

    app = typer.Typer(
        help="Link the mentions in your documents to an ontology.",
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for command in COMMANDS:
        command.register(app)
    return app


def main(arguments: list[str] | None = None) -> None:
    multiprocessing.freeze_support()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected Windows console is not UTF-8, and a file's name need not be either.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print_logged_warnings()
    try:
        # Loading the parser takes as long as a bare window, so the plain ways to one skip it.
        match sys.argv[1:] if arguments is None else arguments:
            case []:
                sys.exit(show_window(None))
            case ["open", project] if Path(project).is_file() and not project.startswith("-"):
                sys.exit(show_window(Path(project)))
        build_app()(arguments, prog_name="curator")
    except CuratorError as error:
        sys.exit(f"error: {error}")
    except ImportError as error:
        if remedy := missing_windows_runtime(error):
            sys.exit(f"error: {remedy}")
        raise
    except OSError as error:
        sys.exit(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
        )
