"""`curator accept`: decide what needs no look, so that only the new texts stay open."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting


def register(app: typer.Typer) -> None:
    app.command()(accept)


def accept(
    path: options.ProjectPath,
    earlier: Annotated[
        bool, typer.Option("--earlier", help="Texts that were always decided one way.")
    ] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Texts that are the name of just one concept.")
    ] = False,
    above: Annotated[
        float | None,
        typer.Option("--above", metavar="P", min=0, max=1, help="Answers at least this sure."),
    ] = None,
    train: Annotated[
        list[Path] | None,
        typer.Option("--train", metavar="PATH", help="For --earlier: a project or an SSSOM file."),
    ] = None,
    curator: options.CuratorName = None,
) -> None:
    """Decide open mentions by one rule, as one undo step."""
    from curator_app.files.text import counted
    from curator_app.linking.method import Context
    from curator_app.project import Store
    from curator_app.project.decisions.offers import take_offers
    from curator_app.project.proposals.offers.confident import accept_above
    from curator_app.project.proposals.offers.earlier import earlier_decisions
    from curator_app.project.proposals.offers.exact_names import exact_names

    if earlier + exact + (above is not None) != 1:
        raise typer.BadParameter("Give just one of --earlier, --exact and --above P.")
    if train and not earlier:
        raise typer.BadParameter("--train goes with --earlier.")
    with reporting() as (progress, notices), Store.open(path, curator) as project:
        if above is not None:
            result = accept_above(project, above, Context(progress, notices))
        else:
            offers = (
                earlier_decisions(project, train or (), notices=notices, progress=progress)
                if earlier
                else exact_names(project, notices=notices, progress=progress)
            )
            for each in (offer for offer in offers if offer.doubt):
                notices.note(f"“{each.text}” stays open: {each.doubt}.")
            plain = [offer for offer in offers if not offer.doubt]
            result = take_offers(project, plain, "reused" if earlier else "exact")
        left = [(state.type, state.meaning) for state in project.mentions() if not state.decided]
    texts = counted(len(set(left)), "text")
    print(f"{result.summary}. Still open: {counted(len(left), 'mention')} of {texts}.")
