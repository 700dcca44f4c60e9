"""A paper's statements as a curator sees them: the stored ones, and a model's candidates."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from curator_app.corpus.model import Relation, Span, Statement
from curator_app.corpus.statements import plain_name
from curator_app.project.decisions.following import identified, is_supported
from curator_app.project.statements.grounds import Answers, Grounds, grounds_of
from curator_app.project.storage.concepts import KnownConcept, known_concepts
from curator_app.project.storage.documents import document_states
from curator_app.project.storage.rankings import stored_rankings
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.sheet_rows import sheet_documents
from curator_app.project.storage.statements import (
    Candidate,
    StatementState,
    StatementStatus,
    statement_states,
    statements_of_documents,
    stored_candidates,
)
from curator_app.project.storage.store import Store

Candidates = Mapping[str, Sequence[Candidate]]
"""By document, best first."""


class End(NamedTuple):
    """A statement's subject or object."""

    id: str
    label: str
    """Where no ontology has named the concept, the words of one of its mentions."""
    type: str


class ListedStatement(NamedTuple):
    """What the actions take. A candidate's state is not stored until somebody touches it."""

    state: StatementState
    relation: Relation
    subject: End
    object: End
    candidate: Candidate | None = None
    rank: int | None = None
    """Among the model's present candidates for its document, from 1."""
    unsettled: str = ""
    """Why it waits for a curator: `disputed`, `outdated`, or `unsupported` by its mentions."""

    @property
    def id(self) -> str:
        return self.state.id

    @property
    def status(self) -> StatementStatus:
        """An accepted one whose mentions no longer bear it out is open again."""
        is_back = self.unsettled == "unsupported" and self.state.status == "accepted"
        return "open" if is_back else self.state.status

    @property
    def negated(self) -> bool:
        """As it was judged, or else as it is proposed."""
        state = self.state
        if state.decided:
            return state.negated
        if self.candidate and not (state.present and state.origin == "file"):
            return self.candidate.negated
        return state.seems_negated

    @property
    def score(self) -> float | None:
        """The model's, at the first verdict if there has been one."""
        if self.state.decided:
            return self.state.score
        return self.candidate.score if self.candidate else None

    @property
    def predicted(self) -> bool:
        """Whether the model takes it to be true, or did at the first verdict."""
        if self.state.decided:
            return self.state.predicted
        return bool(self.candidate and self.candidate.predicted)

    @property
    def sentences(self) -> tuple[Span, ...]:
        """Its evidence, then the other sentences that the model offers."""
        offered = self.candidate.sentences if self.candidate else ()
        return tuple(dict.fromkeys((*self.state.evidence, *((a, b) for a, b in offered))))

    @property
    def evidence(self) -> tuple[Span, ...]:
        """As chosen, or else the best sentence."""
        return self.state.evidence or self.sentences[:1]

    def as_statement(self) -> Statement:
        """As documents have it, for a model or a writer."""
        subject, relation, object = self.subject, self.relation, self.object
        ends = subject.id, object.id, subject.type, object.type
        return Statement(relation.name, *ends, self.negated, self.evidence, relation.symmetric)

    def __str__(self) -> str:
        verb = f"NOT {self.relation.name}" if self.negated else self.relation.name
        return f"{self.subject.label} {verb} {self.object.label}"


def papers_to_relate(project: Store) -> list[str]:
    """The present documents, but for sheets and those that were screened out."""
    sheets, states = sheet_documents(project), document_states(project).values()
    return [s.id for s in states if s.in_play and s.id not in sheets]


def statements_in(
    project: Store,
    document: str,
    candidates: Sequence[Candidate] | None = None,
    shown: Answers | None = None,
) -> list[ListedStatement]:
    """Best first, after those that the model did not propose.

    Without `candidates`, the stored ones are listed.
    """
    given = stored_candidates(project, [document]) if candidates is None else {document: candidates}
    return list_statements(project, [document], given, shown)


def list_statements(
    project: Store,
    documents: Iterable[str] | None = None,
    candidates: Candidates | None = None,
    shown: Answers | None = None,
) -> list[ListedStatement]:
    """Of these documents or of all the `papers_to_relate`, with only the `candidates` given."""
    if not (relations := stored_relations(project)):
        return []
    documents = papers_to_relate(project) if documents is None else list(documents)
    stored: defaultdict[str, dict[str, StatementState]] = defaultdict(dict)
    for id, state in statements_of_documents(project, documents).items():
        stored[state.document][id] = state
    candidates = candidates or {}
    grounds = grounds_of(project, (d for d in documents if d in stored or d in candidates), shown)
    all_known = cache(lambda type: known_concepts(project, type=type))

    def known(type: str, ids: Sequence[str]) -> Mapping[str, KnownConcept]:
        """Many papers share one reading of the concepts. A single one reads only its own."""
        return all_known(type) if len(grounds) > 1 else known_concepts(project, ids, type=type)

    listed = []
    for document in filter(grounds.__contains__, documents):
        paper = _Paper(project, document, relations, grounds[document], stored[document], known)
        listed += paper.listed(candidates.get(document, ()))
    return listed


def disputed_statements(project: Store) -> list[ListedStatement]:
    """Each has the colleagues' verdicts in its state's `disputes`. Any verdict settles it."""
    holding = {state.document for state in statement_states(project).values() if state.disputes}
    documents = [id for id in papers_to_relate(project) if id in holding] if holding else []
    return [s for s in list_statements(project, documents) if s.state.disputes]


class _Paper:
    def __init__(
        self,
        project: Store,
        document: str,
        relations: Mapping[str, Relation],
        grounds: Grounds,
        stored: Mapping[str, StatementState],
        known: Callable[[str, Sequence[str]], Mapping[str, KnownConcept]],
    ) -> None:
        self._project, self._document, self._relations = project, document, relations
        self._grounds, self._stored, self._look_up = grounds, stored, known
        self._known: dict[tuple[str, str], KnownConcept] = {}
        self._ends: dict[tuple[str, str], End] = {}

    def listed(self, candidates: Sequence[Candidate]) -> list[ListedStatement]:
        proposed: dict[str, tuple[StatementState, Candidate | None, int | None]] = {}
        for candidate in candidates:
            if (state := self._state_of(candidate)) and state.id not in proposed:
                proposed[state.id] = state, candidate, len(proposed) + 1
        others = [
            (state, None, None)
            for id, state in self._stored.items()
            if state.present and id not in proposed and state.relation in self._relations
        ]
        rows = [(self._typed(s), made, rank) for s, made, rank in (*others, *proposed.values())]
        self._name_ends([state for state, _, _ in rows])
        return [self._listed(*row) for row in rows]

    def _state_of(self, candidate: Candidate) -> StatementState | None:
        """None if its relation or one of its concepts has gone since it was proposed."""
        key, holders = plain_name(candidate.relation), self._grounds.holders
        if key not in self._relations:
            return None
        new = StatementState("", self._document, key, *candidate[1:5], origin="finder")
        new = identified(new, self._relations[key].symmetric, self._stored)
        if (stored := self._stored.get(new.id)) and stored.present:
            return stored
        return new if candidate.subject in holders and candidate.object in holders else None

    def _typed(self, state: StatementState) -> StatementState:
        """With the types that its mentions have now."""
        if not state.present:
            return state
        mentions = self._grounds.states
        subject, object = (
            next((mentions[id].type for id in ids if id in mentions), type)
            for (_, ids), type in zip(
                state.ends, (state.subject_type, state.object_type), strict=True
            )
        )
        return state._replace(subject_type=subject, object_type=object)

    def _name_ends(self, states: Sequence[StatementState]) -> None:
        ends = {end for state in states for end in state.typed_ids}
        for type in {type for type, _ in ends}:
            ids = [id for its_type, id in ends if its_type == type]
            known = self._look_up(type, ids)
            self._known |= {(type, id): known[id] for id in ids if id in known}
        labels = {end: concept.label for end, concept in self._known.items() if concept.label}
        holders = {
            (type, id): held[0]
            for type, id in ends - labels.keys()
            if (held := self._grounds.mentions_of(id, type))
        }
        rankings = stored_rankings(self._project, (state.id for state in holders.values()))
        for (type, id), state in holders.items():
            proposals = rankings[state.id].ranking.proposals if state.id in rankings else ()
            names = (proposal.label for proposal in proposals if proposal.id == id)
            labels[type, id] = next(names, " ".join(state.text.split()))
        self._ends = {(type, id): End(id, labels.get((type, id), id), type) for type, id in ends}

    def _listed(
        self, state: StatementState, candidate: Candidate | None, rank: int | None
    ) -> ListedStatement:
        relation = self._relations[state.relation]
        subject, object = (self._ends[end] for end in state.typed_ids)
        if relation.symmetric and (subject.type, object.type) not in relation.joins:
            subject, object = object, subject
        unsettled = self._unsettled(state) if state.present else ""
        return ListedStatement(state, relation, subject, object, candidate, rank, unsettled)

    def _unsettled(self, state: StatementState) -> str:
        if state.disputes and state.decided:
            return "disputed"
        if state.status == "rejected":
            return ""
        if not is_supported(state, self._grounds.states):
            return "unsupported"
        concepts = filter(None, map(self._known.get, state.typed_ids))
        return "outdated" if state.decided and any(c.is_outdated for c in concepts) else ""
