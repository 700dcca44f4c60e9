"""Reading and writing a project's tables, for the modules of storage/ alone."""

from __future__ import annotations

import threading
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from curator_app.project.storage.file.database import damaged, explained
from curator_app.project.storage.values import to_json

AMONG = "IN (SELECT value FROM json_each(?))"
"""SQL that takes a JSON list of any length, where separate parameters would reach a limit."""
AMONG_TEXTS = (
    "IN (SELECT replace(replace(value, char(1, 3), char(0)), char(1, 2), char(1)) "
    "FROM json_each(?))"
)
"""The same for a user's texts, given by `text_list`. SQLite ends a JSON string at a NUL."""
NAMED_MENTIONS = (
    "number IN (SELECT number FROM json_each(?) CROSS JOIN mentions ON mentions.id = value)"
)
"""SQL for the mentions in a JSON list of ids. Unlike `AMONG`, it goes in the order of the file."""


def text_list(texts: Iterable[str]) -> str:
    """The parameter of `AMONG_TEXTS`."""
    return to_json([text.replace("\1", "\1\2").replace("\0", "\1\3") for text in texts])


class Tables(ABC):
    """A connection that threads use in turn, and whose failures come as plain messages."""

    def __init__(self, path: Path, db: Database) -> None:
        self.path = path
        self._db = db
        self._mutex = threading.RLock()

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, and on disk when the outermost block ends."""

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """The database, for reads that end within the block."""
        with self._mutex, explained(self.path, writing=self._db.conn.in_transaction):
            yield self._db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """The database, inside a transaction."""
        with self.transaction():
            yield self._db

    @contextmanager
    def decoding(self, what: str) -> Iterator[None]:
        """A stored value that cannot be decoded in this block means that the file is damaged."""
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError, zlib.error) as error:
            raise damaged(self.path, f"{what} cannot be read") from error

    @property
    def writes(self) -> int:
        """Grows whenever this connection changes a row, so that a cache can tell that it is old."""
        return int(self._db.conn.total_changes)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """The rows of one query, as tuples."""
        with self.reading() as db, closing(db.conn.execute(sql, parameters)) as cursor:
            return list(cursor)

    def write(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement for each row of parameters."""
        with self.writing() as db:
            db.conn.executemany(sql, rows)
