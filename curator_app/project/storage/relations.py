"""A project's relations, which live in its log alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from curator_app.corpus.model import Relation
from curator_app.project.storage.events import Event, events_in_force
from curator_app.project.storage.file.tables import Tables
from curator_app.project.storage.revisions import Revision, revisions_of

RELATION = "relation"
"""The action that adds, changes or removes one. A removal's value is empty."""


def stored_relations(project: Tables) -> dict[str, Relation]:
    """By plain name. One that somebody removed stays while anybody's verdict needs it."""
    found: dict[str, Relation] = {}
    if not (by_name := revisions_of(project, RELATION)):
        return found
    renamings = events_in_force(project, "rename-type")
    for key, revisions in by_name.items():
        latest = [revision for revision in revisions.latest if revision.value]
        if not latest and count_judged(project, key):
            latest = [revision for revision in revisions.standing if revision.value][-1:]
        if latest:
            with project.decoding("a relation"):
                found[key] = _joined(latest, renamings)
    return found


def count_judged(project: Tables, relation: str) -> int:
    """How many statements with this plain name of a relation have a verdict."""
    ((count,),) = project.rows(
        "SELECT count(*) FROM statements JOIN documents ON documents.id = document "
        "WHERE relation = ? AND statements.present AND documents.present AND status != 'open'",
        relation,
    )
    return int(count)


def _joined(latest: Sequence[Revision], renamings: Sequence[Event]) -> Relation:
    """Colleagues who gave it types without seeing each other's both get theirs."""
    values: list[Mapping[str, Any]] = [revision.value for revision in latest]
    joins = (
        (_named_now(subject, revision, renamings), _named_now(object, revision, renamings))
        for revision in latest
        for subject, object in revision.value["joins"]
    )
    return Relation(
        values[0]["name"],
        tuple(dict.fromkeys(joins)),
        next((value["id"] for value in values if value["id"]), ""),
        any(value["symmetric"] for value in values),
    )


def _named_now(type: str, revision: Revision, renamings: Sequence[Event]) -> str:
    """What a type is called here. A colleague's new name for it does not come with a merge."""
    for event in reversed(renamings):
        old, new = event.details.get("renamed") or event.details["joined"]
        is_theirs = event.merged and event.curator == revision.curator
        if is_theirs and event.time < revision.time and type == new and "renamed" in event.details:
            type = old
    for event in renamings:
        old, new = event.details.get("renamed") or event.details["joined"]
        unseen = event.time > revision.time or event.curator != revision.curator
        if not event.merged and unseen and type == old:
            type = new
    return type
