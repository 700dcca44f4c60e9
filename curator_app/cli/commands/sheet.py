"""`curator sheet`: listing a project's sheets, removing one, and replacing one."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, read, tell

_NAMED = "Its file's name, or its id."


def register(app: typer.Typer) -> None:
    sheets = typer.Typer(help="List, remove or replace a project's sheets.", no_args_is_help=True)
    sheets.command("list")(list_sheets)
    sheets.command()(remove)
    sheets.command()(replace)
    app.add_typer(sheets, name="sheet")


def list_sheets(path: options.ProjectPath, as_json: options.AsJson = False) -> None:
    """List each sheet's id, file name, rows, progress and mapped columns."""
    with read(path) as project:
        sheets = project.sheets()
    for sheet in sheets:
        progress = f"{sheet['mentions'] - sheet['open']:,} of {sheet['mentions']:,} decided"
        columns = ", ".join(f"{column['name']}={column['type']}" for column in sheet["columns"])
        cells = (sheet["id"], sheet["name"], f"{sheet['rows']:,} rows", progress, columns)
        print(json.dumps(sheet) if as_json else "\t".join(cells))


def remove(
    path: options.ProjectPath,
    names: Annotated[list[str], typer.Argument(metavar="SHEET...", help=_NAMED)],
    curator: options.CuratorName = None,
) -> None:
    """Take sheets out of the project, with their decisions. `curator undo` brings them back."""
    with opened(path, curator) as project:
        result = project.remove_sheet(names)
    tell(result)


def replace(
    path: options.ProjectPath,
    name: Annotated[str, typer.Argument(metavar="SHEET", help=_NAMED)],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The corrected file.")],
    curator: options.CuratorName = None,
) -> None:
    """Put a corrected file in a sheet's place, and keep the decisions."""
    with opened(path, curator) as project:
        result = project.replace_sheet(name, file)
    tell(result)
