"""`curator export`: a project's decisions in another format."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import read

_FORMAT_HELP = (
    "pubtator, brat, bionlp, bioc-xml, bioc-json, tsv, csv, xlsx or jsonl. "
    "summary is a table of each paper's concepts, as CSV, TSV or XLSX by OUT's ending. "
    "statements is a table of each paper's statements, and kgx a folder with their graph. "
    "sheet is your own sheet with the ids added, and sssom is a mapping for each text. "
    "term-requests is a ROBOT template of the new terms that were asked for."
)
_ADD_HELP = (
    "For sheet: a column to add, in place of the usual three. Repeatable. WHAT is id, label, "
    "match, label-id, words, curator, how or date. NAME may hold {column} and {type}."
)


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    path: options.ProjectPath,
    out: Annotated[
        Path,
        typer.Argument(metavar="OUT", help="A file, - to print, or a folder for several files."),
    ],
    format: Annotated[str, typer.Option("--format", metavar="F", help=_FORMAT_HELP)],
    everything: Annotated[
        bool, typer.Option("--all", help="Every mention, also those open or unsettled.")
    ] = False,
    finished_only: Annotated[
        bool, typer.Option("--finished", help="Only the documents that are finished.")
    ] = False,
    overwrite: options.Overwrite = False,
    sheets: Annotated[
        list[str] | None,
        typer.Option("--sheet", metavar="NAME", help="For sheet: only this one, by name or id."),
    ] = None,
    added: Annotated[
        list[str] | None, typer.Option("--add", metavar="WHAT[=NAME]", help=_ADD_HELP)
    ] = None,
) -> None:
    """Write the documents with their accepted mentions."""
    with read(path) as project:
        result = project.export(
            out,
            format,
            all=everything,
            finished=finished_only,
            overwrite=overwrite,
            sheet=sheets or (),
            add=added or (),
        )
    print(result["summary"], file=sys.stderr if str(out) == "-" else sys.stdout)
