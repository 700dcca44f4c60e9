"""Every commit of an open project: to its own file or not at all, and then to a second place."""

from __future__ import annotations

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from curator_app.errors import InputError
from curator_app.project.storage.file import backups
from curator_app.project.storage.file.database import stamps_on_disk
from curator_app.project.storage.file.failures import ProjectDamaged, ProjectReplaced, SaveFailed
from curator_app.project.storage.file.stamps import set_stamp, stamp_of
from curator_app.project.storage.recovery import rescues, side_file
from curator_app.project.storage.recovery.leftovers import FAILURES, settle
from curator_app.project.storage.recovery.side_file import SideFile

logger = logging.getLogger(__name__)

ROWS_OF_A_SMALL_STEP = 5000
BYTES_COPIED_FOR_A_ROW = 1000
"""A backup copies about so many bytes in the time that the side file takes for one row."""

_GONE = "was deleted or moved while open"
_REPLACED = "was replaced by another file while open"


class FileGuard:
    """Its callers hold `mutex`, except where a method says not."""

    def __init__(self, path: Path, db: Database, mutex: threading.RLock) -> None:
        self.replaced: ProjectReplaced | None = None
        self.backup_failure: SaveFailed | None = None
        """Why the work has no second copy."""
        self._path, self._db, self._mutex = path, db, mutex
        # Pages that a large transaction wrote early would make the file look like a stranger's.
        db.execute("PRAGMA cache_spill = OFF")
        self._opened = self._seen = path.stat()
        self._stamp = self._stamp_at_opening = stamp_of(db.conn)
        self._backup: backups.Backup | None = None
        """The one that the side file goes on from."""
        self._side: SideFile | None = None
        self._reported = False
        thread = ThreadPoolExecutor(1, "curator-backup")
        self._first_backup = thread.submit(self._find_first_backup)
        thread.shutdown(wait=False)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """When it ends well, the work would survive both a crash and the loss of the file."""
        self.require_own_file()
        self._start_side_file()
        first = self._stamp == self._stamp_at_opening
        with self._stamped():
            yield
        if first and self._stamp != self._stamp_at_opening and self.replaced is None:
            # A colleague's copy then differs from ours in both of the last two stamps.
            with suppress(SaveFailed, sqlite3.Error), self._stamped(even_if_empty=True):
                pass
            self._reported = False

    def look(self, *, closely: bool = False) -> None:
        """Set `replaced`, after rescuing the work, if the file is no longer the project's own."""
        if self.replaced is None and (event := self._what_happened(closely)):
            self.replaced = self._rescue(event)

    def require_own_file(self) -> None:
        """Raises `ProjectReplaced` unless the file is as this project's last commit left it."""
        self.look(closely=True)
        if self.replaced is not None:
            self._reported = True
            raise self.replaced.with_traceback(None)

    def back_up_if_due(self) -> backups.Backup | None:
        """Called without `mutex`, so that reads go on, and a commit waits only for the copying."""
        self._first_backup.result()
        try:
            with self._mutex:
                self.look(closely=True)
                if self.replaced is not None:
                    return None
                if self.backup_failure is not None:
                    self._go_on_from_new_backup()
                    return self._backup
                self._start_side_file()  # which spares the first key
            return backups.back_up(self._path, "working") if backups.is_due(self._path) else None
        except FAILURES as error:
            raise _no_backup(self._path, error) from error

    def close(self) -> None:
        """Close the connection and make the closing backup. Raises an unreported replacement."""
        self._first_backup.result()
        self.look(closely=True)
        self._db.close()
        if self.replaced is None:
            self._back_up_on_closing()
        elif not self._reported:
            self._reported = True
            raise self.replaced

    @contextmanager
    def _stamped(self, *, even_if_empty: bool = False) -> Iterator[None]:
        connection = self._db.conn
        try:
            connection.execute("BEGIN")
            stamp = set_stamp(connection)  # first, so that any journal holds the old stamps
            untouched = _changes_made(connection)
            yield
            if even_if_empty or _changes_made(connection) != untouched:
                self._stop_if_replaced()  # a long transaction leaves time for that
                connection.execute("COMMIT")
                self._stamp = stamp
                self._keep_second_copy()
        except Exception:
            self._db.rollback()
            self.require_own_file()  # the better explanation of any failure
            raise
        finally:
            self._db.rollback()

    def _keep_second_copy(self) -> None:
        """In the side file, or after a large step such as an import, as a backup."""
        if self._side is None:
            return self._stop_if_replaced()
        most_rows = max(ROWS_OF_A_SMALL_STEP, self._seen.st_size // BYTES_COPIED_FOR_A_ROW)
        try:
            if self._side.can_take(most_rows):
                with self._side.taking():
                    self._stop_if_replaced()
            else:
                self._go_on_from_new_backup()
        except FAILURES as error:
            self._stop_if_replaced()
            self._lose_second_copy(error)

    def _find_first_backup(self) -> None:
        try:
            backup = backups.up_to_date(self._path) or backups.back_up(self._path, "opening")
            if self._stamp in stamps_on_disk(backup.path)[:1]:
                self._backup = backup
        except FAILURES as error:
            self._lose_second_copy(error)

    def _start_side_file(self) -> None:
        self._first_backup.result()
        if self._side is None and self.backup_failure is None:
            try:
                if self._backup is None:
                    self._go_on_from_new_backup()
                else:
                    self._side = SideFile(self._backup.side_file, self._db)
            except FAILURES as error:
                self._lose_second_copy(error)

    def _go_on_from_new_backup(self) -> None:
        backup = backups.back_up(self._path, "working")
        self._stop_if_replaced()
        self._detach()
        self._side = SideFile(backup.side_file, self._db)
        if self._backup is not None:
            side_file.remove(self._backup.side_file)
        self._backup, self.backup_failure = backup, None

    def _detach(self) -> None:
        if self._side is not None:
            self._side.detach()
        self._side = None

    def _lose_second_copy(self, error: Exception) -> None:
        """Work goes on, since the project's own file still takes it."""
        self._detach()
        if self.backup_failure is None and not isinstance(error, ProjectDamaged):
            logger.warning("%s", _no_backup(self._path, error))
        self.backup_failure = _no_backup(self._path, error)

    def _stop_if_replaced(self) -> None:
        if event := self._what_happened(closely=True):
            raise SaveFailed(self._path, f"not saved: the file {event}.")

    def _what_happened(self, closely: bool) -> str | None:
        try:
            now = self._path.stat()
            # Windows lets nobody rename over an open file, and its shares renumber their files.
            if os.name == "posix" and not os.path.samestat(now, self._opened):
                return _REPLACED
            touched = (now.st_size, now.st_mtime_ns) != (self._seen.st_size, self._seen.st_mtime_ns)
            if (closely or touched) and self._stamp not in stamps_on_disk(self._path)[:1]:
                return _REPLACED
            self._seen = now
        except (FileNotFoundError, NotADirectoryError):
            return _GONE
        except (OSError, sqlite3.OperationalError):
            pass  # a fault of the disk, which SQLite reports when it next reads or writes
        return None

    def _rescue(self, event: str) -> ProjectReplaced:
        self._first_backup.result()
        self._detach()
        rescue = None
        try:
            rescue = self._make_rescue()
            outcome = "The new file holds all that was saved. Open it again."
            if rescue is not None:
                outcome = rescues.how_to_merge(self._path, rescue)
        except FAILURES as error:
            outcome = (
                f"No rescue could be made ({error}). When you open the project, Curator rescues "
                f"what it finds in {backups.backup_folder(self._path)}, where the backups are too."
            )
        return ProjectReplaced(self._path, f"the file {event}. {outcome}", rescue)

    def _make_rescue(self) -> Path | None:
        if self._backup is not None and self.backup_failure is None:
            return settle(self._path, self._backup, "closing")
        # The connection still reads a file that was only renamed over.
        if not self._path.exists() or not os.path.samestat(self._path.stat(), self._opened):
            rescue = rescues.publish_from(self._path, self._db)
            if self._backup is not None:
                side_file.remove(self._backup.side_file)
            return rescue
        raise SaveFailed(self._path, "it was overwritten while no second copy could be kept")

    def _back_up_on_closing(self) -> None:
        self._side = None  # it was closed with the connection
        try:
            if self._backup is None or self.backup_failure is not None:
                backups.back_up(self._path, "closing")
                if self._backup is not None:
                    side_file.remove(self._backup.side_file)
                self.backup_failure = None
            elif rescue := settle(self._path, self._backup, "closing"):
                advice = rescues.how_to_merge(self._path, rescue)
                logger.warning("%s was changed by another program. %s", self._path, advice)
        except FAILURES as error:
            self._lose_second_copy(error)


def _changes_made(connection: sqlite3.Connection) -> tuple[int, int]:
    return connection.total_changes, connection.execute("PRAGMA schema_version").fetchone()[0]


def _no_backup(project: Path, cause: object) -> SaveFailed:
    if isinstance(cause, InputError):
        cause = cause.problem.partition("not saved: ")[2].rstrip(".") or cause.problem
    return SaveFailed(
        backups.backup_folder(project),
        f"no backup could be made ({getattr(cause, 'strerror', None) or cause}). "
        f"Your work is saved in {project.name}, but has no second copy.",
    )
