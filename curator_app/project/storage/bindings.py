"""The table of ontologies: which of them, or which branch, serves which mention types."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curator_app.project.storage.settings import locate, location_of
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import ids_from, to_json

OTHER_TYPES = ""
"""Stands for every type that no binding names."""


@dataclass(frozen=True)
class Binding:
    """An ontology's file, or a part of it, with the types that it serves."""

    id: int
    key: str
    """What links call the ontology. It stays when a new release takes this one's place."""
    name: str
    version: str
    checksum: str
    path: Path
    root: str | None
    own_terms: bool
    """The terms that it imports from other ontologies are left out."""
    ranks: tuple[str, ...]
    places: tuple[tuple[str, int], ...]
    """Each type that it serves, with its place in that type's list; the lowest is preferred."""
    several_species: bool = False
    """It holds the genes of more than one, so a symbol's meaning depends on its paper."""

    @property
    def types(self) -> tuple[str, ...]:
        """Empty for every type that no other binding names."""
        return tuple(type for type, _ in self.places if type != OTHER_TYPES)

    def place_for(self, type: str) -> int | None:
        """None if it does not name `type`, in any letter case."""
        folded = type.casefold()
        return next((place for served, place in self.places if served.casefold() == folded), None)


def list_bindings(project: Store) -> list[Binding]:
    """In the order in which they were added."""
    with project.reading() as db:
        rows = list(db.query("SELECT * FROM ontologies ORDER BY id"))
    with project.decoding("an ontology's entry"):
        for row in rows:
            row["path"] = locate(project, json.loads(row.pop("location")))
            row["own_terms"], row["ranks"] = bool(row["own_terms"]), ids_from(row["ranks"])
            row["several_species"] = bool(row["several_species"])
            row["places"] = tuple(json.loads(row["places"]).items())
    return [Binding(**row) for row in rows]


def bindings_naming(bindings: Sequence[Binding], type: str) -> list[Binding]:
    """Those that name `type` itself, the preferred one first."""
    named = (binding for binding in bindings if binding.place_for(type) is not None)
    return sorted(named, key=lambda each: each.place_for(type) or 0)


def bindings_for(bindings: Sequence[Binding], type: str) -> list[Binding]:
    """The ontologies that serve a type, in order of preference."""
    return bindings_naming(bindings, type) or bindings_naming(bindings, OTHER_TYPES)


def binding_for(bindings: Sequence[Binding], type: str) -> Binding | None:
    """The preferred ontology for a type."""
    return next(iter(bindings_for(bindings, type)), None)


def insert_binding(project: Store, binding: Binding) -> Binding:
    """Returns it as stored, under a new id."""
    row = {
        name: getattr(binding, name)
        for name in ("key", "name", "version", "checksum", "root", "own_terms", "several_species")
    }
    row["location"] = to_json(location_of(project, binding.path))
    row["ranks"], row["places"] = to_json(binding.ranks), to_json(dict(binding.places))
    with project.writing() as db:
        db.table("ontologies").insert(row)
        return list_bindings(project)[-1]


def set_places(project: Store, binding: Binding, places: dict[str, int]) -> None:
    """A binding that is left with no type is removed."""
    with project.writing() as db:
        if places:
            db.table("ontologies").update(binding.id, {"places": to_json(places)})
        else:
            db.table("ontologies").delete(binding.id)
