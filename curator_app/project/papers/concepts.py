"""Finding the mentions of a concept and of everything below it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from curator_app.collector import collector_paused
from curator_app.corpus.model import Span
from curator_app.linking.retrieval.exact import ExactNames
from curator_app.linking.text.spelling import singular_key
from curator_app.ontology.graph import steps_from
from curator_app.project.ontologies.bindings import Binding, bindings_for, list_bindings
from curator_app.project.proposals.choices import chosen_method
from curator_app.project.storage.concepts import known_concepts
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import stored_predictions
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


class _Reading(NamedTuple):
    """What some mentions stand for, or while they are open, may stand for."""

    type: str
    ids: tuple[str, ...]
    ontologies: tuple[str, ...] = ()
    """The keys of a decision's links."""
    texts: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()


class ConceptIndex:
    """Of one moment. Mentions that read alike share a number, and a search gives such numbers.

    A decided mention stands for its concepts. An open one stands for its file's and the method's
    answer, and for every concept that has its text as a name, unless that was rejected.
    """

    @collector_paused()
    def __init__(
        self, project: Store, states: Sequence[MentionState], ontologies: Mapping[int, Ontology]
    ) -> None:
        """`ontologies` are the open ones, by their binding's id."""
        self._ontologies = ontologies
        self._names = cache(lambda binding: ExactNames(ontologies[binding], stemmed=False))
        self._labels = {id: known.label for id, known in known_concepts(project, None).items()}
        self._documents: list[set[str]] = []
        self._places: dict[str, list[tuple[int, MentionState]]] = defaultdict(list)
        self._by_id: dict[str, list[int]] = defaultdict(list)
        pairs: dict[int, list[tuple[int, int]]] = {binding: [] for binding in ontologies}
        serving = cache(partial(bindings_for, list_bindings(project)))
        for number, (reading, alike) in enumerate(_readings(project, states).items()):
            self._documents.append({state.document for state in alike})
            for state in alike:
                self._places[state.document].append((number, state))
            for id in reading.ids:
                self._by_id[id].append(number)
            for binding, row in self._rows_of(reading, serving(reading.type)):
                pairs[binding].append((row, number))
        self._used = {id: np.array(held, np.intp).reshape(-1, 2).T for id, held in pairs.items()}
        """By binding: the rows that are mentioned, and the number of the mentions for each."""

    def find(self, concept: str) -> set[int] | None:
        """By an id or a whole name, with its descendants. None if no concept is called so."""
        typed = concept.strip().casefold()
        spelt = (id for id in self._by_id if typed in (id.casefold(), id.rpartition(":")[2]))
        found = [number for id in spelt for number in self._by_id[id]]
        is_known = bool(found)
        for binding, ontology in self._ontologies.items():
            row = ontology.row(concept)
            if rows := self._named(binding, concept) if row is None else [row]:
                below = steps_from(np.array(rows), ontology.child_starts, ontology.child_targets)
                mentioned, numbers = self._used[binding]
                found += numbers[below[mentioned] >= 0].tolist()
                is_known = True
        return set(found) if is_known else None

    def find_part(self, words: str) -> set[int]:
        """Of the concepts whose label holds these words."""
        part = " ".join(words.casefold().split())
        ids = (id for id, label in self._labels.items() if part in label.casefold())
        found = {number for id in ids for number in self._by_id.get(id, ())}
        for binding, (rows, numbers) in self._used.items():
            label_of = self._ontologies[binding].label_of
            fitting = [row for row in np.unique(rows).tolist() if part in label_of(row).casefold()]
            found.update(numbers[np.isin(rows, fitting)].tolist())
        return found

    def documents_with(self, numbers: Iterable[int]) -> set[str]:
        return set[str]().union(*map(self._documents.__getitem__, numbers))

    def hits_in(self, document: str, numbers: set[int]) -> list[Span]:
        held = self._places.get(document, ())
        return [(state.start, state.end) for number, state in held if number in numbers]

    def _rows_of(self, reading: _Reading, bindings: Sequence[Binding]) -> Iterator[tuple[int, int]]:
        # Two ontologies may use one id, and a decision says which it means.
        for binding in [b for b in bindings if b.key in reading.ontologies] or bindings:
            if (ontology := self._ontologies.get(binding.id)) is not None:
                rows = {row for text in reading.texts for row in self._named(binding.id, text)}
                rows.update(row for row in map(ontology.row, reading.ids) if row is not None)
                rows.difference_update(map(ontology.row, reading.rejected))
                yield from ((binding.id, row) for row in rows)

    def _named(self, binding: int, text: str) -> list[int]:
        names = self._names(binding)
        found = names.find(text)
        found = found if len(found) else names.find(singular_key(text))
        return list(self._ontologies[binding].name_rows[found].tolist())


def _readings(project: Store, states: Sequence[MentionState]) -> dict[_Reading, list[MentionState]]:
    waiting = [state.id for state in states if state.status == "open"]
    predictions = stored_predictions(project, chosen_method(project).method, waiting)
    readings: dict[_Reading, list[MentionState]] = defaultdict(list)
    for state in states:
        if state.status == "open":
            predicted = predictions[state.id].predicted if state.id in predictions else ()
            ids = tuple(id for id in state.given + predicted if id not in state.rejected)
            texts = (state.text, state.meaning_text or state.text)
            readings[_Reading(state.type, ids, (), texts, state.rejected)].append(state)
        elif state.links:
            keys = tuple(link.ontology for link in state.links)
            readings[_Reading(state.type, state.concepts, keys)].append(state)
    return readings
