"""A script's arguments, in the forms in which people write them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from curator_app.corpus.sheets.headers import position_of
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.errors import CuratorError

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]
Names = str | int | Iterable[str | int]
"""One or several. A PMID may come as a number."""
Columns = str | Mapping[str, str] | Iterable[str | tuple[str, str]]
"""The names of a sheet's columns, each alone or with its type."""
Split = str | Mapping[str, str]
"""What divides the values in a cell: in all columns, or by column, where "" is all others."""


def path_or_none(path: PathName | None) -> Path | None:
    return None if path is None else Path(path)


def listed_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))


def listed_names(names: Names) -> list[str]:
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return list(map(str, names)) if several else [str(names)]  # type: ignore[arg-type]


def column_choices(columns: Columns, split: Split) -> list[ColumnChoice]:
    """Empty where the files are not to be read as sheets."""
    if isinstance(columns, str | Mapping):
        columns = [columns] if isinstance(columns, str) else list(columns.items())
    typed = [(column, "") if isinstance(column, str) else column for column in columns]
    names = [name for name, _ in typed]
    if split and not names:
        raise CuratorError("Only a column can be split. Name the columns to map.")
    separators: dict[int | None, str] = {}
    for name, separator in ({"": split} if isinstance(split, str) else split).items():
        if name and position_of(name, names) is None:
            raise CuratorError(f"{name} is to be split, but is not among the columns to map.")
        separators[position_of(name, names)] = separator
    return [
        ColumnChoice(name, type or "", separators.get(number, separators.get(None, "")))
        for number, (name, type) in enumerate(typed)
    ]


def cell_text(value: object) -> str:
    """Empty for None, NaN and pandas's NA, by which a table says that a cell is blank."""
    text = str(value).strip()
    return "" if not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT") else text


def table_cells(record: object) -> dict[str, str]:
    """A record's fields as a table of decisions spells them."""
    if not isinstance(record, Mapping):
        raise CuratorError(f"A decision is a dict, and {record!r} is none. Give a list of dicts.")
    return {str(name): _table_cell(value) for name, value in record.items()}


def _table_cell(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return "|".join(map(_table_cell, value))
    return cell_text(value)
