"""`curator download`: fetch a published ontology."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli.console import reporting
from curator_app.errors import CuratorError


def register(app: typer.Typer) -> None:
    app.command()(download)


def download(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="A name from the list, or of the OBO Foundry."),
    ] = None,
    folder: Annotated[
        Path | None, typer.Option("--to", metavar="DIR", help="Where to save it.")
    ] = None,
    url: Annotated[
        str | None, typer.Option("--from", metavar="URL", help="A mirror, or another release.")
    ] = None,
    api_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", envvar="AGROPORTAL_KEY", help="Your own AgroPortal key."),
    ] = None,
    accept_terms: Annotated[
        bool, typer.Option("--accept-terms", help="Agree to the publisher's terms.")
    ] = False,
) -> None:
    """Download an ontology and print its path. With no NAME, list what there is."""
    from curator_app.ontology import downloads

    if name is None:
        for entry in downloads.catalogue():
            print(f"{entry.key:<17} {entry.title}: {entry.description}")
        return
    entry = downloads.find_download(name)
    if entry.terms:
        print(entry.terms, file=sys.stderr)
        if not (accept_terms or (sys.stdin.isatty() and typer.confirm("Do you agree?", err=True))):
            raise CuratorError("Nothing was downloaded. To agree to the terms, add --accept-terms.")
    with reporting() as (progress, _):
        entry = replace(entry, url=url or entry.url)
        print(downloads.download(entry, folder, api_key=api_key, progress=progress))
