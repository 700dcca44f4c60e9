"""A SQLite connection that can note its writes, so that they can be repeated on a copy."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Mapping
from operator import length_hint
from typing import Any

_ROWS_PER_LINE = 1000
"""A large import is noted in pieces, since encoding one holds up every other thread."""


class RecordingConnection(sqlite3.Connection):
    """Also stores the stray bytes of a file name that is not UTF-8, as escapes that JSON reads."""

    recorded: list[str] | None = None
    """While this is a list, each statement but a query adds a line to it."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        try:
            cursor = super().execute(sql, parameters)
        except UnicodeEncodeError:
            cursor = super().execute(sql, _escaped(parameters))
        if self.recorded is not None and sql.lstrip()[:6].upper() != "SELECT":
            self.recorded.append(_line(sql, [parameters]))
        return cursor

    def executemany(self, sql: str, parameters: Iterable[Any], /) -> sqlite3.Cursor:
        rows = list(parameters)
        waiting = iter(rows)
        try:
            cursor = super().executemany(sql, waiting)
        except UnicodeEncodeError:  # go on from the row that failed
            cursor = super().executemany(sql, map(_escaped, rows[-length_hint(waiting) - 1 :]))
        if self.recorded is not None:
            for first in range(0, len(rows), _ROWS_PER_LINE):
                self.recorded.append(_line(sql, rows[first : first + _ROWS_PER_LINE]))
        return cursor


def repeat(line: str, connection: sqlite3.Connection) -> None:
    """Run a statement that a `RecordingConnection` noted."""
    sql, rows = json.loads(line, object_hook=_blob_or_parameters)
    if len(rows) == 1:
        connection.execute(sql, rows[0]).fetchall()
    else:
        connection.executemany(sql, rows)


def _line(sql: str, rows: list[Any]) -> str:
    return json.dumps([sql, rows], separators=(",", ":"), check_circular=False, default=_blob)


def _blob(value: Any) -> dict[str, str]:
    return {"": memoryview(value).hex()}  # no named parameter has an empty name


def _blob_or_parameters(fields: dict[str, Any]) -> object:
    return bytes.fromhex(fields[""]) if "" in fields else fields


def _escaped(row: Any) -> Any:
    if isinstance(row, Mapping):
        return dict(zip(row, _escaped(row.values()), strict=True))
    return [v.encode(errors="backslashreplace").decode() if isinstance(v, str) else v for v in row]
