"""Only project/storage/ knows that a project is a database."""

import ast
import re
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[3] / "curator_app"
STORAGE = PACKAGE / "project" / "storage"
SQL = re.compile(
    r"\b(SELECT .*|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM"
    r"|CREATE (TABLE|INDEX)|PRAGMA|VACUUM)"
)
WAYS_IN = {"sqlite3", "sqlite_utils", "mentions_where", "AMONG", "AMONG_TEXTS", "PRESENT"}
ON_A_PROJECT = re.compile(r"project\.(rows|write|reading|writing|_db)$")


def signs_of_sql(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(value=str(text)) if SQL.search(text):
                yield text
            case ast.alias(name=name) | ast.ImportFrom(module=name) if name in WAYS_IN:
                yield name
            case ast.Attribute(attr=name) if name in WAYS_IN:
                yield name
            case ast.Attribute(attr="rows" | "write" | "reading" | "writing" | "_db"):
                yield from filter(ON_A_PROJECT.search, [ast.unparse(node)])


@pytest.mark.parametrize(
    "source",
    [
        "import sqlite3",
        "from sqlite_utils import Database",
        "run(f'SELECT id FROM {table}')",
        "self._project.rows(query)",
        "mention_rows.mentions_where(project, 'flagged')",
    ],
)
def test_sql_is_recognised(source):
    assert list(signs_of_sql(source))


def test_no_other_module_has_any():
    others = [path for path in PACKAGE.rglob("*.py") if not path.is_relative_to(STORAGE)]
    assert len(others) > 100
    found = {path: list(signs_of_sql(path.read_text("utf-8"))) for path in others}
    assert {path: signs for path, signs in found.items() if signs} == {}
