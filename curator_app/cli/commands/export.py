"""`curator export`: a project's decisions in another format."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting

_FORMAT_HELP = (
    "pubtator, brat, bionlp, bioc-xml, bioc-json, tsv, csv, xlsx or jsonl. "
    "summary is a table of each paper's concepts, as CSV, TSV or XLSX by OUT's ending. "
    "sheet is your own sheet with the ids added, and sssom is a mapping for each text. "
    "term-requests is a ROBOT template of the new terms that were asked for."
)


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    path: options.ProjectPath,
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help="A folder for brat, bionlp or several sheets.")
    ],
    format: Annotated[str, typer.Option("--format", metavar="F", help=_FORMAT_HELP)],
    everything: Annotated[
        bool, typer.Option("--all", help="Every mention, not only those accepted.")
    ] = False,
    finished_only: Annotated[
        bool, typer.Option("--finished", help="Only the documents that are finished.")
    ] = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Write the documents with their accepted mentions."""
    from curator_app.project import Store
    from curator_app.project.exchange.exporting import export_project

    with reporting() as (progress, notices), Store.read(path) as project:
        exported = export_project(
            project,
            out,
            format.lower(),
            everything=everything,
            finished_only=finished_only,
            overwrite=overwrite,
            notices=notices,
            progress=progress,
        )
    print(exported)
