"""`curator restore`: list a project's backups, or go back to one."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(restore)


def restore(
    path: options.ProjectPath,
    backup: Annotated[
        str | None, typer.Argument(metavar="[BACKUP]", help="Its number in the list, or its file.")
    ] = None,
) -> None:
    """List the project's backups, or put one in its place. The replaced file is kept."""
    from curator_app.project.storage.file import backups
    from curator_app.project.storage.recovery.leftovers import recover_if_closed

    recover_if_closed(path.absolute())
    found = {str(number): each for number, each in enumerate(backups.list_backups(path), 1)}
    if backup is None and not found:
        problem = (
            f"it has no backups. Those of other paths are in {backups.backup_folder(path).parent}."
        )
        raise InputError(path, problem)
    if backup is None:
        for number, each in found.items():
            time = f"{each.time.astimezone():%Y-%m-%d %H:%M:%S}"
            print(number, time, f"{each.decided:,} decided", each.path, sep="\t")
        return
    if backup not in found and backup.isdigit():
        raise InputError(path, f"it has no backup {backup}. Leave the number out to list them.")
    kept = backups.restore(path, found[backup].path if backup in found else Path(backup))
    print(f"Restored {path}." + (f" The file that it replaced is now {kept}." if kept else ""))
