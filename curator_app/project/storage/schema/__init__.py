"""The tables of a project file, as migrations from the first format.

A released migration is never edited: add another, and a file of that format under tests/.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlite_utils import Database, Migrations

from curator_app.project.storage.schema import (
    first_format,
    second_format,
    sheet_conversion,
    third_format,
)
from curator_app.project.storage.schema.conversion import convert_first_format
from curator_app.project.storage.schema.credit_sections import set_credits_apart
from curator_app.project.storage.schema.efo_ids import respell_efo_ids

APPLICATION_ID = int.from_bytes(b"CURA")

migrations = Migrations("curator")

# Each table comes before those that it refers to, which is the order in which they can be dropped.
_REPLACED_TABLES = (
    "steps", "changes", "events", "frozen_rankings", "rankings", "mentions", "documents",
    "concepts", "ontologies",
)  # fmt: skip


@migrations()
def first_version(db: Database) -> None:
    _create(db, first_format.TABLES)


@migrations()
def second_version(db: Database) -> None:
    """Fill new tables from the old ones. It is one transaction, so a kill leaves the old format."""
    for kind, name in db.execute(
        "SELECT type, name FROM sqlite_master WHERE type IN ('index', 'trigger') AND sql NOT NULL"
    ).fetchall():
        db.execute(f'DROP {kind} "{name}"')
    for table in _REPLACED_TABLES:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    _create(db, second_format.TABLES)
    with _stored_values():
        convert_first_format(db)
    for table in _REPLACED_TABLES:
        db.execute(f"DROP TABLE old_{table}")


@migrations()
def third_version(db: Database) -> None:
    """One transaction too."""
    for table in ("events", "edits", "changes"):
        db.execute(f"DROP TRIGGER {table}_are_not_changed")
        db.execute(f"DROP TRIGGER {table}_are_not_deleted")
    respell_efo_ids(db)
    _create(db, third_format.TABLES)
    _create(db, sheet_conversion.TABLES)
    with _stored_values():
        sheet_conversion.convert_sheets(db)
        set_credits_apart(db)
    _create(db, third_format.GUARDS)


@contextmanager
def _stored_values() -> Iterator[None]:
    """One that a conversion cannot read means that the file is damaged."""
    try:
        yield
    except (ValueError, TypeError, LookupError, sqlite3.IntegrityError) as error:
        damage = sqlite3.DatabaseError("a stored value cannot be read")
        damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise damage from error


def _create(db: Database, statements: str) -> None:
    for statement in statements.split(";\n\n"):
        db.execute(statement)
