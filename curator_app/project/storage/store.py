"""An open project: opening its file, bringing it up to date, transactions, and closing."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sqlite_utils import Database

from curator_app.errors import CuratorError, InputError
from curator_app.files.atomic import atomic_file
from curator_app.project.storage import backups
from curator_app.project.storage.contents import Contents
from curator_app.project.storage.database import (
    WriterLock,
    connect,
    explained,
    require_file,
    require_known_version,
    require_sound,
    start_check,
)
from curator_app.project.storage.failures import SaveFailed
from curator_app.project.storage.grouping import regroup_if_outdated
from curator_app.project.storage.schema import APPLICATION_ID, migrations

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


class Project(Contents):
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

    @classmethod
    def create(cls, path: Path) -> Self:
        path = Path(path)
        if path.exists():
            raise InputError(path, "this file exists already. Choose another name.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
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
        require_file(path)
        with ExitStack() as on_failure, explained(path, writing=True):
            lock = WriterLock(path)
            on_failure.callback(lock.release)
            db = on_failure.enter_context(connect(path))
            require_known_version(db, path)
            check_later = check_later and not migrations.pending(db)
            if not check_later:
                require_sound(db, path)
            if not os.access(path, os.W_OK):
                raise SaveFailed(path, "the file is read-only. Make it writable, or open a copy.")
            if migrations.pending(db):
                backups.back_up(path, "migration")
                migrations.apply(db)
                with suppress(sqlite3.OperationalError):  # a full disk only leaves the file large
                    db.vacuum()
            project = cls(path, db, lock)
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
        require_file(path)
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
        return cls(Path.cwd() / "unsaved.curator", db)

    def finish_check(self) -> None:
        """Raises `ProjectDamaged` if the search that `open` left running has found damage."""
        if self._check is not None:
            self._check.result()

    def close(self) -> None:
        wait([self._check] if self._check else [])
        with self._turn:
            self._db.close()
            if self._lock is not None:
                # The decisions are in the file already, so a failed backup loses nothing.
                with suppress(CuratorError):
                    backups.back_up_if_changed(self.path, "closing")
                self._lock.release()
                self._lock = None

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
        with self._turn, explained(self.path, writing=True), self._db.atomic():
            yield


def _initialize(db: Database) -> None:
    with db.atomic():
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        migrations.apply(db)
