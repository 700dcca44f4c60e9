"""`curator restore`: list a project's backups, or go back to one."""

from __future__ import annotations

from datetime import datetime
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import tell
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
    from curator_app import Project
    from curator_app.project.upkeep import backup_folders

    if backup is not None:
        tell(Project.restore(path, int(backup) if backup.isdecimal() else backup))
        return
    if not (listed := Project.backups(path)):
        others = f"Those of other paths are in {backup_folders(path)}."
        raise InputError(path, f"it has no backups. {others}")
    for kept in listed:
        time = f"{datetime.fromisoformat(kept['time']).astimezone():%Y-%m-%d %H:%M:%S}"
        print(kept["number"], time, f"{kept['decided']:,} decided", kept["file"], sep="\t")
