"""Adding, renaming and dropping a type of mention. Each is one transaction and one undo step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.decisions.differences import Edit
from curator_app.project.decisions.log import ActionResult, change_types, new_provenance, record
from curator_app.project.storage.bindings import Binding, bindings_for, list_bindings
from curator_app.project.storage.events import changes_by, events_in_force
from curator_app.project.storage.mention_rows import mentions_with_type
from curator_app.project.storage.mention_types import (
    Setup,
    mentions_to_drop,
    setup_of,
    types_with_settings,
)
from curator_app.project.storage.store import Store


class MentionType(NamedTuple):
    """A kind of thing that a project's mentions name, such as Disease."""

    name: str
    mentions: int
    ontologies: tuple[Binding, ...]
    """In order of preference. Without any, its mentions get no proposals."""


def mention_types(project: Store) -> list[MentionType]:
    """By name: those that have mentions or an ontology, are looked for, or were added."""
    bindings, counts = list_bindings(project), project.mention_types()
    named = (
        *types_with_settings(project),
        *(type for binding in bindings for type in binding.types),
    )
    spelt = {type.casefold() for type in counts}
    empty = {type.casefold(): type for type in named if type.casefold() not in spelt}
    return [
        MentionType(name, counts.get(name, 0), tuple(bindings_for(bindings, name)))
        for name in sorted([*counts, *empty.values()], key=str.casefold)
    ]


def add_type(project: Store, name: str) -> ActionResult:
    """`add_ontology` then gives it an ontology. A dropped type gets its mentions back."""
    with project.transaction():
        name = _valid(name)
        if _spelling(project, name):
            return ActionResult(f"The project has the type {name} already")
        drops = (e for e in events_in_force(project, "drop-type") if not e.merged)
        numbers = [drop.number for drop in drops if name in drop.details["types"]]
        dropped = project.mentions(change.id for change in changes_by(project, "mention", numbers))
        edits = [(state, state._replace(present=True)) for state in dropped if state.type == name]
        setups = {name: [None, setup_of(project, name)]}
        return _record(project, "add-type", f"Added the type {name}", edits, {"types": setups})


def rename_type(project: Store, old: str, new: str) -> ActionResult:
    """Its mentions, ontologies and settings follow. Under another type's name it joins that type.

    Files and copies that still use the old name are read as if they used the new one.
    """
    with project.transaction():
        old, new = _known(project, old), _valid(new)
        if old == new:
            return ActionResult()
        setup, other = setup_of(project, old), _spelling(project, new)
        if other is None or other == old:
            # Where dropped mentions still bear the name, an undo must know which ones were renamed.
            is_reused = bool(mentions_with_type(project, new))
            states = mentions_with_type(project, old) if is_reused else []
            edits = [(state, state._replace(type=new)) for state in states]
            how = "joined" if is_reused else "renamed"
            details = {"types": {old: [setup, None], new: [None, setup]}, how: [old, new]}
            return _record(
                project, "rename-type", f"Renamed the type {old} to {new}", edits, details
            )
        theirs = setup_of(project, other)
        joined = theirs | {"ontologies": theirs["ontologies"] or setup["ontologies"]}
        states = mentions_with_type(project, old)
        edits = [(state, state._replace(type=other)) for state in states]
        details = {"types": {old: [setup, None], other: [theirs, joined]}, "joined": [old, other]}
        return _record(project, "rename-type", f"Joined the type {old} to {other}", edits, details)


def drop_type(project: Store, name: str) -> ActionResult:
    """Its mentions go with it. An undo brings all back, and `add_type` the mentions."""
    with project.transaction():
        name = _known(project, name)
        mentions = counted(project.mention_types().get(name, 0), "mention")
        edits = [
            (state, state._replace(present=False)) for state in mentions_to_drop(project, name)
        ]
        setups: dict[str, list[Setup | None]] = {name: [setup_of(project, name), None]}
        summary = f"Dropped the type {name} and its {mentions}"
        return _record(project, "drop-type", summary, edits, {"types": setups})


def new_type_names(project: Store) -> dict[str, str]:
    """What each renamed type is called now, unless its old name is in use again."""
    names: dict[str, str] = {}
    for event in events_in_force(project, "rename-type"):
        if not event.merged:
            old, new = event.details.get("renamed") or event.details["joined"]
            names = {first: new if last == old else last for first, last in names.items()}
            names[old] = new
    in_use = {listed.name for listed in mention_types(project)} if names else set()
    return {old: new for old, new in names.items() if old not in in_use}


def _record(
    project: Store, action: str, summary: str, edits: Sequence[Edit], details: Mapping[str, Any]
) -> ActionResult:
    edits = [*edits, *change_types(project, details, undoing=False)]
    return record(project, new_provenance(project), action, summary, edits, details)


def _valid(name: str) -> str:
    if not (name := " ".join(name.split())):
        raise CuratorError("Give the type a name.")
    return name


def _spelling(project: Store, name: str) -> str | None:
    names = [listed.name for listed in mention_types(project)]
    alike = (known for known in names if known.casefold() == name.casefold())
    return name if name in names else next(alike, None)


def _known(project: Store, name: str) -> str:
    if (spelling := _spelling(project, name)) is None:
        raise CuratorError(f"The project has no type {name}.")
    return spelling
