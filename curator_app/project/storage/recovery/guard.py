"""Watches over the file of an open project, and rescues the work if the file is replaced."""

from __future__ import annotations

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlite_utils import Database

from curator_app.errors import InputError
from curator_app.files.atomic import flush_file
from curator_app.project.storage.file import backups
from curator_app.project.storage.file.connection import RecordingConnection
from curator_app.project.storage.file.failures import ProjectDamaged, ProjectReplaced, SaveFailed
from curator_app.project.storage.recovery import rescues
from curator_app.project.storage.recovery.leftovers import FAILURES, settle
from curator_app.project.storage.recovery.safety_copy import SafetyCopy
from curator_app.project.storage.recovery.stamps import renew_stamp, stamp_of, stamp_on_disk

logger = logging.getLogger(__name__)

_GONE = "was deleted or moved while open"
_REPLACED = "was replaced by another file while open"


class FileGuard:
    """Every commit goes through it. Its callers hold `turn`, except where a method says not."""

    def __init__(self, path: Path, db: Database, turn: threading.RLock) -> None:
        self.replaced: ProjectReplaced | None = None
        self.backup_failure: SaveFailed | None = None
        """Why the safety copy is not being kept, or why the closing backup was not made."""
        self._path, self._db, self._turn = path, db, turn
        self._real = path.resolve()
        self._opened = self._seen = path.stat()
        self._stamp = stamp_of(db.conn)
        self._copy: SafetyCopy | None = None
        self._copy_in_use = threading.Lock()
        self._reported = False
        thread = ThreadPoolExecutor(1, "curator-safety-copy")
        self._copying = thread.submit(self._start_copy)
        thread.submit(self._flush_copy)
        thread.shutdown(wait=False)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit to the project's own file or not at all, and tell the safety copy."""
        connection = self._db.conn
        assert isinstance(connection, RecordingConnection)
        self._copying.result()
        self.require_own_file()
        try:
            connection.execute("BEGIN")
            stamp = renew_stamp(connection, self._real)
            untouched = _changes_made(connection)
            statements: list[str] = []
            connection.recorded = statements
            yield
            connection.recorded = None
            if _changes_made(connection) != untouched:
                self._commit(stamp, statements)
        except Exception:
            self._end_transaction()
            self.require_own_file()  # the better explanation of any failure
            raise
        finally:
            self._end_transaction()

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
        """Called without `turn`: it works on the safety copy, so that no key has to wait."""
        self._copying.result()
        with self._turn:
            self.look(closely=True)
            if self.replaced is not None:
                return None
            if self.backup_failure is not None:
                self._start_copy()
            if self.backup_failure is not None or (copy := self._copy) is None:
                raise self.backup_failure or _no_backup(self._path, "it keeps changing")
            lists = copy.end_list()
        with self._copy_in_use:
            if self._copy is not copy:
                return None
            try:
                copy.catch_up(lists)
                due = backups.is_due(self._path)
                return backups.back_up(self._path, "working", copy.file) if due else None
            except FAILURES as error:
                raise _no_backup(self._path, error) from error

    def close(self) -> None:
        """Close the connection and make the closing backup. Raises an unreported replacement."""
        wait([self._copying])
        self.look(closely=True)
        self._db.close()
        if self.replaced is None:
            with self._copy_in_use:
                self._back_up_on_closing()
        elif not self._reported:
            self._reported = True
            raise self.replaced

    def _start_copy(self) -> None:
        copy = None
        try:
            copy = SafetyCopy.new(self._path)
            copy.fill(self._path, self._stamp)
        except FAILURES as error:
            self._lose_copy(error)
        if copy is not None and copy.file.exists():
            copy, self._copy, self.backup_failure = self._copy, copy, None
        if copy is not None:
            copy.discard()

    def _flush_copy(self) -> None:
        """Nothing waits for this, which matters only if the power fails too."""
        with self._copy_in_use, suppress(OSError):
            if self._copy is not None:
                flush_file(self._copy.file)

    def _lose_copy(self, error: Exception) -> None:
        """Work goes on, since the project's own file still takes it."""
        if self.backup_failure is None and not isinstance(error, ProjectDamaged):
            logger.warning("%s", _no_backup(self._path, error))
        self.backup_failure = _no_backup(self._path, error)

    def _commit(self, stamp: int, statements: list[str]) -> None:
        try:
            if self._copy is not None and self.backup_failure is None:
                self._copy.note(self._stamp, stamp, statements)
        except OSError as error:
            self._lose_copy(error)
        if event := self._what_happened(closely=True):  # a long transaction leaves time for that
            raise SaveFailed(self._path, f"not saved: the file {event}.")
        self._db.conn.execute("COMMIT")
        self._stamp = stamp
        try:
            if self._copy is not None and self.backup_failure is None:
                self._copy.confirm()
        except OSError as error:
            self._lose_copy(error)
        with suppress(OSError, sqlite3.OperationalError):  # the next look explains these
            if stamp_on_disk(self._path, with_tables=True) != stamp:
                self.replaced = self._rescue(_REPLACED)

    def _end_transaction(self) -> None:
        assert isinstance(self._db.conn, RecordingConnection)
        self._db.conn.recorded = None
        self._db.rollback()

    def _what_happened(self, closely: bool) -> str | None:
        try:
            now = self._path.stat()
            # Windows lets nobody rename over an open file, and its shares renumber their files.
            if os.name == "posix" and not os.path.samestat(now, self._opened):
                return _REPLACED
            touched = (now.st_size, now.st_mtime_ns) != (self._seen.st_size, self._seen.st_mtime_ns)
            if (closely or touched) and stamp_on_disk(self._path) != self._stamp:
                return _REPLACED
            self._seen = now
        except (FileNotFoundError, NotADirectoryError):
            return _GONE
        except (OSError, sqlite3.OperationalError):
            pass  # a fault of the disk, which SQLite reports when it next reads or writes
        return None

    def _rescue(self, event: str) -> ProjectReplaced:
        wait([self._copying])
        with self._copy_in_use:
            copy, self._copy = self._copy, None
            try:
                rescue = self._make_rescue(copy)
            except FAILURES as error:
                if copy is None:
                    outcome = f"No rescue could be made ({error}). Restore a backup."
                else:
                    copy.release()
                    outcome = (
                        f"What was saved is kept in {copy.folder}, but no project could be made "
                        f"of it ({error}). Curator tries again when you open the project."
                    )
                return ProjectReplaced(self._path, f"the file {event}. {outcome}")
        if rescue is None:
            outcome = "The new file holds all that was saved. Open it again."
        else:
            outcome = rescues.how_to_merge(self._path, rescue)
        return ProjectReplaced(self._path, f"the file {event}. {outcome}", rescue)

    def _make_rescue(self, copy: SafetyCopy | None) -> Path | None:
        if copy is not None and self.backup_failure is None:
            return settle(self._path, copy, "closing")
        # With no whole safety copy, the connection still reads a file that was only renamed over.
        if not self._path.exists() or not os.path.samestat(self._path.stat(), self._opened):
            rescue = rescues.publish_from(self._path, self._db)
            if copy is not None:
                copy.discard()
            return rescue
        raise SaveFailed(self._path, "it was overwritten while no safety copy could be kept")

    def _back_up_on_closing(self) -> None:
        copy, self._copy = self._copy, None
        if copy is not None and self.backup_failure is None:
            try:
                if rescue := settle(self._path, copy, "closing"):
                    advice = rescues.how_to_merge(self._path, rescue)
                    logger.warning("%s was changed by another program. %s", self._path, advice)
                return
            except FAILURES:
                pass  # the file itself may still give a backup
        try:
            if backups.has_changed(self._path):
                backups.back_up(self._path, "closing")
            self.backup_failure = None
        except FAILURES as error:
            self._lose_copy(error)
        if copy is not None:
            copy.discard()


def _changes_made(connection: sqlite3.Connection) -> tuple[int, int]:
    return connection.total_changes, connection.execute("PRAGMA schema_version").fetchone()[0]


def _no_backup(project: Path, cause: object) -> SaveFailed:
    if isinstance(cause, InputError):
        cause = cause.problem.removeprefix("not saved: ").rstrip(".")
    return SaveFailed(
        backups.backup_folder(project),
        f"no backup could be made ({getattr(cause, 'strerror', None) or cause}). "
        f"Your work is saved in {project.name}, but has no second copy.",
    )
