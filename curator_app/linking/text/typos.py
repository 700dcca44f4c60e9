"""A user's list of misspelt words."""

from __future__ import annotations

import re
from pathlib import Path

from curator_app.errors import InputError
from curator_app.files.sources import open_sources
from curator_app.files.tables import read_table

_COLUMNS = {
    "typo": ("typo", "misspelling", "wrong"),
    "correction": ("correction", "right", "correct"),
}


def read_typos(path: Path) -> dict[str, str]:
    """A table with the columns `typo` and `correction`, as `Preprocessing.typos` takes it."""
    typos: dict[str, str] = {}
    with open_sources(path) as sources:
        for source in sources:
            for row in read_table(source, _COLUMNS, tuple(_COLUMNS)):
                typo, correction = row["typo"].lower(), row["correction"].lower()
                if not re.fullmatch(r"\w+", typo) or not correction:
                    problem = "give one misspelt word and its correction in each row."
                    raise InputError(row.file, problem, row.line)
                if typos.setdefault(typo, correction) != correction:
                    problem = f"“{typo}” already has another correction. Keep one of them."
                    raise InputError(row.file, problem, row.line)
    return typos
