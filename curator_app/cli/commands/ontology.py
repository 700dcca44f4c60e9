"""`curator ontology`: a project's ontologies, and moving to a new release."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curator_app.cli import options
from curator_app.cli.console import reporting

if TYPE_CHECKING:
    from curator_app.project.ontologies.bindings import Binding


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
    types: options.Types = None,
    ranks: options.Ranks = None,
    fallback: Annotated[
        bool, typer.Option("--fallback", help="Keep the types' ontologies, and put this last.")
    ] = False,
) -> None:
    """Link mentions to this ontology. For types that have one already, it is a new release."""
    from curator_app.project import Store
    from curator_app.project.ontologies.releases import add_ontology

    with reporting() as (progress, notices), Store.open(path) as project:
        added = add_ontology(
            project,
            file,
            root,
            types or (),
            ranks or (),
            own_terms=own_terms,
            fallback=fallback,
            notices=notices,
            progress=progress,
        )
    print(added)


def list_ontologies(path: options.ProjectPath) -> None:
    """Print each ontology's name, version, types, root, ranks and file."""
    from curator_app.project import Store
    from curator_app.project.ontologies.bindings import bindings_for, list_bindings

    with Store.read(path) as project:
        bindings = list_bindings(project)
    for each in bindings:
        types = []
        for type, _ in each.places:
            place = bindings_for(bindings, type).index(each)
            types.append((type or "other types") + (f" (fallback {place})" if place else ""))
        part = ", ".join(filter(None, (each.root, "own terms" * each.own_terms)))
        cells = (", ".join(types), part, ", ".join(each.ranks), each.path)
        print(each.name, each.version, *cells, sep="\t")


def prefer(
    path: options.ProjectPath,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="As `list` prints them.")],
    type: options.OneType = None,
) -> None:
    """Put these of a type's ontologies first, in this order."""
    from curator_app.project import Store
    from curator_app.project.ontologies.ordering import put_first

    with Store.open(path) as project:
        _print_order(put_first(project, type, names))


def remove(
    path: options.ProjectPath,
    name: Annotated[str, typer.Argument(metavar="NAME", help="As `list` prints it.")],
    type: options.OneType = None,
) -> None:
    """Stop using an ontology for a type. The decisions that use it stay."""
    from curator_app.project import Store
    from curator_app.project.ontologies.ordering import stop_using

    with Store.open(path) as project:
        _print_order(stop_using(project, type, name))


def _print_order(lists: Mapping[str, Sequence[Binding]]) -> None:
    for type, listed in lists.items():
        names = ", then ".join(each.name for each in listed) or "no ontology"
        print(f"{type or 'Other types'}: {names}.")


def outdated(
    path: options.ProjectPath,
    follow: Annotated[
        bool, typer.Option("--follow", help="First replace each that has a single successor.")
    ] = False,
) -> None:
    """List the decisions on concepts that are gone or have a new id, with their successors."""
    from curator_app.files.text import excerpt
    from curator_app.project import Store
    from curator_app.project.ontologies import releases

    with Store.open(path) if follow else Store.read(path) as project:
        if follow:
            typer.echo(f"{releases.follow_successors(project).summary}.", err=True)
        for state, concepts in releases.outdated(project):
            place = (state.document, state.start, state.end, excerpt(state.text))
            for concept in concepts:
                print(*place, concept.id, concept.fate, "|".join(concept.successors), sep="\t")
