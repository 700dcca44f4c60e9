"""An open project: its file, its transactions, and reading what it holds."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sqlite_utils import Database

from curator_app.collector import collector_paused
from curator_app.errors import CuratorError, InputError
from curator_app.files.atomic import atomic_file
from curator_app.project.storage import backups
from curator_app.project.storage.database import (
    WriterLock,
    connect,
    damaged,
    explained,
    require_file,
    require_known_version,
    require_sound,
    small_cache,
    start_check,
)
from curator_app.project.storage.failures import SaveFailed
from curator_app.project.storage.mentions import PACKED, MentionState, states_from, to_json
from curator_app.project.storage.schema import APPLICATION_ID, migrations

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that takes a JSON list of any length, where separate parameters would reach a limit."""


class Project:
    """Made by `create`, `open`, `read` or `in_memory`, and safe to share between threads."""

    def __init__(
        self, path: Path, db: Database, lock: WriterLock | None = None, read_only: bool = False
    ) -> None:
        self.path = path
        self.read_only = read_only
        self.guest: str | None = None
        """The name to record until the project is closed, in place of its curator's."""
        self.open_ontologies: dict[int, Ontology] = {}
        """By binding id; filled by `bindings.ontology_of`."""
        self._db = db
        self._lock = lock
        self._turn = threading.RLock()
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
            on_failure.pop_all()
        project = cls(path, db, lock)
        project.guest = curator
        project._check = start_check(path) if check_later else None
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

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with self._query(sql, parameters) as rows:
            return list(rows)

    @contextmanager
    def _query(self, sql: str, parameters: Sequence[object]) -> Iterator[Iterable[Any]]:
        with (
            self._turn,
            explained(self.path, writing=self._db.conn.in_transaction),
            closing(self._db.conn.execute(sql, parameters)) as cursor,
        ):
            yield cursor

    def write(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement for each row of parameters."""
        with self.transaction():
            self._db.conn.executemany(sql, rows)

    def mentions(self, ids: Iterable[str] | None = None) -> list[MentionState]:
        """Every mention in reading order; or those of `ids`, in that order, present or not."""
        if ids is None:
            with collector_paused(), self._turn, small_cache(self._db):
                return self._in_reading_order(self.mentions_where("present"))
        wanted = list(dict.fromkeys(ids))
        found = {state.id: state for state in self.mentions_where(f"id {AMONG}", to_json(wanted))}
        if unknown := [id for id in wanted if id not in found]:
            raise CuratorError(f"The project has no mention {unknown[0]}.")
        return [found[id] for id in wanted]

    def mention(self, id: str) -> MentionState:
        return self.mentions([id])[0]

    def mentions_in(self, document: str) -> list[MentionState]:
        states = self.mentions_where("document = ? AND present", document)
        return sorted(states, key=lambda state: state.spans)

    def mentions_where(self, condition: str, *parameters: object) -> list[MentionState]:
        sql = f"SELECT {PACKED} FROM mentions WHERE {condition} ORDER BY number"
        try:
            with self._query(sql, parameters) as rows:
                return states_from(rows)
        except (ValueError, TypeError) as error:
            raise damaged(self.path, "a mention cannot be read") from error

    def _in_reading_order(self, states: list[MentionState]) -> list[MentionState]:
        by_document: dict[str, list[MentionState]] = {id: [] for id in self.document_ids()}
        for state in states:
            by_document[state.document].append(state)
        by_spans = partial(sorted, key=attrgetter("spans"))
        return list(chain.from_iterable(map(by_spans, by_document.values())))

    def mention_types(self) -> dict[str, int]:
        return dict(self.rows("SELECT type, count(*) FROM mentions WHERE present GROUP BY type"))

    def document_ids(self) -> list[str]:
        """In the order of import, which is the reading order."""
        return [id for (id,) in self.rows("SELECT id FROM documents ORDER BY number")]

    def text(self, document: str) -> str:
        for (text,) in self.rows("SELECT text FROM documents WHERE id = ?", document):
            return str(text)
        raise CuratorError(f"The project has no document {document}.")

    def setting(self, key: str, default: Any = None) -> Any:
        rows = self.rows("SELECT value FROM settings WHERE key = ?", key)
        return json.loads(rows[0][0]) if rows else default

    def set_setting(self, key: str, value: object) -> None:
        """Keep any JSON value. Settings are not decisions: they are neither logged nor undone."""
        if self.setting(key) != value:
            self.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", [(key, json.dumps(value))])


def _initialize(db: Database) -> None:
    with db.atomic():
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        migrations.apply(db)
