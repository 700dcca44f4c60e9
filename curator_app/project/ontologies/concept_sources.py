"""All the concepts that one mention type can be linked to, as one collection."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from curator_app.errors import CuratorError
from curator_app.linking.text.spelling import normalized
from curator_app.progress import Progress, silent
from curator_app.project.ontologies.bindings import bindings_for, list_bindings, ontology_of
from curator_app.project.ontologies.guidelines import Notes, note_text
from curator_app.project.ontologies.sharing_ids import holder_of
from curator_app.project.ontologies.term_requests import pending_terms
from curator_app.project.storage.concepts import KnownConcept
from curator_app.project.storage.requested_terms import RequestedTerm
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology, SearchHit

REQUESTED = "requested"
"""Stands where the name of a concept's ontology would."""


class ConceptSource(NamedTuple):
    """An open ontology, as it serves a type."""

    key: str
    ontology: Ontology
    ranks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class ConceptSources:
    """A type's ontologies in order of preference, the terms asked of them, and their notes."""

    sources: Sequence[ConceptSource] = ()
    terms: Mapping[str, RequestedTerm] = field(default_factory=dict)
    notes: Notes | None = None

    @classmethod
    def of(cls, ontology: Ontology | None) -> ConceptSources:
        """An ontology alone."""
        return cls([] if ontology is None else [ConceptSource(ontology.name, ontology)])

    @cached_property
    def ontologies(self) -> list[Ontology]:
        return [source.ontology for source in self.sources]

    def source_of(self, id: str) -> ConceptSource | None:
        """The first that has this very id, or else the first that knows another spelling of it."""
        place = holder_of(self.ontologies, id)
        return None if place is None else self.sources[place]

    def ontology_of(self, id: str) -> Ontology | None:
        """None for a requested term, and for an id that no open ontology has."""
        source = self.source_of(id)
        return source.ontology if source else None

    def label(self, id: str) -> str:
        """The id stands in for a label that is not known."""
        if id in self.terms:
            return self.terms[id].label
        source = self.source_of(id)
        return source.ontology.label(id) if source else id

    def concept(self, id: str) -> KnownConcept | None:
        """A concept or a requested term, with its primary id and the key of its ontology."""
        if id in self.terms:
            return KnownConcept(self.terms[id].ontology, id, self.terms[id].label)
        source = self.source_of(id)
        return source and KnownConcept(source.key, source.ontology.curie(id), self.label(id))

    def origin(self, id: str) -> str:
        """Where a concept comes from, in a word; nothing where there is just one ontology."""
        if id in self.terms:
            return REQUESTED
        source = self.source_of(id) if len(self.sources) > 1 else None
        return source.ontology.name if source else ""

    def note(self, id: str) -> str:
        """What the guidelines say of a concept."""
        if self.notes is None or not self.notes.all:
            return ""
        return note_text(self.notes.on(id, self.label(id), [source.key for source in self.sources]))

    def search(self, query: str, limit: int) -> list[SearchHit]:
        """One list: exact names, then names with every word typed, then the rest.

        Within each of these the sources take turns, and each keeps the order of its own hits.
        """
        lists = [self._search_terms(query)]
        lists += [source.ontology.search(query, limit, source.ranks) for source in self.sources]
        placed = []
        for number, hits in enumerate(lists):
            tiers = [_tier(query, hit) for hit in hits]
            for at in reversed(range(len(hits) - 1)):
                tiers[at] = min(tiers[at : at + 2])
            placed += [
                ((tier, at - tiers.index(tier), number), hit)
                for at, (tier, hit) in enumerate(zip(tiers, hits, strict=True))
            ]
        merged: dict[str, SearchHit] = {}
        for _, hit in sorted(placed, key=lambda pair: pair[0]):
            merged.setdefault(hit.id, hit)
        return list(merged.values())[:limit]

    def _search_terms(self, query: str) -> list[SearchHit]:
        from curator_app.ontology import SearchHit

        hits = [SearchHit(id, term.label, term.label) for id, term in self.terms.items()]
        by_id = [hit for hit in hits if ":" in query and hit.id.lower().startswith(query.lower())]
        found = by_id or [hit for hit in hits if _tier(query, hit) < 2]
        return sorted(found, key=lambda hit: (_tier(query, hit), len(hit.label)))


def concepts_called(
    project: Store, id: str, type: str | None, progress: Progress = silent
) -> list[KnownConcept]:
    """The different concepts that an id names, in a type's ontologies or in all the project's."""
    bindings, terms, found = list_bindings(project), pending_terms(project), {}
    for binding in bindings if type is None else bindings_for(bindings, type):
        source = ConceptSource(binding.key, ontology_of(project, binding, progress=progress))
        if concept := ConceptSources([source], terms).concept(id):
            found[concept.id if ":" in concept.id else (concept.id, concept.label)] = concept
    return list(found.values())


def one_concept_called(
    project: Store, id: str, type: str | None, progress: Progress
) -> KnownConcept:
    """For a user who names a concept by its id alone."""
    found = concepts_called(project, id, type, progress)
    if not found:
        raise CuratorError(f"No ontology of {type or 'the project'} has the id {id}.")
    if len(found) > 1:
        meanings = " and ".join(f"{concept.label} in {concept.ontology}" for concept in found)
        raise CuratorError(f"{id} is {meanings}. Say which with --type.")
    return found[0]


def _tier(query: str, hit: SearchHit) -> int:
    typed, name = normalized(query).split(), normalized(hit.matched).split()
    if "".join(typed) == "".join(name):
        return 0
    return 1 if typed and all(any(word.startswith(w) for word in name) for w in typed) else 2
