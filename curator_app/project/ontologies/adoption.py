"""Bringing mentions' links and ids in line with an ontology that has just begun to serve them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from curator_app.project.decisions.following import Move, moved
from curator_app.project.decisions.links import RELINK, LinkMaker
from curator_app.project.decisions.log import new_provenance, record
from curator_app.project.ontologies.guidelines import Notes
from curator_app.project.ontologies.term_requests import look_for_requested_terms
from curator_app.project.storage.bindings import Binding, bindings_for, list_bindings
from curator_app.project.storage.concepts import (
    KnownConcept,
    concepts_by_key,
    remember_concepts,
    save_concepts,
)
from curator_app.project.storage.mention_rows import (
    accepted_mentions,
    reference_answers,
    save_references,
)
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.requested_terms import is_provisional, requested_terms
from curator_app.project.storage.statements import statement_states
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


def adopt_mentions(
    project: Store, binding: Binding, ontology: Ontology, states: Sequence[MentionState]
) -> None:
    """No decision comes to mean another concept. One whose concept is gone becomes outdated."""
    adoption = _Adoption(project, binding, ontology)
    ids = [state.id for state in states]
    adoption.move_links(states)
    adoption.respell_decisions(project.mentions(ids))
    adoption.respell_references(states)
    adoption.record_fates(project.mentions(ids))
    look_for_requested_terms(project, binding.key, ontology)


def follow_moved_concepts(project: Store) -> None:
    """A concept that one of a type's ontologies has dropped, and another has, is not missing."""
    missing = {
        key: known for key, known in concepts_by_key(project).items() if known.fate == "missing"
    }
    bindings = list_bindings(project)

    @cache
    def relinked(link: Link, type: str) -> Link:
        if concept := missing.get((link.ontology, link.id)):
            for binding in (
                b for b in bindings_for(bindings, type) if b.id in project.open_ontologies
            ):
                ontology = project.open_ontologies[binding.id]
                if ontology.has_primary(link.id) and not _means_another(concept, ontology):
                    return link._replace(ontology=binding.key)
        return link

    edits = [
        (state, state._replace(links=tuple(relinked(link, state.type) for link in state.links)))
        for state in accepted_mentions(project, {id for _, id in missing})
    ]
    remember_concepts(project, {link for _, after in edits for link in after.links})
    summary = "Followed concepts to another ontology"
    record(project, new_provenance(project), RELINK, summary, edits, undoable=False)


def _means_another(concept: KnownConcept, ontology: Ontology) -> bool:
    """Two vocabularies may use an id with no prefix, such as 1, for different things."""
    if ":" in concept.id or not concept.label or concept.id not in ontology:
        return False
    ours = ontology.concept(concept.id)
    return concept.label.casefold() not in map(str.casefold, (ours.label, *ours.synonyms))


class _Adoption:
    def __init__(self, project: Store, binding: Binding, ontology: Ontology) -> None:
        self._project = project
        self._key = binding.key
        self._ontology = ontology
        self._maker = LinkMaker(project)
        self._known = concepts_by_key(project)
        self._keys_in_use = {binding.key for binding in list_bindings(project)}
        self._changed: dict[tuple[str, str], KnownConcept] = {}

    def move_links(self, states: Sequence[MentionState]) -> None:
        """Links to no ontology, or to the one that this replaces, become links to this one."""
        edits = []
        for state in states:
            links = tuple(dict.fromkeys(self._moved(link, state.type) for link in state.links))
            given = self._respelt(state.given, state.type)
            edits.append((state, state._replace(links=links, given=given)))
        save_concepts(self._project, self._changed.values())
        self._known |= self._changed
        summary, provenance = f"Linked to {self._ontology.name}", new_provenance(self._project)
        record(self._project, provenance, RELINK, summary, edits, undoable=False)

    def respell_decisions(self, states: Sequence[MentionState]) -> None:
        """For ids that were imported before their ontology was at hand."""

        def respelt(link: Link) -> Link:
            known = self._known.get((link.ontology, link.id))
            # A concept that was live once and is merged now is for the curator to review.
            if link.ontology != self._key or (known and known.label):
                return link
            return link._replace(id=self._ontology.curie(link.id))

        edits = [(s, s._replace(links=tuple(dict.fromkeys(map(respelt, s.links))))) for s in states]
        summary = f"Spelt imported ids as {self._ontology.name} does"
        provenance = new_provenance(self._project)
        stated = moved(self._project, self._respelt_statements(), provenance.signature)
        record(self._project, provenance, "resolve", summary, [*edits, *stated])

    def _respelt_statements(self) -> list[Move]:
        def respelt(id: str, type: str) -> str:
            known = self._known.get((self._key, id))
            return id if (known and known.label) or not type else self._respelt([id], type)[0]

        return [
            (s, respelt(s.subject, s.subject_type), respelt(s.object, s.object_type))
            for s in statement_states(self._project).values()
            if s.present
        ]

    def respell_references(self, states: Sequence[MentionState]) -> None:
        answers = reference_answers(self._project)
        respelt = {s.id: self._respelt(answers[s.id], s.type) for s in states if s.id in answers}
        save_references(self._project, respelt)

    def record_fates(self, states: Sequence[MentionState]) -> None:
        """Remember what this release says of each concept in use, and of its successors."""
        ontology, key = self._ontology, self._key
        answers = reference_answers(self._project)
        offered = {(id, s.type) for s in states for id in (*s.given, *answers.get(s.id, ()))}
        stated = (s for s in statement_states(self._project).values() if s.present)
        offered |= {(id, type) for state in stated for type, id in state.typed_ids}
        used = {link.id for state in states for link in state.links if link.ontology == key}
        used.update(id for id, type in offered if self._is_ours(id, type))
        used.update(n.concept.id for n in Notes(self._project).all if n.concept.ontology == key)
        used.update(t.parent for t in requested_terms(self._project).values() if t.ontology == key)
        used = {id for id in used if id and not is_provisional(id)}
        fates = {id: ontology.fate(id) for id in used}
        live = {id for id in used if fates[id].status == "live"}
        gone = [
            self._known.get((key, id), KnownConcept(key, id))._replace(
                fate=fates[id].status,
                successors=fates[id].successors,
                replaced_by=ontology.replacement(id) or "",
            )
            for id in used - live
        ]
        live.update(id for concept in gone for id in concept.successors)
        release = (ontology.name, ontology.version)
        current = [KnownConcept(key, id, ontology.label(id), *release) for id in live]
        save_concepts(self._project, [*gone, *current])

    def _moved(self, link: Link, type: str) -> Link:
        if link.ontology in self._maker.keys(type) or not self._is_ours(link.id, type):
            return link
        concept = self._known.get((link.ontology, link.id), KnownConcept(link.ontology, link.id))
        if _means_another(concept, self._ontology):
            if link.ontology not in self._keys_in_use:
                self._changed[link.ontology, link.id] = concept._replace(fate="missing")
            return link
        if (self._key, link.id) not in self._known:
            self._changed[self._key, link.id] = concept._replace(ontology=self._key)
        return link._replace(ontology=self._key)

    def _respelt(self, ids: Iterable[str], type: str) -> tuple[str, ...]:
        spelt = (self._ontology.curie(id) if self._is_ours(id, type) else id for id in ids)
        return tuple(dict.fromkeys(spelt))

    def _is_ours(self, id: str, type: str) -> bool:
        return self._maker.links(type, [id])[0].ontology == self._key
