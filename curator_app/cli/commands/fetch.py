"""`curator fetch`: papers into a project, by their ids or by a PubMed query."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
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
    from curator_app.corpus.fetching.papers import fetch_papers
    from curator_app.corpus.fetching.reading_list import listed_ids
    from curator_app.files.text import counted
    from curator_app.project import Store
    from curator_app.project.exchange.importing import import_documents

    failed: dict[str, str] = {}
    fetched = added = mentions = 0
    try:
        with reporting() as (progress, notices), Store.open(path, curator) as project:
            pasted = [
                listed_ids(Path(each), notices) if os.path.isfile(each) else each  # noqa: PTH113 (Path.is_file raises on a long list of ids)
                for each in ids or ()
            ]
            for batch in fetch_papers(
                "\n".join(pasted),
                query,
                annotations=annotations,
                full_text=not abstracts_only,
                base_url=url,
                api_key=api_key,
                notices=notices,
                progress=progress,
            ):
                failed |= batch.failed
                if batch.documents:
                    imported = import_documents(project, batch.documents, notices=notices)
                    fetched += len(batch.documents)
                    added += imported.documents
                    mentions += imported.mentions
    except KeyboardInterrupt:
        print(f"Stopped. The project keeps the {counted(added, 'paper')} added.", file=sys.stderr)
        raise
    finally:
        for id, reason in failed.items():
            print(f"failed: {id}: {reason}", file=sys.stderr)
    print(
        f"Fetched {counted(fetched, 'paper')}. "
        f"Added {counted(added, 'document')} and {counted(mentions, 'mention')}."
    )
    if failed:
        raise CuratorError(f"{counted(len(failed), 'id')} could not be fetched.")
