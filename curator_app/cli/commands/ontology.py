"""`curator ontology`: a project's ontologies, and moving to a new release."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Add and list a project's ontologies.", rich_markup_mode=None)
    group.command()(add)
    group.command("list")(list_ontologies)
    group.command()(outdated)
    app.add_typer(group, name="ontology")


def add(
    path: options.ProjectPath,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file, folder or archive.")],
    root: options.Root = None,
    own_terms: options.OwnTerms = False,
    types: options.Types = None,
    ranks: options.Ranks = None,
) -> None:
    """Link mentions to this ontology. For types that have one already, it is a new release."""
    from curator_app.project import Project
    from curator_app.project.ontologies.releases import add_ontology

    with reporting() as (progress, notices), Project.open(path) as project:
        added = add_ontology(
            project,
            file,
            root,
            types or (),
            ranks or (),
            own_terms=own_terms,
            notices=notices,
            progress=progress,
        )
    print(added)


def list_ontologies(path: options.ProjectPath) -> None:
    """Print each ontology's name, version, types, root, ranks and file."""
    from curator_app.project import Project
    from curator_app.project.ontologies.bindings import list_bindings

    with Project.read(path) as project:
        for each in list_bindings(project):
            types, ranks = ", ".join(each.types) or "other types", ", ".join(each.ranks)
            print(each.name, each.version, types, each.root or "", ranks, each.path, sep="\t")


def outdated(
    path: options.ProjectPath,
    follow: Annotated[
        bool, typer.Option("--follow", help="First replace each that has a single successor.")
    ] = False,
) -> None:
    """List the decisions on obsolete, merged or missing concepts, with their successors."""
    from curator_app.files.text import excerpt
    from curator_app.project import Project
    from curator_app.project.ontologies import releases

    with Project.open(path) if follow else Project.read(path) as project:
        if follow:
            typer.echo(f"{releases.follow_successors(project).summary}.", err=True)
        for state, concepts in releases.outdated(project):
            place = (state.document, state.start, state.end, excerpt(state.text))
            for concept in concepts:
                print(*place, concept.id, concept.fate, "|".join(concept.successors), sep="\t")
