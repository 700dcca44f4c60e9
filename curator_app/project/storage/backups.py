"""Automatic copies of a project, thinned as they age, and going back to one."""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal

from curator_app.errors import CuratorError
from curator_app.files.atomic import atomic_file
from curator_app.locations import data_folder
from curator_app.project.storage.database import (
    WriterLock,
    connect,
    explained,
    require_file,
    require_known_version,
    require_sound,
)
from curator_app.project.storage.failures import SaveFailed

Reason = Literal["closing", "working", "migration", "restore"]

INTERVAL_WHILE_WORKING = timedelta(minutes=15)
NEWEST_KEPT = 3
# (up to this age, one backup for each distinct value of this time format)
THINNING = (
    (timedelta(hours=12), "%Y %m %d %H"),
    (timedelta(days=7), "%Y %m %d"),
    (timedelta(days=60), "%G week %V"),
    (timedelta.max, "%Y %m"),
)
_STAMP = "%Y%m%dT%H%M%S.%fZ"


@dataclass(frozen=True)
class Backup:
    path: Path
    time: datetime
    reason: str
    decided: int
    """The number of decided mentions in it."""


def backup_folder(project: Path) -> Path:
    """Named after the project's path, since a damaged file can tell nothing about itself."""
    digest = hashlib.sha256(bytes(project.resolve())).hexdigest()[:12]
    return data_folder() / "backups" / f"{project.resolve().stem[:40]}-{digest}"


def list_backups(project: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in backup_folder(project).glob("[0-9]*.curator"):
        with suppress(ValueError):  # a file that someone else put there
            stamp, reason, decided = path.stem.split("_")
            time = datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC)
            found.append(Backup(path, time, reason, int(decided)))
    return sorted(found, key=lambda backup: backup.time, reverse=True)


def back_up(project: Path, reason: Reason) -> Backup:
    """Uses a connection of its own, so any thread may call it while the project is open."""
    now = datetime.now(UTC)
    folder = backup_folder(project)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with explained(project), connect(project) as source:
            require_known_version(source, project)
            (decided,) = source.execute(
                "SELECT count(*) FROM mentions WHERE present AND status != 'open'"
            ).fetchone()
            path = folder / f"{now.strftime(_STAMP)}_{reason}_{decided}.curator"
            with explained(path, writing=True), atomic_file(path) as temporary:
                temporary.touch()
                with connect(temporary) as copy:
                    # The writer waits during the copy, so the one flush comes after it.
                    copy.execute("PRAGMA synchronous = OFF")
                    source.conn.backup(copy.conn)
                    require_sound(copy, project)  # a damaged copy must not thin out sound ones
        for backup in superfluous(list_backups(project), now):
            backup.path.unlink(missing_ok=True)
    except OSError as error:
        raise SaveFailed(folder, f"no backup could be made ({error.strerror}).") from error
    return Backup(path, now, reason, decided)


def back_up_if_changed(project: Path, reason: Reason) -> Backup | None:
    newest = list_backups(project)[:1]
    if not project.exists() or (newest and newest[0].time.timestamp() > project.stat().st_mtime):
        return None
    return back_up(project, reason)


def back_up_if_due(project: Path) -> Backup | None:
    """For a window to call now and then, off its interface thread."""
    newest = list_backups(project)[:1]
    if newest and datetime.now(UTC) - newest[0].time < INTERVAL_WHILE_WORKING:
        return None
    return back_up_if_changed(project, "working")


def superfluous(backups: Iterable[Backup], now: datetime) -> list[Backup]:
    """Of `backups`, newest first, those whose hour, day, week or month has a newer one."""
    routine = [backup for backup in backups if backup.reason not in ("migration", "restore")]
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
    lock = WriterLock(project)
    try:
        kept = _set_aside(project) if project.exists() else None
        with atomic_file(project.resolve()) as temporary:
            shutil.copyfile(backup, temporary)
            # SQLite would play the old file's journal into the restored one.
            Path(f"{project.resolve()}-journal").unlink(missing_ok=True)
    except OSError as error:
        raise SaveFailed(project, f"not restored ({error.strerror}).") from error
    finally:
        lock.release()
    return kept


def _set_aside(project: Path) -> Path:
    with suppress(CuratorError):
        return back_up(project, "restore").path
    folder = backup_folder(project)
    folder.mkdir(parents=True, exist_ok=True)
    stamp = datetime.now(UTC).strftime(_STAMP)
    return Path(shutil.copyfile(project, folder / f"damaged-{stamp}.curator"))
