"""What each type can be linked to just now: its open ontologies, requested terms and notes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from curator_app.project import RequestedTerm, Store
from curator_app.project.decisions.log import ActionResult
from curator_app.project.ontologies.bindings import Binding, bindings_for
from curator_app.project.ontologies.concept_sources import ConceptSource, ConceptSources
from curator_app.project.ontologies.guidelines import Notes
from curator_app.project.ontologies.term_requests import pending_terms, terms_for
from curator_app.project.proposals.requested import RequestedTermProposer

Uses = Callable[[str, str], Sequence[tuple[str, int]]]
"""For a concept and a type, the texts that were accepted as it, each with a count."""


class TypeConcepts:
    """Gives the same objects for as long as they hold, so that views can tell when to redraw."""

    def __init__(self, project: Store, bindings: Sequence[Binding], uses: Uses) -> None:
        self._project = project
        self._bindings = bindings
        self._uses = uses
        self._sources: dict[tuple[object, ...], ConceptSources] = {}
        self._proposers: dict[str, RequestedTermProposer] = {}

    @cached_property
    def terms(self) -> dict[str, RequestedTerm]:
        """The requests that are still open."""
        return pending_terms(self._project)

    @cached_property
    def notes(self) -> Notes:
        return Notes(self._project)

    def sources(self, type: str) -> ConceptSources:
        """With those of the type's ontologies that are indexed by now."""
        return self.sources_among(bindings_for(self._bindings, type))

    def sources_among(self, bindings: Sequence[Binding]) -> ConceptSources:
        """The same for any list of the project's ontologies."""
        opened = self._project.open_ontologies
        ready = tuple(binding for binding in bindings if binding.id in opened)
        keys = frozenset(binding.key for binding in bindings)
        if (ready, keys) not in self._sources:
            sources = [
                ConceptSource(binding.key, opened[binding.id], binding.ranks) for binding in ready
            ]
            terms = {id: term for id, term in self.terms.items() if term.ontology in keys}
            self._sources[ready, keys] = ConceptSources(sources, terms, self.notes)
        return self._sources[ready, keys]

    def proposer(self, type: str) -> RequestedTermProposer:
        """Adds the type's requested terms to a ranking."""
        if type not in self._proposers:
            self._proposers[type] = RequestedTermProposer(
                terms_for(self.terms, self._bindings, type),
                lambda id: [text for text, _ in self._uses(id, type)],
            )
        return self._proposers[type]

    def follow(self, change: ActionResult) -> None:
        """Drop the proposers if a requested term was accepted, or no longer is."""
        if self._proposers and self.terms:
            states = (*change.before.values(), *change.after.values())
            if any(link.id in self.terms for state in states for link in state.links):
                self._proposers.clear()
