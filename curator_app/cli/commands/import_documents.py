"""`curator import`: documents into a project."""

from __future__ import annotations

from typing import Annotated, Literal

import typer

from curator_app.cli import options
from curator_app.cli.columns import Columns, Splits, chosen_columns
from curator_app.cli.console import reporting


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
    curator: options.CuratorName = None,
) -> None:
    """Add documents and their mentions. What the project already has is not added again."""
    from curator_app.corpus import read_documents
    from curator_app.project import Store
    from curator_app.project.exchange.importing import import_documents

    chosen = chosen_columns(columns, splits)
    with reporting() as (progress, notices), Store.open(path, curator) as project:
        imported = import_documents(
            project,
            read_documents(paths, columns=chosen, notices=notices, progress=progress),
            ids_are,
            inputs=paths,
            keep_both=keep_both,
            notices=notices,
            progress=progress,
        )
    print(imported)
