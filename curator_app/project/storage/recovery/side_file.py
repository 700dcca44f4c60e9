"""The side file: the events since a backup, with the rows that they and the models changed.

It is a small database beside that backup. The two together give the project as it was last saved.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from curator_app.project.storage.file.database import address, connect
from curator_app.project.storage.file.stamps import stamp_of


class _Table(NamedTuple):
    """A table of the project, and the names that stand for it in SQL."""

    name: str
    key: list[str]
    columns: list[str]

    @property
    def changed(self) -> str:
        """The temporary table with the keys of the rows that the last commit changed."""
        return f'"changed {self.name}"'

    @property
    def kept(self) -> str:
        """The side file's table: a key, whether the row still exists, and the row."""
        return f'side."kept {self.name}"'

    @property
    def noted_key(self) -> str:
        return ", ".join(f"_key{place}" for place in range(len(self.key)))

    def key_of(self, row: str) -> str:
        return ", ".join(f"{row}.{column}" for column in self.key)

    def changed_rows(self) -> str:
        return (
            f"SELECT noted.*, own.{self.key[0]} IS NOT NULL AS _exists, "
            f"own.{', own.'.join(self.columns)} "
            f"FROM (SELECT DISTINCT * FROM {self.changed}) AS noted LEFT JOIN "
            f'main."{self.name}" AS own ON ({self.key_of("own")}) = ({self.noted_key})'
        )


class SideFile:
    """Attached to the writer's connection, whose triggers note the rows that change."""

    def __init__(self, path: Path, db: Database) -> None:
        self._db, self._tables = db, _tables(db)
        self._schema_version = _schema_version(db)
        path.touch(exist_ok=False)
        try:
            db.execute("ATTACH ? AS side", [address(path)])
            # The lock shows that the file is in use, and this mode needs one flush for a commit.
            for setting in ("locking_mode = EXCLUSIVE", "journal_mode = WAL", "synchronous = FULL"):
                db.execute(f"PRAGMA side.{setting}")
            with db.atomic():
                for table in self._tables:
                    self._watch(table)
                db.execute(f"PRAGMA side.user_version = {stamp_of(db.conn):d}")
        except sqlite3.Error:
            self.detach()
            remove(path)
            raise

    def can_take(self, most_rows: int) -> bool:
        """Whether the last commit changed rows alone, and no more than these."""
        same_tables = _schema_version(self._db) == self._schema_version
        return same_tables and sum(self._changed_counts()) <= most_rows

    @contextmanager
    def taking(self) -> Iterator[None]:
        """Read what the last commit changed. It is on disk when the block ends well."""
        with self._db.atomic():
            for table, count in zip(self._tables, self._changed_counts(), strict=True):
                if count:
                    self._db.execute(f"INSERT INTO {table.kept} {table.changed_rows()}")
                    self._db.execute(f"DELETE FROM {table.changed}")
            self._db.execute(f"PRAGMA side.user_version = {stamp_of(self._db.conn):d}")
            yield

    def detach(self) -> None:
        """Stop noting rows, and leave the file."""
        with suppress(sqlite3.Error):
            self._db.execute("DETACH side")
        with suppress(sqlite3.Error):  # it fails only if the project's file is unreadable
            ours = "SELECT type, name FROM temp.sqlite_master WHERE name LIKE 'changed %'"
            for kind, name in self._db.execute(ours).fetchall():
                self._db.execute(f'DROP {kind} temp."{name}"')

    def _watch(self, table: _Table) -> None:
        self._db.execute(f"CREATE TEMP TABLE {table.changed} ({table.noted_key})")
        self._db.execute(f"CREATE TABLE {table.kept} AS {table.changed_rows()}")
        old, new = table.key_of("old"), table.key_of("new")
        for verb, keys in (("INSERT", new), ("UPDATE", f"{old}), ({new}"), ("DELETE", old)):
            self._db.execute(
                f'CREATE TEMP TRIGGER "changed {table.name} by {verb}" AFTER {verb} '
                f'ON main."{table.name}" BEGIN INSERT INTO {table.changed} VALUES ({keys}); END'
            )

    def _changed_counts(self) -> list[int]:
        counts = ", ".join(f"(SELECT count(*) FROM {table.changed})" for table in self._tables)
        return list(self._db.execute(f"SELECT {counts}").fetchone())


def last_stamp(side_file: Path) -> int | None:
    """That of the last commit in it. None while a window or a command is using it."""
    with closing(sqlite3.connect(address(side_file), uri=True, timeout=0)) as connection:
        try:
            return stamp_of(connection)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                return None
            raise


def apply(side_file: Path, copy: Path) -> None:
    """Bring a copy of the side file's backup up to date."""
    with connect(copy) as db:
        db.execute("PRAGMA foreign_keys = OFF")
        db.execute("ATTACH ? AS side", [address(side_file)])
        with db.atomic():
            triggers = db.triggers_dict  # what they did is among the rows
            for name in triggers:
                db.execute(f'DROP TRIGGER "{name}"')
            for table in _tables(db):
                key, columns = ", ".join(table.key), ", ".join(table.columns)
                noted = f"SELECT {table.noted_key} FROM {table.kept}"
                latest = f"SELECT max(rowid) FROM {table.kept} GROUP BY {table.noted_key}"
                db.execute(f'DELETE FROM "{table.name}" WHERE ({key}) IN ({noted})')
                db.execute(
                    f'INSERT INTO "{table.name}" ({key}, {columns}) SELECT {table.noted_key}, '
                    f"{columns} FROM {table.kept} WHERE _exists AND rowid IN ({latest})"
                )
            for statement in triggers.values():
                db.execute(statement)
            (stamp,) = db.execute("PRAGMA side.user_version").fetchone()
            db.execute(f"PRAGMA main.user_version = {stamp:d}")


def remove(side_file: Path) -> None:
    """With the files that SQLite keeps beside it."""
    for ending in ("", "-wal", "-shm", "-journal"):
        with suppress(OSError):
            Path(f"{side_file}{ending}").unlink()


def _tables(db: Database) -> list[_Table]:
    """A virtual table is only ever an index. Triggers on the tables behind it crash SQLite."""
    tables = []
    for name, sql in db.execute(
        "SELECT name, sql FROM sqlite_master AS own WHERE type = 'table' AND rootpage "
        "AND name NOT GLOB 'sqlite_*' AND NOT EXISTS (SELECT 1 FROM sqlite_master "
        "WHERE type = 'table' AND NOT rootpage AND own.name GLOB name || '_*')"
    ).fetchall():
        columns = db.execute("SELECT name, pk FROM pragma_table_info(?)", [name]).fetchall()
        primary_key = [f'"{column}"' for column, in_key in columns if in_key]
        key = primary_key if "WITHOUT ROWID" in sql.upper() else ["rowid"]
        tables.append(_Table(name, key, [f'"{column}"' for column, _ in columns]))
    return tables


def _schema_version(db: Database) -> int:
    return int(db.execute("PRAGMA schema_version").fetchone()[0])
