import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.storage.checking import check
from curator_app.project.storage.values import compressed, digest_of
from tests.project.storage.test_versions import VERSIONS, contents


def respelt(text, start):
    return re.sub(r"\bT:(\d)\b", rf"{start}000000\1", text) if isinstance(text, str) else text


def released_project(path, start):
    """The second release's project, as it would be had its ontology's ids begun with `start`."""
    shutil.copy(VERSIONS / "second_version.curator", path)
    with closing(sqlite3.connect(path)) as db, db:
        guards = db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
        for name, _ in guards:
            db.execute(f"DROP TRIGGER {name}")
        db.create_function("respelt", 1, lambda text: respelt(text, start))
        for table in ("mentions", "edits", "events", "concepts", "settings"):
            for _, column, *_ in db.execute(f"PRAGMA table_info({table})").fetchall():
                if column not in ("summary", "extras"):
                    db.execute(f"UPDATE {table} SET {column} = respelt({column})")
        for number, _, *answer, packed in db.execute("SELECT * FROM rankings").fetchall():
            answer[-1] = respelt(answer[-1], start)
            proposals = respelt(zlib.decompress(packed).decode(), start).encode()
            db.execute(
                "UPDATE rankings SET digest = ?, predicted = ?, proposals = ? WHERE number = ?",
                (digest_of(answer, proposals), answer[-1], compressed(proposals), number),
            )
        for _, sql in guards:
            db.execute(sql)
    return path


@pytest.mark.parametrize("old", ["efo:EFO_", "http://www.ebi.ac.uk/efo/EFO_"])
def test_a_project_with_efos_old_spelling_opens_as_if_it_had_the_new(tmp_path, old):
    with Store.open(released_project(tmp_path / "new.curator", "EFO:")) as project:
        expected = contents(project, tmp_path)
    assert "EFO:0000001" in json.dumps(expected)
    with Store.open(released_project(tmp_path / "old.curator", old)) as project:
        assert contents(project, tmp_path) == expected
        while actions.undo(project):
            pass
        assert check(project) == []
