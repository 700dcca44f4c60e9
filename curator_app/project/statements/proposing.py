"""Proposing statements in a project's papers, by a model that has learned from its verdicts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from curator_app.corpus.model import Curation, Document, Mention, Statement
from curator_app.progress import Progress, silent, tracked
from curator_app.project.statements.across import is_settled
from curator_app.project.statements.grounds import Answers, grounds_of
from curator_app.project.statements.listing import Candidates, list_statements, papers_to_relate
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.statements import Candidate, store_candidates, stored_candidates
from curator_app.project.storage.store import Store

if TYPE_CHECKING:
    from curator_app.relating.proposer import ProposedStatement


def papers(project: Store, ids: Iterable[str], shown: Answers | None = None) -> list[Document]:
    """As a model sees them: each mention with the concepts that it stands for so far."""
    documents = stored_documents(project, ids)
    grounds = grounds_of(project, (document.id for document in documents), shown)

    def mentions(document: str) -> tuple[Mention, ...]:
        concepts = grounds[document].concepts
        return tuple(
            Mention(s.spans, s.text, s.type, concepts[id], curation=Curation(s.status))
            for id, s in grounds[document].states.items()
            if s.present and s.status != "not-an-entity"
        )

    return [replace(document, mentions=mentions(document.id), extras={}) for document in documents]


def examples(project: Store) -> list[Document]:
    """The papers in which a statement has been judged: the accepted ones, and the `denied`."""
    stated: dict[str, list[Statement]] = defaultdict(list)
    denied: dict[str, list[Statement]] = defaultdict(list)
    for statement in list_statements(project):
        if is_settled(statement):
            stated[statement.state.document].append(statement.as_statement())
        elif statement.status == "rejected" and not statement.unsettled:
            denied[statement.state.document].append(statement.as_statement())
    return [
        replace(paper, statements=tuple(stated[paper.id]), denied=tuple(denied[paper.id]))
        for paper in papers(project, stated.keys() | denied.keys())
    ]


def candidates_for(project: Store, ids: Sequence[str], progress: Progress = silent) -> Candidates:
    """What a model proposes for these papers, having learned from all the verdicts so far."""
    if not ids or not (relations := stored_relations(project)):
        return {}
    from curator_app.relating.proposer import Proposer

    proposer = Proposer(relations.values(), examples(project), progress)
    return {
        paper.id: list(map(as_candidate, proposer.propose(paper)))
        for paper in tracked(papers(project, ids), "Proposing statements", progress)
    }


def as_candidate(proposed: ProposedStatement) -> Candidate:
    """As a project lists and stores it."""
    statement, score, predicted = proposed
    ends = statement.subject_type, statement.subject, statement.object_type, statement.object
    return Candidate(
        statement.relation, *ends, score, predicted, statement.negated, statement.evidence
    )


def standing_candidates(project: Store, ids: Sequence[str]) -> Candidates:
    """The stored ones, and new ones for the papers that have none."""
    stored = stored_candidates(project, ids)
    return {**stored, **candidates_for(project, [id for id in ids if id not in stored])}


def propose_statements(project: Store, progress: Progress = silent) -> int | None:
    """Store the candidates of every paper, and count them. None for a project with no relation."""
    if not stored_relations(project):
        return None
    candidates = candidates_for(project, papers_to_relate(project), progress)
    store_candidates(project, candidates)
    return sum(map(len, candidates.values()))
