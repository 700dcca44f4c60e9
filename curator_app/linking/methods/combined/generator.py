"""Pooling candidates from what is known: the ontology, the documents, the decisions."""

from __future__ import annotations

from collections.abc import Iterable

from curator_app.corpus.model import Document
from curator_app.linking.method import document_key
from curator_app.linking.methods.combined.candidates import (
    CandidateList,
    DocumentState,
    pool_candidates,
)
from curator_app.linking.methods.combined.evidence.document import PlainLinks
from curator_app.linking.methods.combined.memory import DecisionMemory, MemoryView, QueryVerdicts
from curator_app.linking.methods.combined.neighbours import DecidedTexts
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.preprocessing import Preprocessing

_DOCUMENTS_KEPT = 2000


class CandidateGenerator:
    """Pools a query's candidates from the ontology, its document and earlier decisions."""

    def __init__(self, retriever: NameRetriever, steps: Preprocessing) -> None:
        self.retriever = retriever
        self.steps = steps
        self.memory = DecisionMemory(retriever.ontology)
        self._decided = DecidedTexts(retriever)
        self._unindexed: dict[str, str] = {}
        self._parsed: dict[object, ParsedDocument] = {}

    def remember(self, document: Document) -> None:
        judged = any(mention.labelled or mention.rejected for mention in document.mentions)
        key = document_key(document)
        self.memory.replace(key, document, self.read(document) if judged else None)
        for verdicts in self.memory.by_document.get(key, ()):
            self._unindexed.setdefault(verdicts.query.key, verdicts.query.text)

    def use_vectors(self, vectors: NameVectors) -> None:
        self.retriever.use_vectors(vectors)
        self._decided = DecidedTexts(self.retriever)
        self._unindexed = {key: each[0].query.text for key, each in self.memory.by_text.items()}

    def read(self, document: Document) -> ParsedDocument:
        key = (document_key(document), tuple(mention.spans for mention in document.mentions))
        if key not in self._parsed:
            if len(self._parsed) >= _DOCUMENTS_KEPT:
                del self._parsed[next(iter(self._parsed))]
            self._parsed[key] = ParsedDocument(document, self.steps, self.retriever)
        return self._parsed[key]

    def state(self, parsed: ParsedDocument, hidden: Iterable[QueryVerdicts] = ()) -> DocumentState:
        decisions = MemoryView(self.memory, hidden)
        return DocumentState(parsed, decisions, PlainLinks(self.retriever, decisions, parsed))

    def candidates(self, state: DocumentState, query: Query, number: int) -> CandidateList | None:
        self._decided.add(self._unindexed)
        self._unindexed = {}
        return pool_candidates(self.retriever, self._decided, state, query, number)
