"""A SQLite connection that takes any text which Python can hold."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping
from operator import length_hint
from typing import Any


class EscapingConnection(sqlite3.Connection):
    """Stores the stray bytes of a file name that is not UTF-8, as escapes that JSON reads."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        try:
            return super().execute(sql, parameters)
        except UnicodeEncodeError:
            return super().execute(sql, _escaped(parameters))

    def executemany(self, sql: str, parameters: Iterable[Any], /) -> sqlite3.Cursor:
        rows = list(parameters)
        waiting = iter(rows)
        try:
            return super().executemany(sql, waiting)
        except UnicodeEncodeError:  # go on from the row that failed
            return super().executemany(sql, map(_escaped, rows[-length_hint(waiting) - 1 :]))


def _escaped(row: Any) -> Any:
    if isinstance(row, Mapping):
        return dict(zip(row, _escaped(row.values()), strict=True))
    return [v.encode(errors="backslashreplace").decode() if isinstance(v, str) else v for v in row]
