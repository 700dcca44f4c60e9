"""`curator fetch`: papers into a project, by their ids or by a PubMed query."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, tell
from curator_app.errors import CuratorError


def register(app: typer.Typer) -> None:
    app.command()(fetch)


def fetch(
    path: options.ProjectPath,
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID...]", help="PMIDs, PMCIDs or DOIs, or files that list them."),
    ] = None,
    query: Annotated[str, typer.Option(metavar="Q", help="A search, as typed in PubMed.")] = "",
    annotations: Annotated[
        bool, typer.Option("--annotations", help="Add PubTator3's annotations as suggestions.")
    ] = False,
    abstracts_only: Annotated[
        bool, typer.Option("--abstracts-only", help="Leave out open-access full texts.")
    ] = False,
    url: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="URL",
            envvar="CURATOR_FETCH_FROM",
            help="An address that stands in for all services.",
        ),
    ] = None,
    api_key: Annotated[
        str | None,
        typer.Option(metavar="KEY", envvar="NCBI_API_KEY", help="Your own NCBI key, for speed."),
    ] = None,
    curator: options.CuratorName = None,
) -> None:
    """Add papers from PubMed and Europe PMC. Only the ids and the query leave this computer."""
    from curator_app.files.text import counted

    with opened(path, curator) as project:
        result = project.fetch(
            ids or (),
            query=query,
            annotations=annotations,
            abstracts_only=abstracts_only,
            from_=url,
            api_key=api_key,
        )
    for id, reason in result["failed"].items():
        print(f"failed: {id}: {reason}", file=sys.stderr)
    tell(result)
    if result["failed"]:
        raise CuratorError(f"{counted(len(result['failed']), 'id')} could not be fetched.")
