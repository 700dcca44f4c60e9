"""`curator guidelines` and `curator note`: the project's page, and the notes on concepts."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting
from curator_app.errors import CuratorError


def register(app: typer.Typer) -> None:
    app.command()(guidelines)
    app.command()(note)


def guidelines(
    path: options.ProjectPath,
    file: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Put this text file in the page's place."),
    ] = None,
    curator: options.CuratorName = None,
) -> None:
    """Print the project's guidelines and its notes on concepts, or replace the guidelines."""
    from curator_app.project import Store
    from curator_app.project.ontologies import guidelines as guidance

    if file is not None:
        text = guidance.read_guidelines(file)
        with Store.open(path, curator) as project:
            print(f"{guidance.set_guidelines(project, text).summary}.")
        return
    with Store.read(path) as project:
        page = guidance.guidelines(project).text
        notes = [
            f"{concept.label} ({concept.id}): {said.text}"
            for concept, said, _ in guidance.Notes(project).all
        ]
    if parts := list(filter(None, (page, *notes))):
        print("\n\n".join(parts))


def note(
    path: options.ProjectPath,
    concept: Annotated[str, typer.Argument(metavar="ID", help="The concept's id.")],
    text: Annotated[str, typer.Argument(metavar="TEXT", help='The note; "" removes it.')],
    type: options.OneType = None,
    curator: options.CuratorName = None,
) -> None:
    """Write a note on a concept, which shows whenever that concept is proposed."""
    from curator_app.project import Store
    from curator_app.project.ontologies.concept_sources import concepts_called
    from curator_app.project.ontologies.guidelines import set_note

    with reporting() as (progress, _), Store.open(path, curator) as project:
        found = concepts_called(project, concept, type, progress)
        if not found:
            raise CuratorError(f"No ontology of {type or 'the project'} has the id {concept}.")
        if len(found) > 1:
            meanings = " and ".join(f"{each.label} in {each.ontology}" for each in found)
            raise CuratorError(f"{concept} is {meanings}. Say which with --type.")
        print(f"{set_note(project, found[0], text).summary}.")
