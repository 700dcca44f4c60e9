"""A script's arguments, in the forms in which people write them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from curator_app.corpus.sheets.headers import position_of
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.errors import CuratorError
from curator_app.project.exchange.exporting.sheet_options import USUAL, AddedColumn, SheetOptions

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]
Names = str | int | Iterable[str | int]
"""One or several. A PMID may come as a number."""
Columns = str | Mapping[str, Names] | Iterable[str | tuple[str, str]]
"""The names of a sheet's columns, each alone or with its type or types."""
Split = str | Mapping[str, str]
"""What divides the values in a cell: in all columns, or by column, where "" is all others."""


def path_or_none(path: PathName | None) -> Path | None:
    return None if path is None else Path(path)


def listed_paths(paths: Paths) -> list[Path]:
    return list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))


def listed_names(names: Names) -> list[str]:
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return list(map(str, names)) if several else [str(names)]  # type: ignore[arg-type]


def column_choices(
    columns: Columns, split: Split, ids: Mapping[str, str] | None = None
) -> list[ColumnChoice]:
    """Empty where the files are not to be read as sheets. `ids` is by column, or by type."""
    if isinstance(columns, Mapping):
        columns = [(name, t) for name in columns for t in listed_names(columns[name] or "")]
    listed = [columns] if isinstance(columns, str) else columns
    typed = [(column, "") if isinstance(column, str) else column for column in listed]
    names, types = [name for name, _ in typed], [type or "" for _, type in typed]
    if (split or ids) and not names:
        raise CuratorError("Only a column can be split, or have ids. Name the columns to map.")
    separators: dict[int | None, str] = {}
    for name, separator in ({"": split} if isinstance(split, str) else split).items():
        if name and position_of(name, names) is None:
            raise CuratorError(f"{name} is to be split, but is not among the columns to map.")
        separators[position_of(name, names)] = separator
    firsts = [position_of(name, names) for name in names]
    id_columns: dict[int, str] = {}
    for name, column in (ids or {}).items():
        first = position_of(name, names)
        owners = [n for n in range(len(names)) if first is not None and firsts[n] == first]
        if not (owners := owners or [n for n, type in enumerate(types) if type == name]):
            raise CuratorError(f"{name} is given ids, but is not among the columns to map.")
        id_columns.update(dict.fromkeys(owners, column))
    return [
        ColumnChoice(
            name,
            types[n],
            separators.get(firsts[n], separators.get(None, "")),
            id_columns.get(n, ""),
        )
        for n, name in enumerate(names)
    ]


def sheet_options(sheets: Names, add: Names | Mapping[str, str]) -> SheetOptions | None:
    """`add` says what each new column holds, alone or as WHAT=NAME. None if nothing is chosen."""
    typed = (entry.partition("=")[::2] for entry in listed_names(add))
    pairs = add.items() if isinstance(add, Mapping) else typed
    added = [AddedColumn(what.strip().lower(), name.strip()) for what, name in pairs]
    return SheetOptions(listed_names(sheets), added or USUAL) if added or sheets else None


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
