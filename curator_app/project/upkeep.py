"""Looking after a project's file: checking it, its backups and its rescues."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from curator_app.errors import InputError
from curator_app.files.text import counted
from curator_app.project.storage import checking
from curator_app.project.storage.file import backups
from curator_app.project.storage.file.database import damaged, is_project
from curator_app.project.storage.mentions import count_mentions
from curator_app.project.storage.recovery import rescues
from curator_app.project.storage.recovery.leftovers import recover_if_closed
from curator_app.project.storage.sheet_rows import count_documents
from curator_app.project.storage.store import Store


class Checked(NamedTuple):
    """What a check found."""

    faults: list[str]
    """A sentence for each; none for a sound project."""
    summary: str


def is_project_file(path: Path) -> bool:
    """By its content, whatever its name."""
    return is_project(path)


def check(project: Store) -> Checked:
    """Check the file, and that every mention is as the log of decisions leaves it."""
    if faults := checking.check(project):
        return Checked(faults, str(damaged(project.path, counted(len(faults), "fault"))))
    states = project.mentions()
    documents = counted(count_documents(project), "document")
    decided = count_mentions(state for state in states if state.decided)
    holds = f"{documents}, {counted(count_mentions(states), 'mention')}, {decided:,} decided"
    return Checked([], f"{project.path} is sound: {holds}.")


def backups_of(path: Path) -> list[backups.Backup]:
    """Newest first, with any that the remains of a crash can still give."""
    recover_if_closed(path.absolute())
    return backups.list_backups(path)


def backup_folders(path: Path) -> Path:
    """Where the backups of this and of all other projects are."""
    return backups.backup_folder(path).parent


def restore(path: Path, backup: int | Path) -> Path | None:
    """Go back to a backup, by its file or by its number among `backups_of`, counted from 1.

    The project must be closed. Returns where the replaced file is kept.
    """
    listed = backups_of(path)
    if isinstance(backup, int):
        if not 1 <= backup <= len(listed):
            raise InputError(path, f"it has no backup {backup}. Leave the number out to list them.")
        backup = listed[backup - 1].path
    return backups.restore(path, backup)


def unmerged_rescues(path: Path) -> list[Path]:
    """The files that hold work which the project lacks, since its own file was replaced."""
    return rescues.unmerged(path)


def forget_rescues(path: Path, unwanted: Iterable[Path]) -> None:
    """Remind of these no more. Their files stay."""
    for rescue in unwanted:
        rescues.stop_reminding(path, rescue)
