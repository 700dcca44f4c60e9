"""Dealing with what a crash has left, before SQLite or anything else looks at the project."""

from __future__ import annotations

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from curator_app.errors import CuratorError
from curator_app.files.atomic import remove_abandoned_parts
from curator_app.project.storage.file import backups
from curator_app.project.storage.file.database import (
    WriterLock,
    connect,
    explained,
    journal_of,
    require_sound,
    stamps_on_disk,
)
from curator_app.project.storage.file.failures import ProjectDamaged, ProjectInUse, SaveFailed
from curator_app.project.storage.recovery import rescues, safety_copies, side_file

logger = logging.getLogger(__name__)

FAILURES = (CuratorError, OSError, sqlite3.DatabaseError, ValueError)
"""What a full disk or a damaged file among the backups can raise."""


def recover_if_closed(project: Path) -> None:
    """Remove another file's journal, and make a backup or a rescue of what a crash has left."""
    with suppress(OSError, ProjectInUse, SaveFailed):
        continued = [kept for kept in backups.list_backups(project) if kept.side_file.exists()]
        folders = safety_copies.folders(project)
        if not (continued or folders or journal_of(project).exists()):
            return
        with WriterLock(project):
            remove_abandoned_parts(backups.backup_folder(project))
            _roll_back_or_set_aside(project)
            for folder in folders:
                with _reporting_failure(folder), safety_copies.finished(folder) as copy:
                    if copy and not _backed_up(project, stamps_on_disk(copy)[:1], "crash"):
                        rescues.publish(project, copy)
            for backup in reversed(continued):
                with _reporting_failure(backup.side_file):
                    settle(project, backup, "crash")


def settle(project: Path, backup: backups.Backup, reason: backups.Reason) -> Path | None:
    """End a backup's side file. Returns the rescue, if the project's file does not hold it all."""
    stamp = side_file.last_stamp(backup.side_file) if backup.side_file.exists() else 0
    if stamp is None:  # it belongs to a window whose file was moved away
        return None
    rescue = None
    if not _backed_up(project, (stamp,) if stamp else stamps_on_disk(backup.path)[:1], reason):
        with TemporaryDirectory() as scratch:
            copy = shutil.copyfile(backup.path, Path(scratch, "rescue"))
            if stamp:
                with explained(backup.side_file, writing=True):
                    side_file.apply(backup.side_file, copy)
            rescue = rescues.publish(project, copy)
    side_file.remove(backup.side_file)
    return rescue


def _backed_up(project: Path, stamp: tuple[int, ...], reason: backups.Reason) -> bool:
    """Back up the file if it is sound, and has this stamp or is just one commit further."""

    def has_stamp() -> bool:
        return project.is_file() and not set(stamp).isdisjoint(stamps_on_disk(project))

    with suppress(ProjectDamaged):
        if has_stamp():
            if backups.has_changed(project):
                backups.back_up(project, reason)
            return has_stamp()  # it may have been replaced meanwhile
    return False


@contextmanager
def _reporting_failure(leftover: Path) -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        logger.warning("%s was left by a crash, and could not be used: %s", leftover, error)
        if not isinstance(error, OSError | SaveFailed):  # trying again would not help
            with suppress(OSError):
                leftover.rename(leftover.with_name(f"damaged-{leftover.name}"))


def _roll_back_or_set_aside(project: Path) -> None:
    """SQLite would play any journal into the file, so it is tried on a copy first."""
    journal = journal_of(project)
    if not journal.is_file():
        return
    unfit = (ProjectDamaged, sqlite3.DatabaseError, FileNotFoundError)
    with suppress(*unfit), TemporaryDirectory() as scratch:
        trial = shutil.copyfile(project, Path(scratch, "trial"))
        shutil.copyfile(journal, journal_of(trial))
        for file in (trial, project):
            with explained(file, writing=True), connect(file) as db:
                require_sound(db, file)
        return
    # It is kept, because the file that it belongs to may have been moved and need it.
    kept = backups.backup_folder(project) / f"stray-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-journal"
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(journal, kept)
    except OSError:
        kept = journal.replace(journal.with_name(f"{journal.name}-stray"))
    logger.warning("%s was left by a crash of another file. It is now %s.", journal, kept)
