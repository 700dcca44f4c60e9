"""Turning the concept ids that a curator or a file gives into links, and keeping their labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import get_args

from curator_app.corpus.model import Match
from curator_app.errors import CuratorError
from curator_app.project.storage.bindings import bindings_for, list_bindings
from curator_app.project.storage.concepts import (
    ConceptKey,
    concepts_by_key,
    remember_concepts,
    unlabelled,
)
from curator_app.project.storage.events import Event, changes_by, events_of_kind
from curator_app.project.storage.mentions import Link, MentionState
from curator_app.project.storage.rankings import MethodRanking, stored_rankings
from curator_app.project.storage.requested_terms import is_provisional
from curator_app.project.storage.store import Store

Answer = Sequence[str | Link]
"""Concepts by their ids, or as links. A link with an empty ontology has it filled in."""
RELINK = "relink"
"""The action that moves links to an ontology that has just been added. It is no undo step."""


class LinkMaker:
    """Knows which ontologies serve each type, for the length of one action."""

    def __init__(self, project: Store) -> None:
        self._project = project
        self._serving = cache(partial(bindings_for, list_bindings(project)))
        self._outdated = cache(self._successors_by_concept)

    def links(self, type: str, answer: Answer, held: Sequence[Link] = ()) -> tuple[Link, ...]:
        """One link for each concept. A bare id keeps its match in `held`, or its forerunner's."""
        gone = self._outdated(tuple(link.id for link in held)) if held else {}
        matches = {
            successor: link.match
            for link in held
            for successor in gone.get((link.ontology, link.id), ())
        } | {link.id: link.match for link in held}
        keys = self.keys(type)
        ontologies = {
            link.id: link.ontology
            for link in held
            if link.ontology in keys
            and not ((link.ontology, link.id) in gone and self._is_live(link.id, type))
        }
        found = {}
        for concept in answer:
            link = (
                concept
                if isinstance(concept, Link)
                else Link("", concept, matches.get(concept, "exact"))
            )
            if link.match not in get_args(Match):
                raise CuratorError(f"A match is {', '.join(get_args(Match))}; not {link.match}.")
            key = link.ontology or ontologies.get(link.id) or self._ontology_of(link.id, type)
            found[key, link.id] = link._replace(ontology=key)
        return tuple(found.values())

    def keys(self, type: str) -> list[str]:
        """Of the ontologies that serve `type`, in order of preference."""
        return [binding.key for binding in self._serving(type)]

    def _successors_by_concept(self, ids: tuple[str, ...]) -> dict[ConceptKey, tuple[str, ...]]:
        concepts = concepts_by_key(self._project, ids).items()
        return {key: known.successors for key, known in concepts if known.fate != "live"}

    def _is_live(self, id: str, type: str) -> bool:
        opened = self._project.open_ontologies
        return any(b.id in opened and opened[b.id].has_primary(id) for b in self._serving(type))

    def _ontology_of(self, id: str, type: str) -> str:
        """The first of the type's ontologies that is known to have the id, or else its first."""
        bindings = self._serving(type)
        if len(bindings) > 1:
            known = concepts_by_key(self._project, [id])
            opened = [self._project.open_ontologies.get(binding.id) for binding in bindings]
            for binding, ontology in zip(bindings, opened, strict=True):
                remembered = known.get((binding.key, id))
                if ontology is None or is_provisional(id):
                    if remembered and remembered.label:
                        return binding.key
                elif ontology.has_primary(id):
                    return binding.key
            for binding, ontology in zip(bindings, opened, strict=True):
                if ontology is not None and ontology.fate(id).status != "missing":
                    return binding.key
        return bindings[0].key if bindings else ""


def as_relinked(project: Store, step: Event, states: Iterable[MentionState]) -> list[MentionState]:
    """The states that undoing or redoing `step` restores, with the moves of their links since."""
    by_id = {state.id: state for state in states}
    own = (event.number for event in events_of_kind(project, RELINK) if not event.merged)
    moves = (number for number in own if number > step.number)
    for _, id, before, after in changes_by(project, "mention", moves):
        if (state := by_id.get(id)) and "links" in after:
            now = {link.id: link.ontology for link in after["links"]}
            moved = {(old.ontology, old.id): now[old.id] for old in before["links"]}
            links = (
                link._replace(ontology=moved.get((link.ontology, link.id), link.ontology))
                for link in state.links
            )
            by_id[id] = state._replace(links=tuple(dict.fromkeys(links)))
    return list(by_id.values())


def keep_labels(
    project: Store,
    uses: Iterable[tuple[MentionState, Sequence[Link]]],
    shown: Mapping[str, MethodRanking],
    labels: Mapping[str, str] | None,
) -> None:
    """Remember the concepts that mentions are about to use, with labels from wherever they came."""
    users = {link: state.id for state, links in uses for link in links}
    wanted = unlabelled(project, users)
    users = {link: id for link, id in users.items() if (link.ontology, link.id) in wanted}
    if not users:
        return
    stored = stored_rankings(project, {id for id in users.values() if id not in shown})
    found = {}
    for link, mention in users.items():
        ranked = shown.get(mention) or stored.get(mention)
        proposed = (
            {proposal.id: proposal.label for proposal in ranked.ranking.proposals} if ranked else {}
        )
        found[link.ontology, link.id] = proposed.get(link.id) or (labels or {}).get(link.id, "")
    remember_concepts(project, users, found)
