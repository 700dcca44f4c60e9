"""The safety copy: a project as it was opened, and every statement that has changed it since.

It lies in a folder among the backups for as long as the project is open. Adding a line to a
list costs a key press little, so the statements are run on the copy only now and then.
"""

from __future__ import annotations

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, Self, TextIO

from filelock import FileLock
from sqlite_utils import Database

from curator_app.project.storage.file.backups import backup_folder
from curator_app.project.storage.file.connection import repeat
from curator_app.project.storage.file.database import connect, copy_into, explained
from curator_app.project.storage.recovery.stamps import set_stamp, stamp_of

_PREFIX = "open-"
_BEGIN, _SAVED = "begin", "saved\n"
_HEADER_BYTES = 100
_BLOCK_BYTES = 1 << 20


class _Transaction(NamedTuple):
    before: int
    after: int
    statements: list[str]
    saved: bool


class SafetyCopy:
    """Locked while in use, so that one which can be locked was left by a crash."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.file = folder / "project.curator"
        self._lock = FileLock(folder / "lock", timeout=0, thread_local=False)
        self._lock.acquire()
        self._list: TextIO | None = None
        self._lists_made = 0

    @classmethod
    def new(cls, project: Path) -> Self:
        """An empty one, for `fill`."""
        backup_folder(project).mkdir(parents=True, exist_ok=True)
        return cls(Path(tempfile.mkdtemp(prefix=_PREFIX, dir=backup_folder(project))))

    @staticmethod
    def folders(project: Path) -> list[Path]:
        """Those of the project's safety copies, in use or left behind."""
        return sorted(backup_folder(project).glob(f"{_PREFIX}*"))

    def fill(self, project: Path, stamp: int) -> None:
        """Copy the project, provided that it still has this stamp."""
        unfinished = self.folder / "unfinished"
        with explained(self.folder, writing=True), connect(project) as source:
            copy_into(unfinished, source)
            with connect(unfinished) as copy:
                if stamp_of(copy.conn) != stamp:
                    return
        unfinished.replace(self.file)

    def note(self, before: int, after: int, statements: Sequence[str]) -> None:
        """Put a transaction on disk, just before the project commits it."""
        if self._list is None:
            self._lists_made += 1
            self._list = (self.folder / f"{self._lists_made:06}.changes").open("x", newline="")
        self._list.write(f"{_BEGIN} {before} {after}\n")
        self._list.writelines(f"{statement}\n" for statement in statements)
        self._list.flush()
        os.fsync(self._list.fileno())

    def confirm(self) -> None:
        """Note that the commit succeeded. After a power cut the project's stamp shows the same."""
        assert self._list is not None
        self._list.write(_SAVED)
        self._list.flush()

    def end_list(self) -> list[Path]:
        """The lists of changes so far, for `catch_up`. Later transactions go into a new one."""
        ended, self._list = self._list, None
        if ended is not None:
            with suppress(OSError):  # a failed write was reported when it happened
                ended.close()
        return sorted(self.folder.glob("*.changes"))

    def catch_up(self, lists: Sequence[Path], project_stamp: int | None = None) -> None:
        """Run the transactions that were saved, or that led to `project_stamp`, on the copy."""
        with explained(self.folder, writing=True), connect(self.file) as db, db.atomic():
            for each in (each for path in lists for each in _transactions(path)):
                if (each.saved or each.after == project_stamp) and each.before == stamp_of(db.conn):
                    for statement in each.statements:
                        repeat(statement, db.conn)
                    set_stamp(db.conn, each.before, each.after)
        for path in lists:
            path.unlink()

    def equals(self, project: Path) -> bool:
        """Whether a closed project holds just what the copy does."""
        with suppress(OSError, sqlite3.DatabaseError):
            if _same_pages(self.file, project):
                return True
            with connect(self.file) as ours, connect(project) as theirs:
                return _same_rows(ours, theirs)
        return False

    def release(self) -> None:
        """Leave the folder for the next opening to deal with."""
        self.end_list()
        self._lock.release()

    def discard(self) -> None:
        """Remove the folder, once its work is in a backup or a rescue."""
        with suppress(OSError):  # first, so that a crash cannot leave a copy without its changes
            self.file.unlink()
        self.release()
        shutil.rmtree(self.folder, ignore_errors=True)


def _transactions(path: Path) -> Iterator[_Transaction]:
    last = None
    with path.open(encoding="ascii", errors="replace", newline="\n") as lines:
        for line in lines:
            if not line.endswith("\n"):  # cut short by a crash
                break
            if line.startswith(_BEGIN):
                if last is not None:
                    yield last
                _, before, after = line.split()
                last = _Transaction(int(before), int(after), [], saved=False)
            elif last is not None and line == _SAVED:
                yield last._replace(saved=True)
                last = None
            elif last is not None:
                last.statements.append(line)
    if last is not None:
        yield last


def _same_pages(first: Path, second: Path) -> bool:
    with first.open("rb") as ours, second.open("rb") as theirs:
        # The headers count their commits, and so differ after the first bytes.
        if ours.read(_HEADER_BYTES)[:24] != theirs.read(_HEADER_BYTES)[:24]:
            return False
        while (block := ours.read(_BLOCK_BYTES)) == theirs.read(_BLOCK_BYTES):
            if not block:
                return True
    return False


def _same_rows(ours: Database, theirs: Database) -> bool:
    """Slower than `_same_pages`, but blind to what lies in unused space."""
    (verdict,) = theirs.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok" or ours.schema != theirs.schema:
        return False
    for table in ours.table_names():
        sql = 'SELECT * FROM "{}"'.format(table.replace('"', '""'))
        with closing(ours.execute(sql)) as first, closing(theirs.execute(sql)) as second:
            if any(one != other for one, other in zip_longest(first, second)):
                return False
    return True
