"""`curator relation`: the ways in which a project's statements relate two concepts."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from curator_app.cli import options
from curator_app.cli.projects import opened, read, tell

Name = Annotated[str, typer.Argument(metavar="NAME", help='Such as "lives in".')]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Say which statements to curate.", rich_markup_mode=None)
    group.command()(add)
    group.command("list")(list_relations)
    group.command()(remove)
    app.add_typer(group, name="relation")


def add(
    path: options.ProjectPath,
    name: Name,
    subject: Annotated[str, typer.Option(metavar="TYPE", help="The type of its subject.")],
    object: Annotated[str, typer.Option(metavar="TYPE", help="The type of its object.")],
    id: Annotated[str, typer.Option(metavar="CURIE", help="Its id in RO or Biolink.")] = "",
    symmetric: Annotated[
        bool, typer.Option("--symmetric", help="It says the same in both directions.")
    ] = False,
    curator: options.CuratorName = None,
) -> None:
    """Add a relation. Give its name again to let it join further types."""
    with opened(path, curator) as project:
        result = project.add_relation(
            name, subject=subject, object=object, id=id, symmetric=symmetric
        )
    tell(result)


def list_relations(
    path: options.ProjectPath,
    usual: Annotated[
        bool, typer.Option("--usual", help="List those that would suit the project's types.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Print each relation's name, subject type, object type and id."""
    with read(path) as project:
        relations = project.relations(usual=usual)
    for relation in relations:
        cells = (relation[name] or "-" for name in ("name", "subject", "object", "id"))
        line = "\t".join([*cells, *["symmetric"] * relation["symmetric"]])
        print(json.dumps(relation) if as_json else line)


def remove(path: options.ProjectPath, name: Name, curator: options.CuratorName = None) -> None:
    """Remove a relation that no verdict uses."""
    with opened(path, curator) as project:
        result = project.remove_relation(name)
    tell(result)
