"""Adding and removing a project's relations. Each is one undo step."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import asdict, replace

from curator_app.corpus.model import Relation
from curator_app.corpus.statements import plain_name
from curator_app.errors import CuratorError
from curator_app.files.text import counted, excerpt
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.mention_types import mention_types
from curator_app.project.decisions.revising import checked_text, revise
from curator_app.project.storage.relations import RELATION, count_judged, stored_relations
from curator_app.project.storage.store import Store

_LONGEST_NAME = 100
_OBO_ADDRESS = re.compile(r"(?:https?://purl\.obolibrary\.org/obo/)?([A-Za-z]+)_([0-9]+)")
_CURIE = re.compile(r"[A-Za-z][\w.-]*:\S+")


def list_relations(project: Store) -> list[Relation]:
    """In the order in which they were added."""
    return list(stored_relations(project).values())


def relation_named(relations: Mapping[str, Relation], name: str) -> Relation:
    """By its name in any spelling, or by its id. `relations` are the `stored_relations`."""
    by_id = (relation for relation in relations.values() if relation.id == name.strip() != "")
    if relation := relations.get(plain_name(name)) or next(by_id, None):
        return relation
    names = ", ".join(relation.name for relation in relations.values())
    remedy = f"It has {names}." if names else "Add it with `curator relation add`."
    raise CuratorError(f"The project has no relation {excerpt(name)}. {remedy}")


def add_relation(
    project: Store, name: str, subject: str, object: str, id: str = "", *, symmetric: bool = False
) -> ActionResult:
    """Under a name that is in use, that relation joins these types too, and takes the id."""
    name = " ".join(checked_text(name, "A relation's name", _LONGEST_NAME).split())
    if not plain_name(name):
        raise CuratorError("Give the relation a name, such as “lives in”.")
    if plain_name(name).startswith("not "):
        raise CuratorError(f"Name the relation without “{name[:3]}”, and negate its statements.")
    with project.transaction():
        joins = ((_type_named(project, subject), _type_named(project, object)),)
        wanted = Relation(name, joins, _checked_id(id), symmetric)
        summary = f"Added the relation {name}, from {joins[0][0]} to {joins[0][1]}"
        return keep_relation(project, wanted, summary)


def keep_relation(
    project: Store,
    wanted: Relation,
    summary: str,
    *,
    with_last: bool = False,
    undoable: bool = True,
) -> ActionResult:
    """Add it, or what the project's relation of that name lacks of it."""
    key = plain_name(wanted.name)
    if held := stored_relations(project).get(key):
        whole = replace(held, id=wanted.id or held.id, symmetric=held.symmetric or wanted.symmetric)
        more = tuple(pair for pair in wanted.joins if not whole.allows(*pair))
        wanted = replace(whole, joins=held.joins + more)
        if wanted == held:
            return ActionResult(f"The project has the relation {held.name} already")
    value = asdict(wanted)
    return revise(project, RELATION, key, value, summary, with_last=with_last, undoable=undoable)


def remove_relation(project: Store, name: str) -> ActionResult:
    """Refused while any of its statements has a verdict. The open ones go with it."""
    with project.transaction():
        relation = relation_named(stored_relations(project), name)
        key = plain_name(relation.name)
        if judged := count_judged(project, key):
            raise CuratorError(
                f"The relation {relation.name} has {counted(judged, 'statement')} with a verdict, "
                "which would be lost. Reopen them first."
            )
        return revise(project, RELATION, key, {}, f"Removed the relation {relation.name}")


def _type_named(project: Store, name: str) -> str:
    """As the project spells it. Before it has any document, its types are not known yet."""
    name, types = " ".join(name.split()), [type.name for type in mention_types(project)]
    if not name:
        raise CuratorError("Give the types of the relation's subject and object.")
    alike = [type for type in types if type.casefold() == name.casefold()]
    if not alike and project.mention_types():
        raise CuratorError(f"The project has no type {name}. It has {', '.join(types)}.")
    return name if name in types or not alike else alike[0]


def _checked_id(id: str) -> str:
    id = checked_text(id, "A relation's id", _LONGEST_NAME)
    if obo := _OBO_ADDRESS.fullmatch(id):
        return f"{obo[1]}:{obo[2]}"
    if id and not _CURIE.fullmatch(id):
        raise CuratorError(f"{excerpt(id)} is no id. Write it as RO:0002303 or biolink:causes.")
    return id
