"""The options that choose a sheet's columns."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from curator_app.corpus.sheets.model import ColumnChoice

Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="NAME[=TYPE]", help="Map this column of a sheet. Repeat for several."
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


def chosen_columns(columns: list[str] | None, splits: list[str] | None) -> list[ColumnChoice]:
    """Empty where the paths are not to be read as sheets."""
    from curator_app.corpus.sheets.headers import position_of
    from curator_app.corpus.sheets.model import ColumnChoice

    named = [each.rsplit("=", 1) for each in columns or ()]
    names = [each[0] for each in named]
    if splits and not names:
        raise typer.BadParameter("--split goes with --column.")
    separators: dict[int | None, str] = {}
    for split in splits or ():
        name, _, separator = split.partition("=") if "=" in split[1:-1] else ("", "", split)
        if name and position_of(name, names) is None:
            raise typer.BadParameter(f"--split names {name}, which no --column does.")
        separators[position_of(name, names)] = separator.replace("\\n", "\n")
    return [
        ColumnChoice(name, "".join(type), separators.get(number, separators.get(None, "")))
        for number, (name, *type) in enumerate(named)
    ]
