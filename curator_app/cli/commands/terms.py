"""`curator terms`: asking an ontology for new terms."""

from __future__ import annotations

from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.errors import CuratorError


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Ask for terms that an ontology lacks.", rich_markup_mode=None)
    group.command()(request)
    group.command("list")(list_terms)
    group.command()(withdraw)
    app.add_typer(group, name="terms")


def request(
    path: options.ProjectPath,
    label: Annotated[str, typer.Argument(metavar="LABEL", help="The new term's name.")],
    parent: Annotated[str, typer.Option(metavar="ID", help="The concept that it is under.")] = "",
    definition: Annotated[str, typer.Option(metavar="TEXT", help="What it means.")] = "",
    type: options.OneType = None,
    curator: options.CuratorName = None,
) -> None:
    """Ask for a term, and print its provisional id. It is proposed from then on."""
    from curator_app.project import Store
    from curator_app.project.ontologies import term_requests
    from curator_app.project.ontologies.bindings import bindings_for, list_bindings

    with Store.open(path, curator) as project:
        if type is None:
            bindings = list_bindings(project)
            types = [type for each in bindings for type, _ in each.places]
            if len({tuple(b.key for b in bindings_for(bindings, each)) for each in types}) > 1:
                raise CuratorError("The types have different ontologies. Name one with --type.")
            type = next(iter(types), "")
        wish = term_requests.TermWish(label, parent, definition)
        term = term_requests.checked_term(project, type, wish)
        term_requests.request_term(project, term)
    print(term.id)


def list_terms(path: options.ProjectPath) -> None:
    """Print each open request's id, label, parent, ontology, author and definition."""
    from curator_app.project import Store
    from curator_app.project.ontologies.term_requests import pending_terms

    with Store.read(path) as project:
        for term in pending_terms(project).values():
            cells = (term.label, term.parent, term.ontology, term.curator, term.definition)
            print(term.id, *cells, sep="\t")


def withdraw(
    path: options.ProjectPath,
    id: Annotated[str, typer.Argument(metavar="ID", help="The provisional id.")],
    curator: options.CuratorName = None,
) -> None:
    """Take back a request. `ontology outdated` then lists the decisions that use the term."""
    from curator_app.project import Store
    from curator_app.project.ontologies.term_requests import withdraw_term

    with Store.open(path, curator) as project:
        print(f"{withdraw_term(project, id).summary}.")
