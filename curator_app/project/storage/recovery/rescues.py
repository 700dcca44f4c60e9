"""Rescue projects: the work that was saved in a file which something else has replaced."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from sqlite_utils import Database

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.project.storage.file.backups import back_up, backup_folder
from curator_app.project.storage.file.database import copy_into, explained

_REMINDER = ".unmerged"


def publish(project: Path, copy: Path) -> Path:
    """Put a copy among the backups as a rescue, and beside the project if that can be done."""
    backup = back_up(project, "rescue", copy)
    rescue = backup.path
    with suppress(CuratorError, OSError):
        if project.parent.is_dir():
            beside = _free_name(project, backup.time.astimezone())
            with atomic_file(beside) as temporary:
                shutil.copyfile(backup.path, temporary)
            rescue = beside
    with suppress(OSError):
        backup.path.with_suffix(_REMINDER).write_bytes(os.fsencode(rescue))
    return rescue


def publish_from(project: Path, db: Database) -> Path:
    """Write a rescue beside the project from an open connection, where backups cannot be made."""
    rescue = _free_name(project, datetime.now())
    with explained(rescue, writing=True), atomic_file(rescue) as temporary:
        copy_into(temporary, db)
    return rescue


def unmerged(project: Path) -> list[Path]:
    """The project's rescues that nobody has merged or deleted yet, oldest first."""
    return [rescue for rescue in _reminders(project).values() if rescue.is_file()]


def stop_reminding(project: Path, other: Path) -> None:
    """Mention `other` no more, if it is one of the project's rescues."""
    for reminder, rescue in _reminders(project).items():
        if other.resolve() in (rescue.resolve(), reminder.with_suffix(".curator").resolve()):
            with suppress(OSError):
                reminder.unlink()


def how_to_merge(project: Path, rescue: Path) -> str:
    """Where the work is, and the way to get it back."""
    kept = f"Everything that was saved here is in {rescue}."
    if not project.exists():
        return kept
    return f'{kept} To bring it back, run: curator merge "{project}" "{rescue}"'


def _free_name(project: Path, time: datetime) -> Path:
    endings = ("" if number == 1 else f"-{number}" for number in count(1))
    names = (
        f"{project.stem[:60]}-rescued-{time:%Y-%m-%d-%H%M}{ending}.curator" for ending in endings
    )
    return next(path for path in map(project.with_name, names) if not path.exists())


def _reminders(project: Path) -> dict[Path, Path]:
    found = {}
    with suppress(OSError):
        for reminder in sorted(backup_folder(project).glob(f"*{_REMINDER}")):
            found[reminder] = Path(os.fsdecode(reminder.read_bytes()))
    return found
