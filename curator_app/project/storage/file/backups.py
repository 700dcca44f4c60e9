"""Automatic copies of a project, thinned as they age, and going back to one."""

from __future__ import annotations

import hashlib
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from sqlite_utils import Database

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.locations import data_folder
from curator_app.project.storage.file.database import (
    WriterLock,
    connect,
    copy_into,
    explained,
    journal_of,
    require_file,
    require_known_version,
    require_sound,
    small_cache,
)
from curator_app.project.storage.file.failures import SaveFailed

Reason = Literal["opening", "working", "closing", "crash", "migration", "restore", "rescue"]

INTERVAL_WHILE_WORKING = timedelta(minutes=15)
NEWEST_KEPT = 3
NEVER_THINNED = ("migration", "restore", "rescue", "superseded")
"""Each holds another file than the one that the project went on with."""
# (up to this age, one backup for each distinct value of this time format)
THINNING = (
    (timedelta(hours=12), "%Y %m %d %H"),
    (timedelta(days=7), "%Y %m %d"),
    (timedelta(days=60), "%G week %V"),
    (timedelta.max, "%Y %m"),
)
_TIME = "%Y%m%dT%H%M%S.%fZ"


@dataclass(frozen=True)
class Backup:
    """A whole copy of a project at one time."""

    path: Path
    time: datetime
    reason: str
    decided: int
    """The number of decided mentions in it."""

    @property
    def side_file(self) -> Path:
        """Where an open project keeps what has changed since."""
        return self.path.with_suffix(".since")


def backup_folder(project: Path) -> Path:
    """Named after the project's path, since a damaged file can tell nothing about itself."""
    digest = hashlib.sha256(bytes(project.resolve())).hexdigest()[:12]
    return data_folder() / "backups" / f"{project.resolve().stem[:40]}-{digest}"


def list_backups(project: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in backup_folder(project).glob("[0-9]*.curator"):
        with suppress(ValueError):  # a file that someone else put there
            made, reason, decided = path.stem.split("_")
            time = datetime.strptime(made, _TIME).replace(tzinfo=UTC)
            found.append(Backup(path, time, reason, int(decided)))
    return sorted(found, key=lambda backup: backup.time, reverse=True)


def back_up(project: Path, reason: Reason, source: Path | None = None) -> Backup:
    """Copy the project, or `source` in its name, over a connection that any thread may use."""
    with _explained(project), explained(project), connect(source or project) as db:
        backup = _describe(project, reason, db)
        with explained(backup.path, writing=True), atomic_file(backup.path) as temporary:
            copy_into(temporary, db)
            with connect(temporary) as copy, small_cache(copy):
                require_sound(copy, project)  # a damaged copy must not thin out sound ones
                _keep_if_superseded(project, copy)
        _thin(project)
    return backup


def up_to_date(project: Path) -> Backup | None:
    """The newest backup, if the file has not changed since and no side file goes on from it."""
    newest = None if has_changed(project) else list_backups(project)[0]
    return newest if newest and not newest.side_file.exists() else None


def has_changed(project: Path) -> bool:
    """Whether the file was written, or put in its place, after the newest backup."""
    newest = list_backups(project)[:1]
    if not newest or newest[0].reason in NEVER_THINNED:
        return True
    status = project.stat()
    return newest[0].time.timestamp() <= max(status.st_mtime, status.st_ctime)


def is_due(project: Path) -> bool:
    """Whether it is time for another backup of a project that is being worked on."""
    newest = list_backups(project)[:1]
    recent = newest and datetime.now(UTC) - newest[0].time < INTERVAL_WHILE_WORKING
    return not recent and has_changed(project)


def _describe(project: Path, reason: Reason, db: Database) -> Backup:
    require_known_version(db, project)
    now = datetime.now(UTC)
    cells = "rows" if "rows" in db["mentions"].columns_dict else "1"  # before the third format
    (decided,) = db.execute(
        f"SELECT ifnull(sum({cells}), 0) FROM mentions WHERE present AND status != 'open'"
    ).fetchone()
    path = backup_folder(project) / f"{now.strftime(_TIME)}_{reason}_{decided}.curator"
    return Backup(path, now, reason, decided)


def _keep_if_superseded(project: Path, successor: Database) -> None:
    """Keep the newest backup for good if it has work that the next one lacks.

    That is so when a project was deleted or overwritten, and another now has its path.
    """
    for newest in list_backups(project)[:1]:
        if newest.reason in NEVER_THINNED or newest.side_file.exists():
            return
        with suppress(sqlite3.DatabaseError), connect(newest.path) as db:
            last = db.execute("SELECT id FROM events ORDER BY number DESC LIMIT 1").fetchone()
            if last and not successor.execute("SELECT 1 FROM events WHERE id = ?", last).fetchone():
                db.close()
                name = newest.path.name.replace(newest.reason, "superseded")
                newest.path.rename(newest.path.with_name(name))


def _thin(project: Path) -> None:
    for backup in superfluous(list_backups(project), datetime.now(UTC)):
        if not backup.side_file.exists():
            backup.path.unlink(missing_ok=True)


@contextmanager
def _explained(project: Path) -> Iterator[None]:
    folder = backup_folder(project)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise SaveFailed(folder, f"backup not saved: {error.strerror}.") from error


def superfluous(backups: Iterable[Backup], now: datetime) -> list[Backup]:
    """Of `backups`, newest first, those whose hour, day, week or month has a newer one."""
    routine = [backup for backup in backups if backup.reason not in NEVER_THINNED]
    periods: dict[str, Backup] = {}
    for backup in routine[NEWEST_KEPT:]:
        period = next(period for age, period in THINNING if now - backup.time <= age)
        periods.setdefault(backup.time.strftime(period), backup)
    return [backup for backup in routine[NEWEST_KEPT:] if backup not in periods.values()]


def restore(project: Path, backup: Path) -> Path | None:
    """Put a backup in the place of a closed project. Returns where the replaced file is kept."""
    require_file(backup)
    with explained(backup), connect(backup) as db:
        require_known_version(db, backup)
        require_sound(db, backup)
    try:
        with WriterLock(project), atomic_file(project.resolve()) as temporary:
            shutil.copyfile(backup, temporary)
            kept = _set_aside(project) if project.exists() else None
            # SQLite would play the old file's journal into the restored one.
            journal_of(project).unlink(missing_ok=True)
    except OSError as error:
        raise SaveFailed(project, f"not restored ({error.strerror}).") from error
    return kept


def _set_aside(project: Path) -> Path:
    with suppress(CuratorError):
        return back_up(project, "restore").path
    folder = backup_folder(project)
    folder.mkdir(parents=True, exist_ok=True)
    time = datetime.now(UTC).strftime(_TIME)
    return Path(shutil.copyfile(project, folder / f"damaged-{time}.curator"))
