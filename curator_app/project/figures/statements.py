"""How many statements there are, and how often the proposed ones were right."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from curator_app.corpus.identifiers import local_part
from curator_app.corpus.model import Relation, Statement
from curator_app.corpus.statements import plain_name
from curator_app.project.statements.across import is_settled
from curator_app.project.statements.listing import (
    ListedStatement,
    list_statements,
    papers_to_relate,
)
from curator_app.project.statements.references import reference_statements
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.statements import stored_candidates
from curator_app.project.storage.store import Store

FIRST_PROPOSALS = 10


@dataclass(frozen=True)
class RelationProgress:
    """One relation's statements. The negated ones are among the accepted."""

    relation: str
    accepted: int
    negated: int
    rejected: int
    open: int
    """Those from a file, touched by a curator, or back for review; not the model's others."""


@dataclass(frozen=True)
class Matches:
    """Some statements beside those that are taken to be right."""

    given: int
    wanted: int
    right: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True)
class StatementReport:
    """Proposals count as they were at each statement's first verdict. A denial is not predicted."""

    by_relation: list[RelationProgress]
    unsettled: int
    contradictions: int
    judged: int
    """By a curator, and not by an import."""
    proposals: Matches
    """Of those judged: the ones predicted, beside the ones accepted."""
    among_first_ten: int
    """Of those that a curator accepted."""
    proposals_against_reference: Matches | None
    decisions_against_reference: Matches | None


def statement_report(project: Store) -> StatementReport | None:
    """None for a project with no relation."""
    if not (relations := stored_relations(project)):
        return None
    papers = papers_to_relate(project)
    references = reference_statements(project)
    proposed = stored_candidates(project, (id for id in papers if id in references))
    listed = list_statements(project, papers, proposed)
    stored = [statement for statement in listed if statement.state.present]
    judged = [s for s in stored if s.state.decided and s.state.how != "imported"]
    accepted = [s for s in judged if s.state.status == "accepted" and not s.negated]
    settled = list(filter(is_settled, stored))
    sides = {(*_key(s.as_statement(), relations), s.negated) for s in settled}
    begun = {s.state.document for s in judged}

    def against_reference(some: Iterable[ListedStatement], ids: Iterable[str]) -> Matches | None:
        if not (ids := set(ids) & references.keys()):
            return None
        return _matches(
            {
                (s.state.document, *_key(s.as_statement(), relations))
                for s in some
                if s.state.document in ids
            },
            {(id, *_key(s, relations)) for id in ids for s in references[id] if not s.negated},
        )

    return StatementReport(
        [_progress(relation, stored) for relation in relations.values()],
        sum(bool(s.unsettled and s.state.decided) for s in stored),
        sum(count > 1 for count in Counter(side[:-1] for side in sides).values()),
        len(judged),
        _matches({s.id for s in judged if s.predicted}, {s.id for s in accepted}),
        sum(0 < (s.state.rank or 0) <= FIRST_PROPOSALS for s in accepted),
        against_reference((s for s in listed if s.predicted), proposed),
        against_reference((s for s in settled if not s.negated), begun),
    )


def _progress(relation: Relation, statements: Sequence[ListedStatement]) -> RelationProgress:
    own = [statement for statement in statements if statement.relation == relation]
    statuses = Counter(statement.status for statement in own)
    negated = sum(s.negated and s.status == "accepted" for s in own)
    return RelationProgress(
        relation.name, statuses["accepted"], negated, statuses["rejected"], statuses["open"]
    )


def _key(statement: Statement, relations: Mapping[str, Relation]) -> tuple[str, ...]:
    """Without prefixes, since a reference may have been imported before its ontology."""
    name, ends = (
        plain_name(statement.relation),
        map(local_part, (statement.subject, statement.object)),
    )
    return name, *(sorted(ends) if name in relations and relations[name].symmetric else ends)


def _matches(given: Iterable[object], wanted: Iterable[object]) -> Matches:
    given, wanted = set(given), set(wanted)
    right, both = len(given & wanted), len(given) + len(wanted)
    return Matches(
        len(given),
        len(wanted),
        right,
        right / len(given) if given else None,
        right / len(wanted) if wanted else None,
        2 * right / both if both else None,
    )
