"""Each accepted statement with its evidence in all papers, and where the papers contradict."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curator_app.corpus.model import Document, Relation, Span
from curator_app.corpus.sentences import sentence_around
from curator_app.project.statements.grounds import grounds_of, sentences_of
from curator_app.project.statements.listing import End, ListedStatement, list_statements
from curator_app.project.storage.documents import stored_documents
from curator_app.project.storage.store import Store


class Passage(NamedTuple):
    """A piece of evidence, as a reader would look it up."""

    sentence: str
    section: str
    """Its heading, or else its kind. Empty where the file did not divide the text."""
    page: int | None


class Evidenced(NamedTuple):
    """A statement with its paper. Without evidence, its passages are where its ends are nearest."""

    statement: ListedStatement
    document: Document
    passages: Sequence[Passage]


class Claim(NamedTuple):
    """Two concepts in one relation, with each paper that asserts or denies it."""

    relation: Relation
    subject: End
    object: End
    papers: Sequence[Evidenced]

    @property
    def denials(self) -> int:
        return sum(paper.statement.negated for paper in self.papers)

    @property
    def contradicted(self) -> bool:
        """Some papers assert it, and others deny it."""
        return 0 < self.denials < len(self.papers)


def claims_across(project: Store, documents: Iterable[str] | None = None) -> list[Claim]:
    """Of the accepted statements that wait for nothing."""
    return claims_of(
        with_evidence(project, filter(is_settled, list_statements(project, documents)))
    )


def claims_of(papers: Iterable[Evidenced]) -> list[Claim]:
    """The contradicted ones first, and then those with the most papers."""
    alike: dict[object, list[Evidenced]] = {}
    for paper in papers:
        state = paper.statement.state
        ends = (state.subject, state.object)
        key = state.relation, frozenset(ends) if paper.statement.relation.symmetric else ends
        alike.setdefault(key, []).append(paper)
    firsts = ((same[0].statement, same) for same in alike.values())
    claims = (Claim(first.relation, first.subject, first.object, same) for first, same in firsts)
    return sorted(claims, key=lambda claim: (not claim.contradicted, -len(claim.papers)))


def is_settled(statement: ListedStatement) -> bool:
    """Accepted, and neither disputed, outdated nor unsupported."""
    return statement.status == "accepted" and not statement.unsettled


def with_evidence(project: Store, statements: Iterable[ListedStatement]) -> list[Evidenced]:
    """In the same order."""
    statements = list(statements)
    ids = {statement.state.document for statement in statements}
    documents = {document.id: document for document in stored_documents(project, ids)}
    grounds = grounds_of(project, {s.state.document for s in statements if not s.evidence})
    found = []
    for statement in statements:
        document, spans = documents[statement.state.document], statement.evidence
        if not spans:
            pair = grounds[document.id].nearest_pair(statement.state)
            spans = sentences_of(document.text, pair or ())
        passages = dict.fromkeys(_passage(document, span) for span in spans)
        found.append(Evidenced(statement, document, list(passages)))
    return found


def _passage(document: Document, span: Span) -> Passage:
    sections = [section for section in document.sections if section.start <= span[0]]
    section = (sections[-1].heading or sections[-1].kind) if sections else ""
    page = bisect_right(document.pages, span[0]) or None
    return Passage(sentence_around(document.text, span), section, page)
