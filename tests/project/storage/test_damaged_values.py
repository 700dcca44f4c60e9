"""SQLite sees nothing wrong with these files."""

import shutil
import sqlite3
import zlib
from contextlib import closing

import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions
from tests.project.clinic import GOUT, ids, propose_for_all
from tests.project.storage.test_versions import VERSIONS

DAMAGE = [
    ("proposals", '[["T:1", "gou'),
    ("proposals", '[["T:1", "gout"]]'),
    ("proposals", '[[1, 2, 3, "x", 5, 6]]'),
    ("proposals", "7"),
    ("predicted", "{"),
    ("predicted", "[[1]]"),
    ("confidence", "high"),
]


def damage(path, table, column, value):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"UPDATE {table} SET {column} = ?", [value])


def assert_told(curator, path):
    code, out, err = curator("check", path)
    assert (code, "proposals for the mention" in out) == (1, True), err
    for command, *options in (
        ["report"],
        ["report", "--against", "reference", "--json"],
        ["export", path.with_name("out.jsonl"), "--format", "jsonl", "--all"],
    ):
        code, _, err = curator(command, path, *options)
        assert (code, "damaged" in err) == (1, True), err
    # The decisions themselves can still be taken out.
    assert curator("export", path, path.with_name("out.tsv"), "--format", "tsv")[0] == 0


@pytest.mark.parametrize(("column", "value"), DAMAGE)
def test_in_a_file_of_the_first_format(curator, tmp_path, column, value):
    path = shutil.copy(VERSIONS / "first_version.curator", tmp_path / "old.curator")
    damage(path, "frozen_rankings", column, value)
    assert_told(curator, path)
    Store.open(path).close()
    assert_told(curator, path)


@pytest.mark.parametrize(("column", "value"), [*DAMAGE, ("proposals", b"x\x9c\0cut short")])
def test_in_a_file_of_todays_format(curator, project, column, value):
    propose_for_all(project, GOUT)
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.close()
    packed = column == "proposals" and isinstance(value, str)
    damage(project.path, "rankings", column, zlib.compress(value.encode()) if packed else value)
    assert_told(curator, project.path)


def test_check_notices_a_value_that_is_readable_but_changed(curator, project):
    propose_for_all(project, GOUT, confidence=0.5)
    project.close()
    damage(project.path, "rankings", "confidence", 0.75)
    assert curator("check", project.path)[0] == 1


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("concepts", "successors", "[1]"),
        ("documents", "assigned", "[1]"),
        ("documents", "extras", "[1]"),
        ("mentions", "extras", "[1]"),
        ("mentions", "status", "shut"),
        ("mentions", "time", "noon"),
        ("settings", "value", "[1]"),
    ],
)
def test_other_damaged_values_are_told_too(curator, project, column, table, value):
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.close()
    damage(project.path, table, column, value)
    code, _, err = curator("check", project.path)
    assert (code, "damaged" in err) == (1, True)
    out = project.path.with_name("out.tsv")
    told = [curator("report", project.path), curator("export", project.path, out, "--format=tsv")]
    assert {"damaged" in err for code, _, err in told if code} == {True}
