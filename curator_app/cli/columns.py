"""The options that choose a sheet's columns."""

from __future__ import annotations

from typing import Annotated

import typer

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="NAME[=TYPE]",
        help="Map this column. Repeat for more columns, or more types.",
    ),
]
Splits = Annotated[
    list[str] | None,
    typer.Option(
        "--split",
        metavar="[NAME=]SEPARATOR",
        help="A cell holds several values, in that column or in all. Repeatable.",
    ),
]
IdColumns = Annotated[
    list[str] | None,
    typer.Option(
        "--ids", metavar="NAME=COLUMN", help="COLUMN has ids for NAME already. Repeatable."
    ),
]


def id_columns(ids: list[str] | None) -> dict[str, str]:
    """By the name of a mapped column, or of one of its types."""
    if any("=" not in entry for entry in ids or ()):
        raise typer.BadParameter("Write --ids as NAME=COLUMN: the mapped column, then its ids.")
    return dict(entry.split("=", 1) for entry in ids or ())


def typed_columns(columns: list[str] | None) -> list[tuple[str, str]]:
    """Each column's name, with its type if one is given."""
    parts = (column.rsplit("=", 1) for column in columns or ())
    return [(name, "".join(type)) for name, *type in parts]


def separators(splits: list[str] | None) -> dict[str, str]:
    """By the column's name, which is empty for all columns."""
    parts = (split.split("=", 1) if "=" in split[1:-1] else ["", split] for split in splits or ())
    return {name: separator.replace("\\n", "\n") for name, separator in parts}
