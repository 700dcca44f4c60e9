"""The statements that imported files make, and the relations that those use."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from curator_app.corpus.model import Document, Statement
from curator_app.corpus.statements import distinct, plain_name, relations_of
from curator_app.files.text import counted, excerpt
from curator_app.notices import Notices
from curator_app.project.decisions.log import WITH_LAST, record
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.statements.drafts import Draft
from curator_app.project.statements.references import keep_references
from curator_app.project.statements.relations import keep_relation
from curator_app.project.storage.statements import StatementState
from curator_app.project.storage.store import Store


class StatementPlan:
    """Written after the import's mentions, in the same undo step as the last of its events."""

    def __init__(
        self, project: Store, resolver: Resolver, type_names: Mapping[str, str], notices: Notices
    ) -> None:
        self._project, self._resolver, self._notices = project, resolver, notices
        self._type_names = type_names
        self._statements: dict[str, tuple[Statement, ...]] = {}
        self._sources: dict[str, str] = {}

    def add(self, read: Document, placed: Document) -> None:
        """`placed` has the id and the text that the document has in the project."""
        if read.statements:
            new = (self._as_ours(s, read.source, read.text == placed.text) for s in read.statements)
            self._statements[placed.id] = distinct([*self._statements.get(placed.id, ()), *new])
            self._sources[placed.id] = read.source

    def write(self, ids_are: str, *, with_last: bool, undoable: bool) -> int:
        """Returns how many statements are new, or newly validated."""
        project = self._project
        for relation in relations_of(s for stated in self._statements.values() for s in stated):
            summary = f"Imported the relation {relation.name}"
            if keep_relation(project, relation, summary, with_last=with_last, undoable=undoable):
                with_last = True
        if not self._statements:
            return 0
        if ids_are == "reference":
            return keep_references(
                project, self._statements, with_last=with_last, undoable=undoable
            )
        draft = Draft(project, self._statements)
        for document, statements in self._statements.items():
            for statement in statements:
                if state := self._state_of(draft, document, statement):
                    self._take(draft, state, statement, validated=ids_are == "validated")
        edits = draft.edits()
        summary = f"Imported {counted(len(edits), 'statement')}"
        details = {"as": ids_are, WITH_LAST: with_last}
        record(project, draft.provenance, "import", summary, edits, details, undoable=undoable)
        return len(edits)

    def _as_ours(self, statement: Statement, source: str, is_same_text: bool) -> Statement:
        def end(id: str, type: str) -> tuple[str, str]:
            type = self._type_names.get(type, type)
            return self._resolver.primary([id], type, source)[0] if type else id, type

        subject, subject_type = end(statement.subject, statement.subject_type)
        object, object_type = end(statement.object, statement.object_type)
        return replace(
            statement,
            subject=subject,
            subject_type=subject_type,
            object=object,
            object_type=object_type,
            evidence=statement.evidence if is_same_text else (),
        )

    def _state_of(self, draft: Draft, document: str, statement: Statement) -> StatementState | None:
        """None where no mention has one of its concepts, as after a correction."""
        ends = (
            (statement.subject_type, statement.subject),
            (statement.object_type, statement.object),
        )
        relation = draft.relations.get(plain_name(statement.relation))
        state = relation and draft.stated(document, relation, *ends)
        if state and (
            draft.held(state.id) or all(id in draft.papers[document].holders for _, id in ends)
        ):
            return state
        self._notices.note(
            f"no mention in {document} stands for both {excerpt(statement.subject)} and "
            f"{excerpt(statement.object)}, so their relation {statement.relation} is not curated.",
            self._sources[document],
        )
        return None

    def _take(
        self, draft: Draft, state: StatementState, statement: Statement, *, validated: bool
    ) -> None:
        if not draft.held(state.id):
            state = state._replace(
                origin="file", seems_negated=statement.negated, evidence=statement.evidence
            )
            state = draft.put(draft.anchored(state))
        if validated and not state.decided:
            draft.judged(state, "accepted", statement.negated, "imported")
        elif validated and (state.status, state.negated) != ("accepted", statement.negated):
            self._notices.set_aside(
                f"{excerpt(draft.in_words(state))} in {state.document} is already decided "
                "otherwise, and keeps its decision. Reopen it first to take the file's.",
                self._sources[state.document],
            )
