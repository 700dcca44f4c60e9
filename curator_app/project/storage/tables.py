"""Reading and writing a project's tables, for the modules of this folder alone."""

from __future__ import annotations

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from curator_app.project.storage.database import explained

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that takes a JSON list of any length, where separate parameters would reach a limit."""


class Tables(ABC):
    """A connection that threads use in turn, and whose failures come as plain messages."""

    def __init__(self, path: Path, db: Database) -> None:
        self.path = path
        self._db = db
        self._turn = threading.RLock()

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, and on disk when the outermost block ends."""

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """The database, for reads that end within the block."""
        with self._turn, explained(self.path, writing=self._db.conn.in_transaction):
            yield self._db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """The database, inside a transaction."""
        with self.transaction():
            yield self._db

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """The rows of one query, as tuples."""
        with self.reading() as db, closing(db.conn.execute(sql, parameters)) as cursor:
            return list(cursor)

    def write(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement for each row of parameters."""
        with self.writing() as db:
            db.conn.executemany(sql, rows)
