"""Which ontology, or branch of one, serves which mention types."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.storage.failures import OntologyMissing
from curator_app.project.storage.mentions import ids_from, to_json
from curator_app.project.storage.settings import locate, location_of
from curator_app.project.storage.store import Project

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


@dataclass(frozen=True)
class Binding:
    id: int
    name: str
    version: str
    checksum: str
    path: Path
    root: str | None
    types: tuple[str, ...]
    """Empty for every type that no other binding names."""
    ranks: tuple[str, ...]


def list_bindings(project: Project) -> list[Binding]:
    rows = project.rows(
        "SELECT id, name, version, checksum, location, root, types, ranks FROM ontologies"
    )
    return [
        Binding(
            id,
            name,
            version,
            checksum,
            locate(project, json.loads(location)),
            root,
            ids_from(types),
            ids_from(ranks),
        )
        for id, name, version, checksum, location, root, types, ranks in rows
    ]


def binding_for(bindings: Sequence[Binding], type: str) -> Binding | None:
    """Types match in any letter case."""
    named = (each for each in bindings if type.casefold() in map(str.casefold, each.types))
    return next(named, None) or next((each for each in bindings if not each.types), None)


def ontology_of(
    project: Project,
    binding: Binding,
    *,
    notices: Notices | None = None,
    progress: Progress = silent,
) -> Ontology:
    """Opened once per project; slow only the first time that a machine sees the file."""
    from curator_app.ontology import open_ontology

    if binding.id not in project.open_ontologies:
        if not binding.path.exists():
            raise OntologyMissing(
                binding.path,
                f"the ontology {binding.name} is no longer here. Put it beside the project, "
                "or add it again from where it is now.",
            )
        ontology = open_ontology(binding.path, binding.root, notices=notices, progress=progress)
        if ontology.checksum != binding.checksum and notices is not None:
            notices.note(
                "this file has changed since it was added. Add it again to list the decisions "
                "that the new release affects.",
                binding.path,
            )
        project.open_ontologies[binding.id] = ontology
    return project.open_ontologies[binding.id]


def bind(
    project: Project,
    ontology: Ontology,
    path: Path,
    types: Sequence[str] = (),
    ranks: Sequence[str] = (),
) -> Binding:
    """Give `types` to `ontology`, taking them from whichever had them. See `add_ontology`."""
    taken = {type.casefold() for type in types}
    with project.transaction():
        for earlier in list_bindings(project):
            left = [type for type in earlier.types if type.casefold() not in taken]
            if left:
                project.write(
                    "UPDATE ontologies SET types = ? WHERE id = ?", [(to_json(left), earlier.id)]
                )
            elif earlier.types or not types:
                remove_binding(project, earlier)
        described = (ontology.name, ontology.version, ontology.checksum)
        location = to_json(location_of(project, path))
        project.write(
            "INSERT INTO ontologies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            [(*described, location, ontology.root, to_json(list(types)), to_json(list(ranks)))],
        )
        binding = list_bindings(project)[-1]
    project.open_ontologies[binding.id] = ontology
    return binding


def remove_binding(project: Project, binding: Binding) -> None:
    """Its mentions keep their decisions, and get no more proposals."""
    project.write("DELETE FROM ontologies WHERE id = ?", [(binding.id,)])
