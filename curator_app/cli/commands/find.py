"""`curator find`: mark the mentions in a project's plain texts."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
from curator_app.cli.finding import LeanOption, TaggerClass, TaggerFolder, chosen_finder


def register(app: typer.Typer) -> None:
    app.command()(find)


def find(
    path: options.ProjectPath,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", metavar="TYPE", help="Find this type; without it, one per ontology."
        ),
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--all", help="Also search the documents that came with mentions.")
    ] = False,
    method: Annotated[
        str | None,
        typer.Option("--method", metavar="M", help="learning, or dictionary for names alone."),
    ] = None,
    lean: LeanOption = None,
    tagger_class: TaggerClass = None,
    tagger: TaggerFolder = None,
) -> None:
    """Add open mentions to the unfinished documents, and refresh the untouched ones."""
    from curator_app.linking.method import Context
    from curator_app.project import Store
    from curator_app.project.decisions.found import add_found
    from curator_app.project.proposals.finding import find_mentions, types_to_find
    from curator_app.project.storage.searches import searches, set_searches

    with reporting() as (progress, notices), Store.open(path) as project:
        saved = searches(project)
        wanted = {
            type: chosen_finder(method, lean, tagger_class, tagger, saved.get(type))
            for type in types_to_find(project, types or ())
        }
        now = {t: replace(s, everywhere=everywhere or s.everywhere) for t, s in wanted.items()}
        finds = find_mentions(project, now, Context(progress, notices))
        with project.transaction():
            change = add_found(project, finds)
            set_searches(project, saved | wanted)
    print(f"{change.summary}." if change else "Found no new mentions.")
