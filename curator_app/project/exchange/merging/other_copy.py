"""A colleague's copy as a merge reads it: in our ontologies' keys, and as it was before."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from typing import Any, TypeVar

from curator_app.project.decisions.log import events_in_force
from curator_app.project.storage import events
from curator_app.project.storage.bindings import Binding, bindings_for, list_bindings
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.documents import DocumentState, document_states
from curator_app.project.storage.events import HAND_OVER, Difference, Event
from curator_app.project.storage.mention_rows import all_mentions
from curator_app.project.storage.mentions import Link, MentionState, fields_of
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import Kind

State = TypeVar("State", MentionState, DocumentState)


class OtherCopy:
    """What a copy holds, and which of its events are news to the project."""

    def __init__(self, copy: Store, project: Store) -> None:
        self.copy = copy
        self.events = {event.id: event for event in events.all_events(copy)}
        self.known = _known_events(project)
        unknown = [event for id, event in self.events.items() if id not in self.known]
        self.news = [event for event in unknown if event.action != HAND_OVER]
        hand_overs = [event.number for event in unknown if event.action == HAND_OVER]
        self._hidden_at = {c.id: c.event for c in events.changes_by(copy, "mention", hand_overs)}
        self.documents = document_states(copy)
        ours = list_bindings(project)
        self._keys = {theirs.key: _our_key(theirs, ours) for theirs in list_bindings(copy)}

    def mentions(self, documents: Container[str]) -> dict[str, MentionState]:
        """Those of these documents, present or not."""
        return {
            state.id: state._replace(**self._translated(fields_of(state, ("links", "disputes"))))
            for state in all_mentions(self.copy)
            if state.document in documents
        }

    def concepts(self) -> list[KnownConcept]:
        """All that the copy remembers."""
        return [
            each._replace(ontology=self._keys.get(each.ontology, each.ontology))
            for each in concepts_by_key(self.copy).values()
        ]

    def bases(self, subject: Kind, theirs: Mapping[str, State]) -> dict[str, State]:
        """Those of `theirs` that the news touched, as they stood before it."""
        own_news = [event.number for event in self.news if not event.merged]
        bases: dict[str, State] = {}
        for _, id, before, _ in reversed(events.changes_by(self.copy, subject, own_news)):
            if id in theirs:
                bases[id] = bases.get(id, theirs[id])._replace(**self._translated(before))
        return bases

    def differences(self, subject: Kind, event: Event, ids: Container[str]) -> list[Difference]:
        """What one of its events changed in `ids`."""
        alike: dict[object, list[events.LoggedChange]] = {}
        for change in events.changes_by(self.copy, subject, [event.number]):
            if change.id in ids:
                alike.setdefault((*change.before.items(), *change.after.items()), []).append(change)
        return [
            Difference(
                subject,
                self._translated(same[0].before),
                self._translated(same[0].after),
                [change.id for change in same],
            )
            for same in alike.values()
        ]

    def had_seen(self, theirs: MentionState, ours: MentionState) -> bool:
        """Whether our decision was in the copy, and not hidden, when they made theirs."""
        seen, made = self.events.get(ours.event), self.events.get(theirs.event)
        if seen is None or seen.number < self._hidden_at.get(ours.id, 0):
            return False
        return made is None or seen.number <= made.number

    def _translated(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        ours = dict(fields)
        if "links" in fields:
            ours["links"] = self._links(fields["links"])
        if "disputes" in fields:
            ours["disputes"] = tuple(
                each._replace(links=self._links(each.links)) for each in fields["disputes"]
            )
        return ours

    def _links(self, links: Sequence[Link]) -> tuple[Link, ...]:
        return tuple(k._replace(ontology=self._keys.get(k.ontology, k.ontology)) for k in links)


def _known_events(project: Store) -> set[str]:
    """What an undone merge brought stays as history, but counts as news again."""
    known = {event.id for event in events.all_events(project) if not event.merged}
    merges = (event for event in events_in_force(project, "merge") if not event.merged)
    return known.union(*(event.details["brought"] for event in merges))


def _our_key(theirs: Binding, ours: Sequence[Binding]) -> str:
    """Of the same file, or of a release of it that serves the same type; or else one not in use."""
    same = [each for each in ours if each.checksum == theirs.checksum]
    serving = (each for type, _ in theirs.places for each in bindings_for(ours, type))
    for binding in (*same, *(each for each in serving if each.name == theirs.name)):
        return binding.key
    taken = any(each.key == theirs.key for each in ours)
    return f"{theirs.key} ({theirs.checksum[:8]})" if taken else theirs.key
