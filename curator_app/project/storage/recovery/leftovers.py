"""Dealing with what a crash has left, before SQLite or anything else looks at the project."""

from __future__ import annotations

import logging
import shutil
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import Timeout

from curator_app.errors import CuratorError
from curator_app.files.atomic import remove_abandoned_parts
from curator_app.project.storage.file import backups
from curator_app.project.storage.file.database import WriterLock, connect, journal_of
from curator_app.project.storage.file.failures import ProjectInUse, SaveFailed
from curator_app.project.storage.recovery import rescues
from curator_app.project.storage.recovery.safety_copy import SafetyCopy
from curator_app.project.storage.recovery.stamps import has_foreign_journal, stamp_of

logger = logging.getLogger(__name__)

FAILURES = (CuratorError, OSError, sqlite3.DatabaseError, ValueError)
"""What a full disk or a damaged safety copy can raise."""


def recover_if_closed(project: Path) -> None:
    """`recover`, for a caller that does not hold the writer's lock."""
    with suppress(OSError):
        if journal_of(project).exists() or SafetyCopy.folders(project):
            try:
                lock = WriterLock(project)
            except (ProjectInUse, SaveFailed):
                return
            try:
                recover(project)
            finally:
                lock.release()


def recover(project: Path) -> None:
    """Remove another file's journal, and make a backup or a rescue of each safety copy."""
    remove_abandoned_parts(backups.backup_folder(project))
    if has_foreign_journal(project):
        _set_journal_aside(project)
    for folder in SafetyCopy.folders(project):
        try:
            copy = SafetyCopy(folder)
        except (Timeout, OSError):  # still in use, by a window whose file was moved away
            continue
        try:
            settle(project, copy, "crash")
        except FAILURES as error:
            logger.warning("The safety copy in %s could not be used: %s", folder, error)
            copy.release()
            if not isinstance(error, OSError | SaveFailed):  # trying again would not help
                with suppress(OSError):
                    folder.rename(folder.with_name(f"damaged-{folder.name}"))


def settle(project: Path, copy: SafetyCopy, reason: backups.Reason) -> Path | None:
    """End a safety copy: as a backup if the file holds the same, or else as the rescue returned."""
    rescue = None
    if copy.file.exists():
        copy.catch_up(copy.end_list(), _stamp_after_rollback(project))
        if not copy.equals(project):
            rescue = rescues.publish(project, backups.back_up(project, "rescue", copy.file))
        elif backups.has_changed(project):
            backups.adopt(project, reason, copy.file)
    copy.discard()
    return rescue


def _stamp_after_rollback(project: Path) -> int | None:
    with suppress(sqlite3.DatabaseError), connect(project) as db:
        return stamp_of(db.conn)
    return None


def _set_journal_aside(project: Path) -> None:
    """It is kept, because the file that it belongs to may have been moved and need it."""
    journal, folder = journal_of(project), backups.backup_folder(project)
    kept = folder / f"stray-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}-journal"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.move(journal, kept)
    except OSError:
        kept = journal.replace(journal.with_name(f"{journal.name}-stray"))
    logger.warning("%s was left by a crash of another file. It is now %s.", journal, kept)
