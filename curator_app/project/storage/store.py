"""An open project: opening its file, bringing it up to date, transactions, and closing."""

from __future__ import annotations

import logging
import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sqlite_utils import Database

from curator_app.errors import InputError
from curator_app.files.atomic import atomic_file
from curator_app.project.storage.contents import Contents
from curator_app.project.storage.file import backups
from curator_app.project.storage.file.database import (
    WriterLock,
    connect,
    copy_into,
    explained,
    journal_of,
    require_file,
    require_known_version,
    require_sound,
    start_check,
)
from curator_app.project.storage.file.failures import ProjectReplaced, SaveFailed
from curator_app.project.storage.file.stamps import remove_stamp, stamp_of, start_stamping
from curator_app.project.storage.grouping import regroup_if_outdated
from curator_app.project.storage.recovery import rescues
from curator_app.project.storage.recovery.guard import FileGuard
from curator_app.project.storage.recovery.leftovers import recover_if_closed
from curator_app.project.storage.schema import APPLICATION_ID, migrations

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

logger = logging.getLogger(__name__)


class Store(Contents):
    """Made by `create`, `open`, `read` or `in_memory`, and safe to share between threads."""

    def __init__(
        self, path: Path, db: Database, lock: WriterLock | None = None, read_only: bool = False
    ) -> None:
        super().__init__(path, db)
        self.read_only = read_only
        self.guest: str | None = None
        """The name to record until the project is closed, in place of its curator's."""
        self.open_ontologies: dict[int, Ontology] = {}
        """By binding id; filled by `bindings.ontology_of`."""
        self._lock = lock
        self._check: Future[None] | None = None
        self._guard: FileGuard | None = None
        self._rescued: Database | None = None

    @classmethod
    def create(cls, path: Path) -> Self:
        """Make an empty project, never over an existing file, and open it."""
        path = Path(path)
        if path.exists():
            raise InputError(path, "this file exists already. Choose another name.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            recover_if_closed(path.absolute())
            with explained(path, writing=True), atomic_file(path) as temporary:
                temporary.touch()
                with connect(temporary) as db:
                    _initialize(db)
        except OSError as error:
            raise SaveFailed(path, f"not made ({error.strerror}). Try another folder.") from error
        return cls.open(path)

    @classmethod
    def open(cls, path: Path, curator: str | None = None, *, check_later: bool = False) -> Self:
        """Open as the one writer, bringing a file of an older version up to date.

        With `check_later` the search for damage goes on beside the first reads, until
        `finish_check` or the first write.
        """
        path = Path(path).absolute()
        _prepare(path)
        with ExitStack() as on_failure, explained(path, writing=True):
            lock = WriterLock(path)
            on_failure.callback(lock.release)
            db = on_failure.enter_context(connect(path))
            require_known_version(db, path)
            check_later = check_later and bool(stamp_of(db.conn)) and not migrations.pending(db)
            # If it was overwritten amid a commit's writes, only the last of those are in it.
            suspect = bool(rescues.unmerged(path))
            if suspect or not check_later:
                require_sound(db, path, indexes_too=suspect)
            if not os.access(path, os.W_OK):
                raise SaveFailed(path, "the file is read-only. Make it writable, or open a copy.")
            if outdated := migrations.pending(db):
                backups.back_up(path, "migration")
                migrations.apply(db)
                with suppress(sqlite3.OperationalError):  # a full disk only leaves the file large
                    db.vacuum()
            if outdated or not stamp_of(db.conn):
                with db.atomic():
                    start_stamping(db.conn)
            project = cls(path, db, lock)
            project._guard = FileGuard(path, db, project._mutex)
            on_failure.pop_all()
            on_failure.callback(project.close)
            project.guest = curator
            project._check = start_check(path) if check_later else None
            regroup_if_outdated(project)
            on_failure.pop_all()
        return project

    @classmethod
    def read(cls, path: Path, *, live: bool = False) -> Self:
        """Open beside the writer, never changing the file.

        This is a copy in memory of one moment, so a long report holds up no decision. With
        `live` each query reads the file, for a process that serves the writer.
        """
        path = Path(path).absolute()
        if not live:
            _prepare(path)
        with ExitStack() as on_failure, explained(path):
            db = on_failure.enter_context(connect(path))
            require_known_version(db, path)
            if not live:
                with db as file:
                    db = on_failure.enter_context(connect(None))
                    file.conn.backup(db.conn)
                require_sound(db, path)
                migrations.apply(db)
                regroup_if_outdated(cls(path, db))
            db.execute("PRAGMA query_only = ON")
            on_failure.pop_all()
        return cls(path, db, read_only=True)

    @classmethod
    def in_memory(cls) -> Self:
        """A project that is never saved, for simulations."""
        db = connect(None)
        _initialize(db)
        project = cls(Path.cwd() / "unsaved.curator", db)
        regroup_if_outdated(project)  # which notes today's rule, should it be saved after all
        return project

    def finish_check(self) -> None:
        """Raises `ProjectDamaged` if the search that `open` left running has found damage."""
        if self._check is not None:
            self._check.result()

    def replacement(self) -> ProjectReplaced | None:
        """What became of the file, if it is no longer this project's. For a window to poll."""
        if self._guard is None or not self._mutex.acquire(blocking=False):
            return None
        try:
            if self._lock is not None and not self._db.conn.in_transaction:
                self._guard.require_own_file()
        except ProjectReplaced as replaced:
            return replaced
        finally:
            self._mutex.release()
        return None

    def back_up_if_due(self) -> backups.Backup | None:
        """For a window to call now and then, off its interface thread."""
        return self._guard.back_up_if_due() if self._guard else None

    @property
    def backup_failure(self) -> SaveFailed | None:
        """Why the work has no second copy, if it has none. It can be read after closing."""
        return self._guard.backup_failure if self._guard else None

    def save_copy(self, path: Path) -> None:
        """Write the project as it is now to another file, in the place of any that is there."""
        path = Path(path)
        if path.resolve() == self.path.resolve():
            raise InputError(path, "this is the project itself. Choose another name.")
        with WriterLock(path), atomic_file(path) as temporary:
            with self.reading() as db, explained(path, writing=True):
                if self._guard and self._guard.replaced and self._rescued is None:
                    raise self._guard.replaced
                copy_into(temporary, db)
            journal_of(path).unlink(missing_ok=True)

    def draft(self) -> Store:
        """A copy in memory that can be changed, and then kept with `save_copy`."""
        db = connect(None)
        with self.reading() as source:
            source.conn.backup(db.conn)
        remove_stamp(db.conn)
        return Store(self.path, db)

    def close(self) -> None:
        """Make the closing backup. Raises `ProjectReplaced` if nobody has heard of that yet."""
        wait([self._check] if self._check else [])
        with self._mutex, ExitStack() as closing:
            lock, self._lock = self._lock, None
            closing.callback(self._db.close)
            if self._rescued is not None:
                closing.callback(self._rescued.close)
            if lock is not None:
                closing.callback(lock.release)
                if self._guard is not None:
                    self._guard.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk when the outermost block ends."""
        if self.read_only:
            raise SaveFailed(self.path, "not saved: the project was opened for reading only.")
        self.finish_check()
        with self._mutex, explained(self.path, writing=True):
            nested = self._db.conn.in_transaction
            with self._db.atomic() if nested or not self._guard else self._guard.transaction():
                yield

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """Once the file has been replaced, reads go on from the rescue."""
        with super().reading() as db:
            if self._guard and self._lock and self._rescued is None and not db.conn.in_transaction:
                self._guard.look()
                if self._guard.replaced and self._guard.replaced.rescue:
                    self._rescued = connect(self._guard.replaced.rescue)
                    self._rescued.execute("PRAGMA query_only = ON")
            yield self._rescued or db


def _prepare(path: Path) -> None:
    recover_if_closed(path)
    for rescue in rescues.unmerged(path):
        advice = rescues.how_to_merge(path, rescue)
        logger.warning("%s was replaced or moved while it was in use. %s", path, advice)
    require_file(path)


def _initialize(db: Database) -> None:
    with db.atomic():
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        migrations.apply(db)
