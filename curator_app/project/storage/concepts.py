"""The concepts that a project refers to, kept in it so that it outlives the ontology file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from curator_app.project.storage.bindings import bindings_for, list_bindings
from curator_app.project.storage.file.tables import AMONG
from curator_app.project.storage.mentions import Link
from curator_app.project.storage.requested_terms import (
    RequestedTerm,
    is_provisional,
    name_key,
    requested_terms,
)
from curator_app.project.storage.store import Store
from curator_app.project.storage.values import ids_from, to_json

ConceptKey = tuple[str, str]
"""An ontology's key and an id. Two ontologies may use the same id."""


class KnownConcept(NamedTuple):
    """What the project remembers of a concept."""

    ontology: str
    """The key of its ontology, as in a link."""
    id: str
    label: str = ""
    """Empty if its ontology never had it, or was not at hand."""
    ontology_name: str = ""
    version: str = ""
    """The last release in which it was live."""
    fate: str = "live"
    """In the current release: live, merged, obsolete or missing. A requested term is live until
    it is published or withdrawn."""
    successors: tuple[str, ...] = ()
    replaced_by: str = ""
    """The successor that its ontology puts in its place. Any others are only suggested."""

    @property
    def replacement(self) -> str:
        """The successor that may be taken without a look, if there is one."""
        is_sole = self.fate != "obsolete" and len(self.successors) == 1
        return self.successors[0] if is_sole else self.replaced_by

    @property
    def is_outdated(self) -> bool:
        """An imported id that the ontology has never heard of is its file's business."""
        return self.fate != "live" and bool(self.label or self.fate != "missing")

    @property
    def news(self) -> str:
        """What has become of it, in words."""
        fates = {
            "published": "has its real id in this release",
            "withdrawn": "is no longer requested",
        }
        return f"{self.label or self.id} {fates.get(self.fate, f'is {self.fate} in this release')}"


def concepts_by_key(
    project: Store, ids: Iterable[str] | None = None
) -> dict[ConceptKey, KnownConcept]:
    """All that the project remembers, or those of any ontology that have one of `ids`."""
    chosen = (None, None) if ids is None else (f"id {AMONG}", [to_json(list(ids))])
    with project.reading() as db, project.decoding("a concept"):
        concepts = [
            KnownConcept(**row)._replace(successors=ids_from(row["successors"]))
            for row in db.table("concepts").rows_where(*chosen)
        ]
    if any(is_provisional(concept.id) for concept in concepts):
        terms = requested_terms(project)
        concepts = [_as_requested(concept, terms) for concept in concepts]
    return {(concept.ontology, concept.id): concept for concept in concepts}


def _as_requested(concept: KnownConcept, terms: Mapping[str, RequestedTerm]) -> KnownConcept:
    """A request can be changed or undone, so the log has the last word on its label and fate."""
    term = terms.get(concept.id)
    if not is_provisional(concept.id) or not (term or concept.label):
        return concept
    concept = concept._replace(label=term.label if term else concept.label)
    if term is None or term.withdrawn:
        wish = concept.ontology, name_key(concept.label)
        twins = (id for id, other in terms.items() if other.wish == wish and not other.withdrawn)
        return concept._replace(fate="withdrawn", successors=tuple(twins))
    return concept if concept.fate == "published" else concept._replace(fate="live", successors=())


def known_concepts(
    project: Store, ids: Iterable[str] | None = None, *, type: str | None = None
) -> dict[str, KnownConcept]:
    """By id alone. Where ontologies share an id, the one that `type` prefers has it.

    Without a type, or outside its ontologies, a concept of an ontology in use comes first.
    """
    bindings = list_bindings(project)
    preferred = [] if type is None else bindings_for(bindings, type)
    keys = [binding.key for binding in (*preferred, *bindings)]

    def preference(concept: KnownConcept) -> tuple[bool, int, bool]:
        place = keys.index(concept.ontology) if concept.ontology in keys else len(keys)
        # An id that one ontology has dropped may live on in the next.
        return concept.fate == "missing" or place >= len(preferred), place, not concept.label

    concepts = sorted(concepts_by_key(project, ids).values(), key=preference, reverse=True)
    return {concept.id: concept for concept in concepts}


def labels_of(project: Store, ids: Iterable[str], *, type: str | None = None) -> list[str]:
    """An id stands in for a label that is not known. See `known_concepts` for `type`."""
    ids = list(ids)
    known = known_concepts(project, ids, type=type)
    return [(known[id].label if id in known else "") or id for id in ids]


def link_labels(project: Store, links: Iterable[Link]) -> list[str]:
    """An id stands in for a label that is not known."""
    keys = [(link.ontology, link.id) for link in links]
    known = concepts_by_key(project, (id for _, id in keys))
    return [(known[key].label if key in known else "") or key[1] for key in keys]


def save_concepts(project: Store, concepts: Iterable[KnownConcept]) -> None:
    """Add them, or replace what was remembered."""
    if rows := [
        concept._asdict() | {"successors": to_json(concept.successors)} for concept in concepts
    ]:
        with project.writing() as db:
            db.table("concepts").insert_all(rows, replace=True)


def unlabelled(project: Store, links: Iterable[Link]) -> set[ConceptKey]:
    """The concepts of `links` whose label the project lacks."""
    keys = {(link.ontology, link.id) for link in links}
    known = concepts_by_key(project, {id for _, id in keys})
    return {key for key in keys if key not in known or not known[key].label}


def remember_concepts(
    project: Store, links: Iterable[Link], labels: Mapping[ConceptKey, str] | None = None
) -> None:
    """Keep the concepts of `links`, with their labels.

    An ontology that is not open yet is not waited for: `labels` stands in for it.
    """
    if not (wanted := unlabelled(project, links)):
        return
    known = concepts_by_key(project, {id for _, id in wanted})
    bindings = list_bindings(project)
    found = []
    for key, id in sorted(wanted):
        own = [binding for binding in bindings if binding.key == key]
        opened = [project.open_ontologies[b.id] for b in own if b.id in project.open_ontologies]
        label = (labels or {}).get((key, id), "")
        if holder := next((ontology for ontology in opened if id in ontology), None):
            found.append(KnownConcept(key, id, holder.label(id), holder.name, holder.version))
        elif opened and not label:
            fate = opened[0].fate(id)
            found.append(KnownConcept(key, id, fate=fate.status, successors=fate.successors))
        elif own and label:
            found.append(KnownConcept(key, id, label, own[0].name, own[0].version))
        elif (key, id) not in known:
            found.append(KnownConcept(key, id, label))
    save_concepts(project, found)
