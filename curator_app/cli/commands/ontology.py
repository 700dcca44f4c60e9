"""`curator ontology`: a project's ontologies, and moving to a new release."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, place_cells, read, tell


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Add, list and order a project's ontologies.", rich_markup_mode=None)
    group.command()(add)
    group.command("list")(list_ontologies)
    group.command()(prefer)
    group.command()(remove)
    group.command()(outdated)
    app.add_typer(group, name="ontology")


def add(
    path: options.ProjectPath,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file, folder or archive.")],
    root: options.Root = None,
    own_terms: options.OwnTerms = False,
    species: options.Species = None,
    types: options.Types = None,
    ranks: options.Ranks = None,
    fallback: Annotated[
        bool, typer.Option("--fallback", help="Keep the types' ontologies, and put this last.")
    ] = False,
) -> None:
    """Link mentions to this ontology. For types that have one already, it is a new release."""
    with opened(path) as project:
        result = project.add_ontology(
            file,
            root=root,
            own_terms=own_terms,
            species=species or (),
            types=types or (),
            ranks=ranks or (),
            fallback=fallback,
        )
    tell(result)


def list_ontologies(path: options.ProjectPath) -> None:
    """Print each ontology's name, version, types, root, ranks and file."""
    with read(path) as project:
        ontologies = project.ontologies()
    for ontology in ontologies:
        types = (
            (type or "other types") + (f" (fallback {place})" if place else "")
            for type, place in ontology["types"].items()
        )
        part = filter(None, (ontology["root"], "own terms" * ontology["own_terms"]))
        lists = map(", ".join, (types, part, ontology["ranks"]))
        print(ontology["name"], ontology["version"], *lists, ontology["file"], sep="\t")


def prefer(
    path: options.ProjectPath,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="As `list` prints them.")],
    type: options.OneType = None,
) -> None:
    """Put these of a type's ontologies first, in this order."""
    with opened(path) as project:
        result = project.prefer_ontology(names, type=type)
    tell(result)


def remove(
    path: options.ProjectPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="As `list` prints it.")],
    type: options.OneType = None,
) -> None:
    """Stop using an ontology for a type. The decisions that use it stay."""
    with opened(path) as project:
        result = project.remove_ontology(name, type=type)
    tell(result)


def outdated(
    path: options.ProjectPath,
    follow: Annotated[
        bool, typer.Option("--follow", help="First follow each merge and replacement.")
    ] = False,
) -> None:
    """List the decisions on concepts that are gone or have a new id, with their successors."""
    with opened(path) if follow else read(path) as project:
        if follow:
            typer.echo(project.follow_successors()["summary"], err=True)
        records = project.outdated()
    for record in records:
        successors = "|".join(record["successors"])
        print(*place_cells(record), record["id"], record["fate"], successors, sep="\t")
