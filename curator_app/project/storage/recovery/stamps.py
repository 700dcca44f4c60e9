"""The stamp: a random number in a project's header that every transaction changes.

It tells one state of a project from any other, whatever the tables hold. It is the number that
SQLite drew for the transaction's journal, so it also tells which file a journal belongs to.

A commit always writes the header, so the header cannot show that the file was overwritten while
the commit waited for the disk. Two tables therefore take turns to hold the stamp and the one
before it: the table that the commit left alone then no longer fits.
"""

from __future__ import annotations

import os
import secrets
import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from curator_app.project.storage.file.database import (
    STAMP_TABLES,
    address,
    is_of_one_piece,
    journal_of,
)

# From https://www.sqlite.org/fileformat2.html, sections 1.3 and 3.
_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
_JOURNAL_HEADER = struct.Struct(">8sIiIII")  # magic, records, nonce, pages, sector and page size
_FILE_HEADER = struct.Struct(">24xI32xi")  # the number of commits, and the stamp


def stamp_of(connection: sqlite3.Connection) -> int:
    """The stamp as this connection sees it."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def start_stamping(connection: sqlite3.Connection, path: Path) -> None:
    """Give a new file, or one of the first format, its first stamp."""
    for number, table in enumerate(STAMP_TABLES):
        connection.execute(f"DROP TABLE IF EXISTS {table}")  # a file rebuilt from a dump has it
        connection.execute(f"CREATE TABLE {table} AS SELECT {number} AS stamp, 0 AS previous")
    renew_stamp(connection, path)


def remove_stamp(connection: sqlite3.Connection) -> None:
    """For a copy that will change unwatched, and must not pass for the original."""
    connection.execute("PRAGMA user_version = 0")


def set_stamp(connection: sqlite3.Connection, previous: int, stamp: int) -> None:
    """Write it in the header, and in the table that does not hold the previous one."""
    connection.execute(f"PRAGMA user_version = {stamp:d}")
    for table in STAMP_TABLES:
        connection.execute(
            f"UPDATE {table} SET stamp = ?2, previous = ?1 WHERE stamp != ?1", (previous, stamp)
        )


def renew_stamp(connection: sqlite3.Connection, path: Path) -> int:
    """Call first in a transaction, so that its journal begins with the old stamp."""
    previous, stamp = stamp_of(connection), secrets.randbits(31)
    connection.execute(f"PRAGMA user_version = {stamp:d}")  # which makes SQLite start the journal
    with suppress(OSError, struct.error), journal_of(path).open("rb") as journal:
        stamp = _JOURNAL_HEADER.unpack(journal.read(_JOURNAL_HEADER.size))[2]
    set_stamp(connection, previous, stamp)
    return stamp


def stamp_on_disk(path: Path, *, with_tables: bool = False) -> int | None:
    """The stamp of whatever lies at `path` now; None if that is no whole database.

    `with_tables` costs more, and holds only between transactions.
    """
    # Through SQLite, because closing the file in any other way drops this process's locks on it.
    with closing(sqlite3.connect(f"{address(path)}&immutable=1", uri=True)) as connection:
        try:
            return None if with_tables and not is_of_one_piece(connection) else stamp_of(connection)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                return None
            raise


def has_foreign_journal(path: Path) -> bool:
    """Whether SQLite would play another file's journal into `path`. Needs the writer's lock."""
    if not journal_of(path).is_file():
        return False
    if not path.is_file():
        return True
    with journal_of(path).open("rb") as journal, path.open("rb") as file:
        head = journal.read(_JOURNAL_HEADER.size)
        if len(head) < _JOURNAL_HEADER.size or not head.startswith(_JOURNAL_MAGIC):
            return False  # SQLite ignores it
        _, _, nonce, pages, _, page_size = _JOURNAL_HEADER.unpack(head)
        if os.fstat(file.fileno()).st_size < max(pages * page_size, _FILE_HEADER.size):
            return True  # a file shrinks only after its journal has gone
        commits, stamp = _FILE_HEADER.unpack(file.read(_FILE_HEADER.size))
        before = _header_before(journal)
    if before is None:  # the journal of a program that does not stamp, cut short early
        return False
    return stamp not in (before[1], nonce) or commits - before[0] not in (0, 1)


def _header_before(journal: BinaryIO) -> tuple[int, int] | None:
    """The number of commits and the stamp on the first page, as the journal has kept it."""
    start = 0
    with suppress(struct.error, ZeroDivisionError):  # its end
        while True:
            journal.seek(start)
            head = journal.read(_JOURNAL_HEADER.size)
            magic, records, _, _, sector, page_size = _JOURNAL_HEADER.unpack(head)
            if magic != _JOURNAL_MAGIC:
                break
            end = start + sector + records * (page_size + 8)
            for record in range(start + sector, end, page_size + 8):
                journal.seek(record)
                if struct.unpack(">I", journal.read(4)) == (1,):
                    return _FILE_HEADER.unpack(journal.read(_FILE_HEADER.size))
            start = end + -end % sector
    return None
