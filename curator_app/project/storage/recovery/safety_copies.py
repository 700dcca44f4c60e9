"""What a crash of the second format's release left: a copy, and the statements run since."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from curator_app.project.storage.file.backups import backup_folder
from curator_app.project.storage.file.database import connect, explained
from curator_app.project.storage.file.stamps import set_stamp, stamp_of


def folders(project: Path) -> list[Path]:
    """One for each such copy."""
    return sorted(backup_folder(project).glob("open-*"))


@contextmanager
def finished(folder: Path) -> Iterator[Path | None]:
    """The copy with all that was saved. The folder is removed if the block ends well."""
    copy = folder / "project.curator"
    with FileLock(folder / "lock", timeout=0):
        if copy.exists():
            with explained(folder, writing=True), connect(copy) as db, db.atomic():
                for (_, before, after), statements in _saved_transactions(folder):
                    if int(before) == stamp_of(db.conn):
                        for statement in statements:
                            sql, rows = json.loads(statement, object_hook=_blob_or_parameters)
                            for row in rows:
                                db.conn.execute(sql, row).fetchall()
                        set_stamp(db.conn, int(after))
        yield copy if copy.exists() else None
        copy.unlink(missing_ok=True)  # first, so that a crash cannot leave it without its lists
    shutil.rmtree(folder, ignore_errors=True)


def _saved_transactions(folder: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Each is `begin OLD_STAMP NEW_STAMP`, a line of JSON for each statement, and `saved`."""
    for path in sorted(folder.glob("*.changes")):
        with path.open(encoding="ascii", errors="replace") as lines:
            head: list[str] = []
            statements: list[str] = []
            for line in lines:
                if line.startswith("begin"):
                    head, statements = line.split(), []
                elif line == "saved\n":
                    yield head, statements
                else:
                    statements.append(line)


def _blob_or_parameters(fields: dict[str, str]) -> object:
    return bytes.fromhex(fields[""]) if "" in fields else fields
