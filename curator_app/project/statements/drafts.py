"""Changes to statements as one action works them out, whether from a key, a table or a file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from curator_app.corpus.model import Relation
from curator_app.corpus.statements import plain_name
from curator_app.errors import CuratorError
from curator_app.project.decisions.following import (
    StatementEdit,
    identified,
    is_supported,
    unsaid,
)
from curator_app.project.decisions.links import LinkMaker
from curator_app.project.decisions.log import Provenance, new_provenance
from curator_app.project.statements.grounds import Answers, Grounds, grounds_of
from curator_app.project.statements.listing import ListedStatement
from curator_app.project.storage.concepts import known_concepts, remember_concepts
from curator_app.project.storage.mentions import How, MentionState, fields_of
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.statements import (
    StatementState,
    StatementStatus,
    freeze_proposals,
    insert_statements,
    statements_of_documents,
)
from curator_app.project.storage.store import Store
from curator_app.project.storage.subjects import KINDS, changed

TypedId = tuple[str, str]
"""A type, and a concept's id."""


class Draft:
    """The statements of some documents, as they will be. Nothing is written before `edits`."""

    def __init__(
        self,
        project: Store,
        documents: Iterable[str],
        shown: Answers | None = None,
        provenance: Provenance | None = None,
    ) -> None:
        self.project = project
        self.provenance = provenance or new_provenance(project)
        self.relations = stored_relations(project)
        self.papers = grounds_of(project, documents, shown)
        self._stored = statements_of_documents(project, self.papers)
        self._drafted: dict[str, StatementState] = {}

    @property
    def grounds(self) -> Grounds:
        """Of its only document."""
        (grounds,) = self.papers.values()
        return grounds

    def held(self, id: str) -> StatementState | None:
        """The statement as it stands so far, if it is present."""
        state = self._drafted.get(id) or self._stored.get(id)
        return state if state and state.present else None

    def taken(self, statement: ListedStatement) -> StatementState:
        """A listed one as it stands so far, with the proposal and the evidence that it shows."""
        state = self.held(statement.id) or self._fresh(statement.state)
        if state.decided:
            return state
        state = state._replace(
            seems_negated=statement.negated,
            score=statement.score,
            rank=statement.rank,
            predicted=statement.predicted,
        )
        if state.evidence:
            return state
        state = state._replace(evidence=statement.evidence)
        return state if statement.unsettled else self.anchored(state)

    def made(
        self,
        document: str,
        relation: Relation,
        subject: TypedId,
        object: TypedId,
        *,
        as_listed: Iterable[ListedStatement] = (),
    ) -> StatementState:
        """The statement that joins two concepts, in whichever order their types allow."""
        if not relation.allows(subject[0], object[0]):
            subject, object = object, subject
        if not relation.allows(subject[0], object[0]):
            joins = ", or ".join(f"{one} to {other}" for one, other in relation.joins)
            raise CuratorError(
                f"The relation {relation.name} joins {joins}, and not {object[0]} to {subject[0]}."
            )
        state = self.stated(document, relation, subject, object)
        listed = next((statement for statement in as_listed if statement.id == state.id), None)
        return self.taken(listed) if listed else state

    def stated(
        self, document: str, relation: Relation, subject: TypedId, object: TypedId
    ) -> StatementState:
        """The same, whatever their types. One that is new is not in the draft until it is `put`."""
        key = plain_name(relation.name)
        new = StatementState("", document, key, *subject, *object, origin="curator")
        new = identified(new, relation.symmetric, self._stored)
        return self.held(new.id) or self._fresh(new)

    def anchored(self, state: StatementState) -> StatementState:
        return self.papers[state.document].anchored(state)

    def put(self, state: StatementState) -> StatementState:
        self._drafted[state.id] = state
        return state

    def judged(
        self,
        state: StatementState,
        status: StatementStatus,
        negated: bool = False,
        how: How = "single",
    ) -> StatementState:
        """Put in with a verdict, which also settles a disagreement and renews its mentions."""
        negated = negated and status == "accepted"
        is_news = (state.status, state.negated) != (status, negated) or state.disputes
        if status == "accepted" and not is_supported(state, self.papers[state.document].states):
            is_news = True
        if is_news or state.evidence != self._stored.get(state.id, state).evidence:
            state = state if status == "open" else self.anchored(state)
        if is_news:
            verdict = {"status": status, "negated": negated, "how": "" if status == "open" else how}
            state = changed(state, {**verdict, **self.provenance.signature, "disputes": ()})
        return self.put(state)

    def rest_on(self, mentions: Sequence[MentionState]) -> None:
        """The accepted statements of the draft rest on these mentions, and on no open one."""
        grounds = self.grounds

        def resting(concept: str, ids: Sequence[str]) -> tuple[str, ...]:
            own = [m.id for m in mentions if concept in grounds.concepts[m.id]]
            others = [
                id for id in ids if not own or (id in grounds.states and grounds.states[id].decided)
            ]
            return tuple(dict.fromkeys(others + own))

        for state in [s for s in self._drafted.values() if s.status == "accepted"]:
            subject, object = (resting(*end) for end in state.ends)
            self.put(state._replace(subject_mentions=subject, object_mentions=object))

    def in_words(self, state: StatementState) -> str:
        """For a summary."""

        def label(type: str, id: str) -> str:
            known = known_concepts(self.project, [id], type=type).get(id)
            mentions = self.papers[state.document].mentions_of(id, type, state.evidence)
            return (known and known.label) or (mentions[0].text if mentions else id)

        verb = ("NOT " if state.negated else "") + self.relations[state.relation].name
        subject = label(state.subject_type, state.subject)
        return f"{subject} {verb} {label(state.object_type, state.object)}"

    def edits(self) -> list[StatementEdit]:
        """Store the rows and the labels that are missing, and give the edits to record."""
        project, drafted = self.project, self._drafted.values()
        insert_statements(project, (unsaid(s) for s in drafted if s.id not in self._stored))
        freeze_proposals(project, (s for s in drafted if s.decided and s.id in self._stored))
        maker = LinkMaker(project)
        ends = {end for state in drafted for end in state.typed_ids}
        remember_concepts(project, (link for type, id in ends for link in maker.links(type, [id])))
        stored = statements_of_documents(project, {state.document for state in drafted})
        logged = ("present", *KINDS["statement"].unsaid)
        edits = [(stored[s.id], changed(stored[s.id], fields_of(s, logged))) for s in drafted]
        self._stored |= stored | {after.id: after for _, after in edits}
        self._drafted = {}
        return [(before, after) for before, after in edits if before != after]

    def _fresh(self, state: StatementState) -> StatementState:
        """What was said of one that has gone does not come back with it."""
        return unsaid(state)._replace(present=True)
