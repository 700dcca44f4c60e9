"""`curator import`: documents into a project."""

from __future__ import annotations

from typing import Annotated, Literal

import typer

from curator_app.cli import options
from curator_app.cli.columns import (
    Columns,
    IdColumns,
    Splits,
    id_columns,
    separators,
    typed_columns,
)
from curator_app.cli.projects import opened, tell


def register(app: typer.Typer) -> None:
    app.command("import")(import_documents)


def import_documents(
    path: options.ProjectPath,
    paths: options.Paths,
    ids_are: Annotated[
        Literal["suggested", "validated", "reference"],
        typer.Option("--as", case_sensitive=False, help="What the ids in the files are."),
    ] = "suggested",
    keep_both: Annotated[
        bool, typer.Option("--keep-both", help="Add a changed text as a new document.")
    ] = False,
    columns: Columns = None,
    splits: Splits = None,
    ids: IdColumns = None,
    curator: options.CuratorName = None,
) -> None:
    """Add documents and their mentions. What the project already has is not added again."""
    with opened(path, curator) as project:
        result = project.import_(
            paths,
            as_=ids_are,
            keep_both=keep_both,
            columns=typed_columns(columns),
            split=separators(splits),
            ids=id_columns(ids),
        )
    tell(result)
