"""Opening a project's ontologies, and giving them to mention types in order of preference."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.storage.bindings import (
    OTHER_TYPES,
    Binding,
    binding_for,
    bindings_for,
    bindings_naming,
    insert_binding,
    list_bindings,
    set_places,
)
from curator_app.project.storage.concepts import concepts_by_key
from curator_app.project.storage.file.failures import OntologyMissing
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import unused_name

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

__all__ = [
    "Binding",
    "bind",
    "binding_for",
    "bindings_for",
    "list_bindings",
    "ontology_of",
    "prefer",
    "remove_binding",
]


class OntologyList(NamedTuple):
    """Some types, or with none all others, and their ontologies in order of preference."""

    types: Sequence[str]
    ontologies: Sequence[tuple[Ontology, Path, Sequence[str]]]
    """Each with its file, and the ranks that it is limited to."""


def ontology_of(
    project: Store,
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
        ontology = open_ontology(
            binding.path,
            binding.root,
            own_terms=binding.own_terms,
            notices=notices,
            progress=progress,
        )
        if ontology.checksum != binding.checksum and notices is not None:
            notices.note(
                "this file has changed since it was added. Add it again to list the decisions "
                "that the new release affects.",
                binding.path,
            )
        project.open_ontologies[binding.id] = ontology.for_ranks(binding.ranks, progress)
    return project.open_ontologies[binding.id]


def bind(
    project: Store,
    ontology: Ontology,
    path: Path,
    types: Sequence[str] = (),
    ranks: Sequence[str] = (),
    *,
    fallback: bool = False,
) -> Binding:
    """Give `types` to `ontology`. See `add_ontology`, which also sees to their decisions."""
    with project.transaction():
        earlier, places = list_bindings(project), {}
        left = {binding: dict(binding.places) for binding in earlier}
        for type in {type.casefold(): type for type in types or [OTHER_TYPES]}.values():
            listed = bindings_naming(earlier, type)
            if replaced := _replaced(listed, ontology, fallback):
                places[type] = replaced.place_for(type) or 0
                left[replaced] = _without(left[replaced], type)
            elif listed:
                places[type] = (listed[-1].place_for(type) or 0) + 1
            else:
                # A fallback comes after the ontologies that have served this among other types.
                inherited = bindings_for(earlier, type) if fallback else []
                for place, binding in enumerate(inherited):
                    left[binding] |= {type: place}
                places[type] = len(inherited)
        for binding in earlier:
            set_places(project, binding, left[binding])
        key = _key_for(
            project, ontology, earlier, [binding for binding in earlier if left[binding]]
        )
        return _insert(project, key, ontology, path, ranks, places)


def renew(
    project: Store, old: Binding, ontology: Ontology, path: Path, ranks: Sequence[str]
) -> Binding:
    """Put a new release in the place of `old`, for all its types."""
    with project.transaction():
        remove_binding(project, old)
        return _insert(project, old.key, ontology, path, ranks, dict(old.places))


def bind_afresh(project: Store, lists: Sequence[OntologyList]) -> list[Binding]:
    """Make these all the project's ontologies. Returns their bindings, in the same order."""
    checksums = {ontology.checksum for each in lists for ontology, _, _ in each.ontologies}
    added: list[Binding] = []
    with project.transaction():
        earlier = list_bindings(project)
        staying = [binding for binding in earlier if binding.checksum in checksums]
        for binding in earlier:
            remove_binding(project, binding)
        for types, ontologies in lists:
            for place, (ontology, path, ranks) in enumerate(ontologies):
                key = _key_for(project, ontology, [*earlier, *added], [*staying, *added])
                places = dict.fromkeys(types or [OTHER_TYPES], place)
                added.append(_insert(project, key, ontology, path, ranks, places))
    return added


def prefer(project: Store, type: str, order: Sequence[Binding]) -> None:
    """Put the ontologies that serve `type` in this order. One that is left out loses the type."""
    with project.transaction():
        listed = {binding.id: binding for binding in bindings_for(list_bindings(project), type)}
        places = {each.id: place for place, each in enumerate(order)}
        if not places.keys() <= listed.keys():
            raise CuratorError(f"Add an ontology for the type {type} before you put it in order.")
        for id, binding in listed.items():
            placed = {type: places[id]} if id in places else {}
            set_places(project, binding, _without(dict(binding.places), type) | placed)


def remove_binding(project: Store, binding: Binding) -> None:
    """Its mentions keep their decisions, and get no more proposals."""
    set_places(project, binding, {})


def _insert(
    project: Store,
    key: str,
    ontology: Ontology,
    path: Path,
    ranks: Sequence[str],
    places: dict[str, int],
) -> Binding:
    described = (ontology.name, ontology.version, ontology.checksum)
    part = (ontology.root, ontology.own_terms, tuple(ranks))
    served = (tuple(places.items()), len(ontology.organisms) > 1)
    binding = insert_binding(project, Binding(0, key, *described, path, *part, *served))
    project.open_ontologies[binding.id] = ontology.for_ranks(binding.ranks)
    return binding


def _replaced(listed: Sequence[Binding], ontology: Ontology, fallback: bool) -> Binding | None:
    """Of a type's ontologies, the one whose place `ontology` takes."""
    same = [b for b in listed if (b.checksum, b.root) == (ontology.checksum, ontology.root)]
    namesakes = [binding for binding in listed if binding.name == ontology.name]
    return next(iter(same if fallback else (*same, *namesakes, *listed)), None)


def _key_for(
    project: Store, ontology: Ontology, earlier: Sequence[Binding], staying: Sequence[Binding]
) -> str:
    """The same file keeps its key, and so does a new release. Anything else gets its own."""
    in_use = {binding.key for binding in staying}
    same = [binding.key for binding in earlier if binding.checksum == ontology.checksum]
    succeeded = [b.key for b in earlier if b.name == ontology.name and b.key not in in_use]
    taken = {binding.key for binding in earlier} | {key for key, _ in concepts_by_key(project)}
    return next(iter((*same, *succeeded)), unused_name(ontology.name, taken))


def _without(places: dict[str, int], type: str) -> dict[str, int]:
    return {other: place for other, place in places.items() if other.casefold() != type.casefold()}
