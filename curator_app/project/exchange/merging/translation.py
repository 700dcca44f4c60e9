"""Another copy's subjects with our ids, our offsets, and our names of ontologies and types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any

from curator_app.project.decisions.mention_types import new_type_names
from curator_app.project.decisions.replay import Past, replayed
from curator_app.project.exchange.merging.pairing import Moves, Pairing, Spans, moves_to
from curator_app.project.storage.bindings import Binding, bindings_for, list_bindings
from curator_app.project.storage.concepts import KnownConcept, concepts_by_key
from curator_app.project.storage.documents import DocumentState, document_texts
from curator_app.project.storage.mention_rows import mentions_of_documents
from curator_app.project.storage.mentions import Link, MentionState, mention_id
from curator_app.project.storage.statements import StatementState, statement_id
from curator_app.project.storage.store import Store


class Translation:
    """From `source`, which may be the project itself, for the documents of `pairing`."""

    def __init__(self, project: Store, source: Store, pairing: Pairing) -> None:
        self.types = new_type_names(project)
        self._project, self._source, self._pairing = project, source, pairing
        ours = list_bindings(project)
        keys = {theirs.key: _our_key(theirs, ours) for theirs in list_bindings(source)}
        self._keys = {} if source is project else {k: v for k, v in keys.items() if k != v}
        self._first_ids = cache(self._ids_by_first_shape)
        self._given_out: set[str] = set()
        self._mention_ids: dict[str, str] = {}
        self._moved_evidence = cache(self._evidence_in)

    def concepts(self) -> list[KnownConcept]:
        """All that the source remembers."""
        return [
            concept._replace(ontology=self._key(concept.ontology))
            for concept in concepts_by_key(self._source).values()
        ]

    def pasts(self, theirs: Mapping[str, Past]) -> dict[str, Past]:
        """Still by their ids there, without the subjects that have no place here."""
        return {id: placed for id, past in theirs.items() if (placed := self._past(past))}

    def _past(self, past: Past) -> Past | None:
        theirs = getattr(past.now, "document", past.now.id)
        if (document := self._pairing.ids.get(theirs)) is None:
            return None
        moves = self._pairing.moves.get(theirs)
        as_it_is = document == theirs and moves is None
        if as_it_is and not self._keys and not self.types:
            return past

        def translated(state: Any) -> Any:
            return self._state(state, document, moves)

        try:
            first, now = translated(past.first), translated(past.now)
            steps = [(s, translated(s.before), translated(s.after)) for s in past.steps]
        except KeyError:  # its words are not in our text
            return None
        id = past.now.id if as_it_is else self._our_id(first, document)
        if isinstance(first, MentionState):
            # A statement names it as it was before its document gave up its id.
            self._mention_ids[past.now.id.partition(" ")[0]] = id
        return Past(
            first._replace(id=id),
            [
                s._replace(before=old._replace(id=id), after=new._replace(id=id))
                for s, old, new in steps
            ],
            now._replace(id=id),
        )

    def _state(self, state: Any, document: str, moves: Moves | None) -> Any:
        if isinstance(state, DocumentState):
            # To have read one text through says nothing of the other.
            return state._replace(finished=state.finished and moves is None)
        if isinstance(state, StatementState):
            return self._statement(state, document, moves)
        if moves is not None:
            state = state._replace(spans=moves[state.spans].spans, text=moves[state.spans].text)
        return state._replace(
            document=document,
            type=self.types.get(state.type, state.type),
            links=self._links(state.links),
            disputes=tuple(o._replace(links=self._links(o.links)) for o in state.disputes),
        )

    def _statement(
        self, state: StatementState, document: str, moves: Moves | None
    ) -> StatementState:
        """Its mentions have been translated already. Evidence that our text lacks is dropped."""
        evidence = state.evidence
        if moves is not None and evidence:
            evidence = self._moved_evidence(state.document, evidence, document)
        subject, object = (
            tuple(self._mention_ids.get(id, id) for id in ids) for _, ids in state.ends
        )
        return state._replace(
            document=document,
            subject_type=self.types.get(state.subject_type, state.subject_type),
            object_type=self.types.get(state.object_type, state.object_type),
            evidence=evidence,
            subject_mentions=subject,
            object_mentions=object,
        )

    def _evidence_in(self, theirs: str, evidence: Spans, ours: str) -> Spans:
        places = [(span,) for span in evidence]
        moves = moves_to(self._source.document(theirs), places, self._text_of(ours))
        return tuple(moves[place].spans[0] for place in places if place in moves)

    def _text_of(self, document: str) -> str:
        return document_texts(self._project, [document])[document]

    def _our_id(self, first: Any, document: str) -> str:
        if isinstance(first, StatementState):
            return statement_id(document, first.relation, first.subject, first.object)
        if not isinstance(first, MentionState):
            return document
        held = self._first_ids(document).get((first.spans, first.type), [])
        made = (mention_id(document, first.spans, first.type, number) for number in count())
        id = next(id for ids in (held, made) for id in ids if id not in self._given_out)
        self._given_out.add(id)
        return id

    def _ids_by_first_shape(self, document: str) -> Mapping[object, list[str]]:
        ids: dict[object, list[str]] = {}
        states = mentions_of_documents(self._project, [document])[document]
        for id, past in replayed(self._project, "mention", states).items():
            ids.setdefault((past.first.spans, past.first.type), []).append(id)
        return ids

    def _key(self, theirs: str) -> str:
        return self._keys.get(theirs, theirs)

    def _links(self, links: Sequence[Link]) -> tuple[Link, ...]:
        return tuple(link._replace(ontology=self._key(link.ontology)) for link in links)


def _our_key(theirs: Binding, ours: Sequence[Binding]) -> str:
    """Of the same file, or of a release of it that serves the same type; or else one not in use."""
    same = [binding for binding in ours if binding.checksum == theirs.checksum]
    serving = (binding for type, _ in theirs.places for binding in bindings_for(ours, type))
    for binding in (*same, *(binding for binding in serving if binding.name == theirs.name)):
        return binding.key
    taken = any(binding.key == theirs.key for binding in ours)
    return f"{theirs.key} ({theirs.checksum[:8]})" if taken else theirs.key
