"""A project's relations and statements, as the plain records that a script gets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from curator_app.corpus.model import Relation
from curator_app.progress import Progress
from curator_app.project.statements.across import (
    Claim,
    Evidenced,
    claims_across,
    with_evidence,
)
from curator_app.project.statements.history import statement_history
from curator_app.project.statements.listing import (
    ListedStatement,
    disputed_statements,
    list_statements,
    papers_to_relate,
)
from curator_app.project.statements.proposing import candidates_for
from curator_app.project.storage.mentions import Opinion
from curator_app.project.storage.store import Store

Record = dict[str, Any]


def relation_records(relations: Sequence[Relation]) -> list[Record]:
    """One for each relation and pair of types."""
    return [
        {
            "name": relation.name,
            "subject": subject,
            "object": object,
            "id": relation.id or None,
            "symmetric": relation.symmetric,
        }
        for relation in relations
        for subject, object in relation.joins
    ]


def statement_records(
    project: Store, documents: Sequence[str] | None, progress: Progress
) -> list[Record]:
    """Paper by paper, with what the model proposes now. No `documents` means all."""
    papers = papers_to_relate(project) if documents is None else documents
    listed = list_statements(project, papers, candidates_for(project, papers, progress))
    return [_ends(paper.statement) | _in_paper(paper) for paper in with_evidence(project, listed)]


def claim_records(project: Store, documents: Sequence[str] | None) -> list[Record]:
    """Each accepted statement once, with what every paper says of it."""
    return [
        _ends(claim)
        | {
            "asserted": len(claim.papers) - claim.denials,
            "denied": claim.denials,
            "contradicted": claim.contradicted,
            "papers": list(map(_in_paper, claim.papers)),
        }
        for claim in claims_across(project, documents)
    ]


def statement_steps(project: Store, document: str) -> list[Record]:
    """The lines of a document's history that are about its statements."""
    return [
        {name: getattr(event, name) for name in ("time", "curator", "action", "merged")}
        | {"description": description, "document": document, "mention": None}
        | {"statement": state.id, "text": words, "subject": state.subject, "object": state.object}
        | {name: getattr(state, name) for name in ("status", "negated", "flagged", "comment")}
        for event, description, state, words in statement_history(project, document)
    ]


def disagreement_records(project: Store) -> list[Record]:
    """One for each statement and each colleague who judged it otherwise."""
    return [
        {"document": statement.state.document, **_ends(statement)}
        | {"ours": _side(statement.state.opinion), "theirs": _side(theirs)}
        for statement in disputed_statements(project)
        for theirs in statement.state.disputes
    ]


def _side(opinion: Opinion) -> Record:
    negated = dict(opinion.fields).get("negated", False)
    return {"curator": opinion.curator, "status": opinion.status, "negated": negated}


def _ends(statement: ListedStatement | Claim) -> Record:
    subject, object = statement.subject, statement.object
    return {
        "relation": statement.relation.name,
        "subject": subject.id,
        "object": object.id,
        "subject_label": subject.label,
        "object_label": object.label,
        "subject_type": subject.type,
        "object_type": object.type,
    }


def _in_paper(paper: Evidenced) -> Record:
    statement, state = paper.statement, paper.statement.state
    return {
        "document": state.document,
        "score": statement.score,
        "predicted": statement.predicted,
        "evidence": [list(span) for span in statement.evidence],
        "sentences": [passage.sentence for passage in paper.passages],
        "status": statement.status,
        "negated": statement.negated,
        "suggested": state.present and state.origin == "file",
        "curator": state.curator if state.decided else None,
        "flagged": state.flagged,
        "comment": state.comment,
        "unsettled": statement.unsettled or None,
    }
