"""The stamp: a random number in a project's header, which tells one state from any other.

A file that is overwritten during a commit gets that commit's pages, the header among them. So the
last two stamps also lie on pages of their own, and the page that the commit left gives it away.
"""

from __future__ import annotations

import secrets
from sqlite3 import Connection

_TABLES = ("odd_stamp", "even_stamp")


def stamp_of(connection: Connection) -> int:
    """0 for a file that has never been opened for writing."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def last_two_stamps(connection: Connection) -> tuple[int, ...]:
    """The stamp and the one before it. Empty for a mixture of two files, or one with no stamp."""
    if not (stamp := stamp_of(connection)):
        return ()
    both = " UNION ALL ".join(f"SELECT stamp, previous FROM {table}" for table in _TABLES)
    previous = dict(connection.execute(both))
    return (stamp, previous[stamp]) if previous.get(stamp) in previous else ()


def start_stamping(connection: Connection) -> None:
    """Stamp a new file, or one that was changed unwatched."""
    for number, table in enumerate(_TABLES):
        connection.execute(f"DROP TABLE IF EXISTS {table}")
        connection.execute(f"CREATE TABLE {table} AS SELECT {number} AS stamp, 0 AS previous")
    remove_stamp(connection)
    set_stamp(connection)


def remove_stamp(connection: Connection) -> None:
    """For a copy that will change unwatched, and must not pass for the original."""
    connection.execute("PRAGMA user_version = 0")


def set_stamp(connection: Connection, stamp: int | None = None) -> int:
    """Give the file this stamp or a new one, which is returned."""
    previous = stamp_of(connection)
    if stamp is None:
        stamp = 2 + secrets.randbits(30)
    connection.execute(f"PRAGMA user_version = {stamp:d}")
    for table in _TABLES:
        connection.execute(
            f"UPDATE {table} SET stamp = ?2, previous = ?1 WHERE stamp != ?1", (previous, stamp)
        )
    return stamp
