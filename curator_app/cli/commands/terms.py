"""`curator terms`: asking an ontology for new terms."""

from __future__ import annotations

from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, read, tell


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
    with opened(path, curator) as project:
        result = project.request_term(label, parent=parent, definition=definition, type=type)
    print(result["id"])


def list_terms(path: options.ProjectPath) -> None:
    """Print each open request's id, label, parent, ontology, author and definition."""
    with read(path) as project:
        terms = project.terms()
    for term in terms:
        print(*term.values(), sep="\t")


def withdraw(
    path: options.ProjectPath,
    id: Annotated[str, typer.Argument(metavar="ID", help="The provisional id.")],
    curator: options.CuratorName = None,
) -> None:
    """Take back a request. `ontology outdated` then lists the decisions that use the term."""
    with opened(path, curator) as project:
        result = project.withdraw_term(id)
    tell(result)
