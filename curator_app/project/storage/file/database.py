"""The SQLite file itself: connecting, the writer's lock, and SQLite's errors in plain words."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout
from sqlite_utils import Database

from curator_app.errors import InputError
from curator_app.project.storage.file.connection import EscapingConnection
from curator_app.project.storage.file.failures import (
    ProjectDamaged,
    ProjectInUse,
    ProjectTooNew,
    SaveFailed,
)
from curator_app.project.storage.file.stamps import last_two_stamps, stamp_of
from curator_app.project.storage.schema import APPLICATION_ID, migrations

SECONDS_TO_WAIT_FOR_A_LOCK = 20.0

_CACHE_KB = 65536
"""With the default 2 MB, a large group's decision flushes the journal many times."""
_SQLITE_HEADER = b"SQLite format 3\0"
_APPLICATION_ID_AT = slice(68, 72)
_NO_WHOLE_PROJECT = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_READ_ONLY = "Make the file and its folder writable, or work on a copy in another folder."
_WRITE_FAILURES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "the disk reported an error. Check that it is connected and has space.",
    sqlite3.SQLITE_READONLY: f"the file is read-only. {_READ_ONLY}",
    sqlite3.SQLITE_CANTOPEN: f"its folder cannot be written to. {_READ_ONLY}",
    sqlite3.SQLITE_PERM: f"its folder cannot be written to. {_READ_ONLY}",
}


def connect(path: Path | None) -> Database:
    """Connect to a file that exists, or to a new database in memory."""
    connection = sqlite3.connect(
        ":memory:" if path is None else address(path),
        uri=True,
        timeout=SECONDS_TO_WAIT_FOR_A_LOCK,
        check_same_thread=False,
        factory=EscapingConnection,
    )
    try:
        # The default rollback journal stays. Unlike a write-ahead log, it leaves every commit in
        # the one file, so a copy is whole even if it is made after a crash or on a network drive.
        # EXTRA also syncs the journal's removal, without which a power cut undoes the last commit.
        connection.execute("PRAGMA synchronous = EXTRA")
        # On macOS a plain sync leaves the data in the drive's own cache.
        connection.execute("PRAGMA fullfsync = ON")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA trusted_schema = OFF")
    except sqlite3.Error:
        connection.close()
        raise
    return Database(connection, execute_plugins=False)


@contextmanager
def small_cache(db: Database) -> Iterator[None]:
    """For reading each page once, where filling a large cache only costs time."""
    db.conn.execute("PRAGMA cache_size = -2000")
    try:
        yield
    finally:
        db.conn.execute(f"PRAGMA cache_size = -{_CACHE_KB}")


def address(path: Path) -> str:
    """The URI by which SQLite opens a file."""
    # mode=rw never creates a file. A Windows share goes in the path: SQLite refuses a host.
    spelling = path.absolute().as_posix()
    return f"file://{'' if spelling[0] == '/' else '/'}{quote(os.fsencode(spelling), '/:')}?mode=rw"


def journal_of(path: Path) -> Path:
    """Where SQLite keeps the old pages of a file during a transaction."""
    return Path(f"{path.resolve()}-journal")


def copy_into(path: Path, source: Database) -> None:
    """Write a whole database to a new file, which the caller flushes."""
    path.touch()
    with connect(path) as copy, small_cache(copy), small_cache(source):
        # The writer waits during the copy, so nothing is flushed meanwhile.
        copy.execute("PRAGMA synchronous = OFF")
        copy.execute("PRAGMA journal_mode = OFF")
        source.conn.backup(copy.conn)


def is_project(path: Path) -> bool:
    """Tell a project from a corpus by its first bytes."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(100)
    return (
        head.startswith(_SQLITE_HEADER)
        and int.from_bytes(head[_APPLICATION_ID_AT]) == APPLICATION_ID
    )


def require_file(path: Path) -> None:
    """Raises `InputError` unless there is a file at `path`."""
    if path.is_dir():
        raise InputError(path, "this is a folder. Give a project file.")
    if not path.exists():
        raise InputError(path, "there is no such project. `curator new` makes one.")


def require_known_version(db: Database, path: Path) -> None:
    """Refuse any database but a project of this version or an earlier one."""
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        if not db.table_names():
            raise damaged(path, "it is empty")
        raise InputError(path, "this database is not a Curator project. Choose a project file.")
    with connect(None) as blank:
        known = {migration.name for migration in migrations.pending(blank)}
    applied = {migration.name for migration in migrations.applied(db)}
    if not applied:
        raise damaged(path, "its version is missing")
    if applied - known:
        raise ProjectTooNew(
            path, "a newer version of Curator saved this project. Update Curator to open it."
        )


def require_sound(db: Database, path: Path, *, indexes_too: bool = False) -> None:
    """Raises `ProjectDamaged` if SQLite finds a fault in any page."""
    (verdict,) = db.execute(f"PRAGMA {'integrity' if indexes_too else 'quick'}_check(1)").fetchone()
    if verdict != "ok":
        raise damaged(path, verdict.splitlines()[-1])
    if stamp_of(db.conn) and not last_two_stamps(db.conn):
        raise damaged(path, "it was overwritten in the middle of a save")


def stamps_on_disk(path: Path) -> tuple[int, ...]:
    """`last_two_stamps` of whatever lies at `path` now, past any cache or journal."""
    # Through SQLite, because closing the file in any other way drops this process's locks on it.
    with closing(sqlite3.connect(f"{address(path)}&immutable=1", uri=True)) as connection:
        try:
            return last_two_stamps(connection)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in _NO_WHOLE_PROJECT:
                return ()
            raise


def start_check(path: Path) -> Future[None]:
    """`require_sound` on another thread, which SQLite lets run on another core."""

    def check() -> None:
        with explained(path), connect(path) as db, small_cache(db):
            require_sound(db, path)

    thread = ThreadPoolExecutor(1, "curator-check")
    started = thread.submit(check)
    thread.shutdown(wait=False)
    return started


def damaged(path: Path, cause: str) -> ProjectDamaged:
    """The error for a damaged project, with the way to its backups."""
    return ProjectDamaged(
        path,
        f"the project is damaged, or is not a Curator project ({cause}). "
        "`curator restore PROJECT` lists its backups.",
    )


@contextmanager
def explained(path: Path, *, writing: bool = False) -> Iterator[None]:
    """Turn the failures that a disk or another program can cause into messages."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        unreadable = str(error) == "malformed JSON"  # SQLite has no code for this
        if unreadable or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path, str(error)) from error
        if code == sqlite3.SQLITE_BUSY:
            failure = SaveFailed if writing else ProjectInUse
            raise failure(path, "another program has locked it. Close that and retry.") from error
        if code not in _WRITE_FAILURES:
            raise
        if writing:
            raise SaveFailed(path, f"not saved: {_WRITE_FAILURES[code]}") from error
        raise InputError(path, f"cannot be read ({error}). Check its permissions.") from error


class WriterLock:
    """Lets one window or command write. The system frees it when its process dies."""

    def __init__(self, path: Path) -> None:
        real = path.resolve()
        self._file = real.with_name(f".{real.name}.lock")
        self._lock = FileLock(self._file, timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise ProjectInUse(
                path,
                "the project is open in another window or command. Close it there first. "
                "`report`, `export` and `check` work meanwhile.",
            ) from None
        except OSError as error:
            raise SaveFailed(
                path, f"nothing can be saved here ({error.strerror}). {_READ_ONLY}"
            ) from error

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.release()

    def release(self) -> None:
        # Removed while still held, so that nobody locks a file that is about to vanish.
        # Windows refuses that, and there the lock removes its own file.
        with suppress(OSError):
            self._file.unlink()
        self._lock.release()
