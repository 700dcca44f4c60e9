"""Statements in a project's exports: as a table of their own, and inside annotated documents."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from curator_app.corpus.model import Document, Statement
from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.project.decisions.history import local_time
from curator_app.project.exchange.exporting.request import Exported, ExportRequest
from curator_app.project.statements.across import Evidenced, is_settled, with_evidence
from curator_app.project.statements.listing import (
    ListedStatement,
    list_statements,
    papers_to_relate,
)
from curator_app.project.storage.relations import stored_relations
from curator_app.project.storage.statements import statements_of_documents, stored_candidates

HEADER = (
    "document", "pmid", "title", "subject", "relation", "object", "subject_id", "relation_id",
    "object_id", "negated", "sentence", "section", "page", "curator", "date", "status",
    "subject_type", "object_type", "evidence", "doi", "flagged", "comment", "time",
)  # fmt: skip
WHOLE_HEADER = (*HEADER, "score", "unsettled")


def export_statements(request: ExportRequest) -> Exported:
    """A row for each statement of each paper."""
    listed = statements_to_export(request)
    chosen = [s for s in listed if request.everything or is_settled(s)]
    rows = (_row(paper, request.everything) for paper in with_evidence(request.project, chosen))
    request.write_table(WHOLE_HEADER if request.everything else HEADER, rows)
    return told(request, listed, chosen)


def statements_to_export(request: ExportRequest) -> list[ListedStatement]:
    """With everything asked for, the stored candidates are among them."""
    project = request.project
    if not stored_relations(project):
        raise CuratorError(
            "The project has no relation, and so no statements. Add one with "
            "`curator relation add`."
        )
    wanted = set(request.documents())
    papers = [id for id in papers_to_relate(project) if id in wanted]
    candidates = stored_candidates(project, papers) if request.everything else {}
    return list_statements(project, papers, candidates)


def told(
    request: ExportRequest, listed: Sequence[ListedStatement], written: Sequence[ListedStatement]
) -> Exported:
    """What an export of statements says that it did."""
    waiting = [
        sum(bool(s.unsettled and s.state.decided) for s in some) for some in (listed, written)
    ]
    documents = len({statement.state.document for statement in written})
    left_out = len(listed) - len(written)
    return Exported(
        request.out,
        documents,
        0,
        left_out,
        unsettled=waiting[0] - waiting[1],
        statements=len(written),
    )


def with_their_statements(documents: Sequence[Document], request: ExportRequest) -> list[Document]:
    """With the accepted ones to write, and those that a file's own relations may no longer say."""
    project, ids = request.project, [document.id for document in documents]
    if not (relations := stored_relations(project)):
        return list(documents)
    listed = list_statements(project, ids)
    stated, denied = defaultdict(list), defaultdict(list)
    for statement in listed:
        if is_settled(statement) or (request.everything and _is_suggested_or_accepted(statement)):
            stated[statement.state.document].append(statement.as_statement())
        elif statement.state.decided:
            denied[statement.state.document].append(statement.as_statement())
    for state in statements_of_documents(project, ids).values():
        if not state.present and state.origin == "file" and state.subject_mentions:  # it has moved
            symmetric = state.relation in relations and relations[state.relation].symmetric
            gone = Statement(state.relation, state.subject, state.object, symmetric=symmetric)
            denied[state.document].append(gone)
    _warn_of_doubts(listed, request)
    return [
        replace(document, statements=tuple(stated[document.id]), denied=tuple(denied[document.id]))
        for document in documents
    ]


def _is_suggested_or_accepted(statement: ListedStatement) -> bool:
    state = statement.state
    return state.status == "accepted" or (state.status == "open" and state.origin == "file")


def _warn_of_doubts(listed: Sequence[ListedStatement], request: ExportRequest) -> None:
    if suggested := sum(s.state.status == "open" and s.state.origin == "file" for s in listed):
        where = "" if request.everything else " Those are written only in their file's own format."
        problem = f"nobody has judged {counted(suggested, 'statement')} that came with the files."
        request.notices.note(problem + where, request.out)
    if waiting := sum(bool(s.unsettled) and s.state.status == "accepted" for s in listed):
        what = "it holds" if request.everything else "left out"
        problem = f"{what} {counted(waiting, 'statement')} waiting for review."
        request.notices.note(f"{problem} `curator statements` says why.", request.out)


def _row(paper: Evidenced, everything: bool) -> list[str | int]:
    statement, document, passages = paper
    state, cited = statement.state, document.citation
    score = "" if statement.score is None else f"{statement.score:.3f}"
    return [
        document.id,
        cited.pmid,
        cited.title,
        statement.subject.label,
        statement.relation.name,
        statement.object.label,
        statement.subject.id,
        statement.relation.id,
        statement.object.id,
        "yes" if statement.negated else "no",
        " … ".join(passage.sentence for passage in passages),
        _distinct(passage.section for passage in passages),
        _distinct(str(passage.page or "") for passage in passages),
        state.curator if state.decided else "",
        local_time(state.time)[:10] if state.decided else "",
        statement.status,
        statement.subject.type,
        statement.object.type,
        ";".join(f"{start}-{end}" for start, end in statement.evidence),
        cited.doi,
        "yes" if state.flagged else "no",
        state.comment,
        state.time,
        *([score, statement.unsettled] if everything else []),
    ]


def _distinct(values: Iterable[str]) -> str:
    return "|".join(filter(None, dict.fromkeys(values)))
