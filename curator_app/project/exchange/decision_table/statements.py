"""The rows of a table of decisions that are about statements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from curator_app.corpus.identifiers import spells
from curator_app.corpus.model import Relation
from curator_app.errors import CuratorError, InputError
from curator_app.files.tables import Row
from curator_app.files.text import excerpt
from curator_app.notices import Notices
from curator_app.project.decisions.log import Provenance
from curator_app.project.exchange.decision_table.rows import DocumentIndex, word_in, yes_in
from curator_app.project.ontologies.resolving import Resolver
from curator_app.project.statements.drafts import Draft, TypedId
from curator_app.project.statements.listing import ListedStatement, list_statements
from curator_app.project.statements.proposing import standing_candidates
from curator_app.project.statements.relations import relation_named
from curator_app.project.storage.events import events_of_kind
from curator_app.project.storage.statements import StatementState, StatementStatus
from curator_app.project.storage.store import Store

Verdict = tuple[StatementStatus, bool]
"""A status, and whether the statement is negated."""

_STATUSES: dict[str, StatementStatus] = {
    "open": "open",
    **dict.fromkeys(("accepted", "accept", "yes", "true", "negated"), "accepted"),
    **dict.fromkeys(("rejected", "reject", "no", "false"), "rejected"),
}


def names_a_statement(row: Row) -> bool:
    """Whether it gives two concepts in place of a mention's place."""
    has_place = row["start"] or row["spans"] or row["value"]
    return not has_place and any(row[name] for name in ("relation", "subject", "object"))


class StatementRows:
    """Works the rows into a draft. Raises `InputError` for a row that cannot be followed."""

    def __init__(
        self,
        project: Store,
        table: str,
        rows: Sequence[Row],
        provenance: Provenance,
        resolver: Resolver,
        notices: Notices,
    ) -> None:
        self._resolver, self._notices = resolver, notices
        index = DocumentIndex(project.document_ids())
        documents = [index.find(row) for row in rows]
        papers = list(dict.fromkeys(documents))
        self.draft = Draft(project, papers, provenance=provenance)
        self._listed: dict[str, dict[str, ListedStatement]] = {id: {} for id in papers}
        for listed in list_statements(project, papers, standing_candidates(project, papers)):
            self._listed[listed.state.document][listed.id] = listed
        earlier = events_of_kind(project, "decide")
        self._own_events = {event.id for event in earlier if event.details.get("table") == table}
        self._said: dict[str, tuple[int, Verdict]] = {}
        self.changing = 0
        """How many of the rows change anything."""
        for row, document in zip(rows, documents, strict=True):
            try:
                self._apply(row, document)
            except InputError:
                raise
            except CuratorError as error:
                raise InputError(row.file, str(error), row.line) from error

    def _apply(self, row: Row, document: str) -> None:
        draft = self.draft
        before = state = self._statement(row, document)
        if verdict := _verdict(row, before):
            line, earlier = self._said.setdefault(state.id, (row.line, verdict))
            if earlier != verdict:
                words = excerpt(draft.in_words(state))
                raise CuratorError(f"line {line} decides {words} otherwise. Keep one row.")
        is_old = "time" in row and row["time"] != state.time and state.event not in self._own_events
        is_same = verdict in (None, (state.status, state.negated))
        if is_old and not is_same and state.event != draft.provenance.event:
            self._notices.set_aside(
                f"{excerpt(draft.in_words(state))} has changed in the project since this row was "
                "written, so the row was skipped. To change it, export the table again.",
                row.file,
                row.line,
            )
            return
        listed = self._listed[document].get(state.id)
        # An export shows an unsupported one as open, and a disputed one as it stands.
        was_shown = listed and "time" in row and verdict == _shown(listed)
        if (
            verdict
            and not was_shown
            and not (is_old and is_same)
            and (state.decided or verdict[0] != "open")
        ):
            state = draft.judged(state, *verdict)
        if row["flagged"] and not is_old:
            state = state._replace(flagged=yes_in(row, "flagged"))
        if (
            row["comment"]
            and not (is_old and state.comment)
            and row["comment"].split() != state.comment.split()
        ):
            state = state._replace(comment=row["comment"])
        if state != before:
            draft.put(state)
            self.changing += 1

    def _statement(self, row: Row, document: str) -> StatementState:
        for name in ("relation", "subject", "object"):
            if not row[name]:
                raise CuratorError(f'the row names no {name}. Fill in a column "{name}".')
        relation = relation_named(self.draft.relations, row["relation"])
        subjects, objects = (
            self._ends(row[role], document, relation) for role in ("subject", "object")
        )
        pairs = [(subject, object) for subject in subjects for object in objects]
        listed = self._listed[document]
        for pair in pairs:
            if (state := self.draft.stated(document, relation, *pair)).id in listed:
                return self.draft.taken(listed[state.id])
        pair = next((pair for pair in pairs if relation.allows(pair[0][0], pair[1][0])), pairs[0])
        return self.draft.made(document, relation, *pair, as_listed=listed.values())

    def _ends(self, cell: str, document: str, relation: Relation) -> list[TypedId]:
        """What a cell may mean: a concept of the paper by its id or its label, or else any id."""
        named = {
            (end.type, end.id): end.label
            for s in self._listed[document].values()
            for end in (s.subject, s.object)
        }
        held = self.draft.papers[document].holders
        ends = list(dict.fromkeys([*named, *((m.type, id) for id in held for m in held[id])]))
        for found in (
            [end for end in ends if end[1] == cell],
            [end for end in ends if spells(cell, end[1]) or spells(end[1], cell)],
            [end for end, label in named.items() if label.casefold() == cell.casefold()],
        ):
            if found:
                return found
        if found := list(self._known_to_ontologies(cell, relation)):
            return found
        raise CuratorError(
            f"no mention in {document} stands for {excerpt(cell)}. Give the id of a concept."
        )

    def _known_to_ontologies(self, id: str, relation: Relation) -> Iterator[TypedId]:
        for type in dict.fromkeys(type for pair in relation.joins for type in pair):
            if any(id in ontology for ontology in self._resolver.ontologies(type)):
                yield type, self._resolver.primary([id], type)[0]


def _shown(statement: ListedStatement) -> Verdict:
    return statement.status, statement.negated and statement.status == "accepted"


def _verdict(row: Row, state: StatementState) -> Verdict | None:
    """None where the cell is empty."""
    if "status" not in row:
        raise CuratorError('has no column "status". Add one, with accepted or rejected.')
    word = word_in(row["status"])
    if word not in _STATUSES:
        if row["status"]:
            problem = f"{excerpt(row['status'])} is no status of a statement"
            raise CuratorError(f"{problem}. Use open, accepted or rejected.")
        return None
    negated = yes_in(row, "negated") if row["negated"] else word == "negated" or state.negated
    return _STATUSES[word], negated and _STATUSES[word] == "accepted"
