"""Candidates with their evidence, from what is known: the ontology, documents and decisions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from heapq import nlargest
from itertools import islice
from threading import Lock

import numpy as np

from curator_app.corpus.model import Document
from curator_app.linking.method import document_key
from curator_app.linking.methods.combined.candidates import (
    CandidateList,
    DocumentToRank,
    Question,
    numbered,
)
from curator_app.linking.methods.combined.evidence.decisions import neighbour_votes, vote_keys_of
from curator_app.linking.methods.combined.evidence.table import feature_table
from curator_app.linking.methods.combined.memory import DecisionMemory, MemoryView, QueryVerdicts
from curator_app.linking.methods.combined.name_vectors import NameVectors
from curator_app.linking.methods.combined.neighbours import DecidedTexts, SimilarText
from curator_app.linking.methods.combined.plain_links import PlainLinks, Support
from curator_app.linking.methods.combined.pooling import Pool, Stage
from curator_app.linking.methods.combined.queries import ParsedDocument
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.methods.combined.text_batch import TextBatch
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.linking.text.composites import readings
from curator_app.linking.text.preprocessing import Preprocessing

BATCH_SIZE = 500
"""Queries that go through each stage together."""
_DOCUMENTS_KEPT = 2000


class CandidateGenerator:
    """Pools queries' candidates from the ontology, their documents and earlier decisions.

    Several threads may ask for `candidates` at once, while nothing is being remembered.
    """

    def __init__(self, retriever: NameRetriever, steps: Preprocessing) -> None:
        self.retriever = retriever
        self.steps = steps
        self.memory = DecisionMemory(retriever.ontology)
        self._decided = DecidedTexts(retriever)
        self._unindexed: dict[str, str] = {}
        self._indexing = Lock()
        self._parsed: dict[object, ParsedDocument] = {}

    def remember(self, document: Document) -> None:
        """Take this document's decisions in place of its earlier ones."""
        judged = any(mention.labelled or mention.rejected for mention in document.mentions)
        key = document_key(document)
        self.memory.replace(key, document, self.read(document) if judged else None)
        for verdicts in self.memory.by_document.get(key, ()):
            self._unindexed.setdefault(verdicts.query.key, verdicts.query.text)

    def use_vectors(self, vectors: NameVectors) -> None:
        """Change to another encoder's vectors."""
        self.retriever.vectors = vectors
        self._decided = DecidedTexts(self.retriever)
        self._unindexed = {key: said[0].query.text for key, said in self.memory.by_text.items()}

    def read(self, document: Document) -> ParsedDocument:
        """The document's queries, kept for the next time."""
        key = (document_key(document), tuple(mention.spans for mention in document.mentions))
        if key not in self._parsed:
            if len(self._parsed) >= _DOCUMENTS_KEPT:
                del self._parsed[next(iter(self._parsed))]
            self._parsed[key] = ParsedDocument(document, self.steps, self.retriever)
        return self._parsed[key]

    def state(self, parsed: ParsedDocument, hidden: Iterable[QueryVerdicts] = ()) -> DocumentToRank:
        """The document with all the decisions but the hidden ones."""
        decisions = MemoryView(self.memory, hidden)
        return DocumentToRank(parsed, decisions, PlainLinks(self.retriever, decisions, parsed))

    def candidates(self, questions: Sequence[Question]) -> list[CandidateList | None]:
        """A list for each question; None where nothing at all resembles its query."""
        with self._indexing:
            self._decided.add(self._unindexed)
            self._unindexed = {}
        ways = list(map(self._readings, questions))
        texts = [list(dict.fromkeys(text for way in own for text in way)) for own in ways]
        parts = [
            Question(state, replace(query, text=text, written=text, stated={}, glosses=[]), number)
            for (state, query, number), own in zip(questions, texts, strict=True)
            for text in own
        ]
        lists = self._lists([*questions, *parts]) if questions else []
        wholes, of_parts = lists[: len(questions)], iter(lists[len(questions) :])
        for whole, own_ways, own_texts in zip(wholes, ways, texts, strict=True):
            by_text = dict(zip(own_texts, islice(of_parts, len(own_texts)), strict=True))
            if whole and own_ways:
                whole.parts = max((_complete(map(by_text.get, way)) for way in own_ways), key=_fit)
        return wholes

    def _readings(self, question: Question) -> list[tuple[str, ...]]:
        text = question.query.text
        return (
            readings(text) if self.steps.composites and not len(self.retriever.exact(text)) else []
        )

    def _lists(self, questions: Sequence[Question]) -> list[CandidateList | None]:
        retriever = self.retriever
        numbers: dict[str, int] = {}
        texts = [numbers.setdefault(question.query.text, len(numbers)) for question in questions]
        batch = TextBatch(list(numbers), retriever.names, retriever.vectors)
        likest = self._decided.likest(batch)
        neighbours = [
            self._decided.with_votes(likest[text], query.key, state.decisions)
            if likest[text]
            else []
            for text, (state, query, _) in zip(texts, questions, strict=True)
        ]
        supports = [state.links.support(query) for state, query, _ in questions]
        offered = list(map(self._offered, questions, neighbours, supports))
        pool = Pool(retriever, batch, np.array(texts), offered)
        lists: list[CandidateList | None] = [None] * len(questions)
        if answerable := pool.queries.tolist():
            names, features, best_names = feature_table(
                pool,
                [questions[at] for at in answerable],
                [neighbours[at] for at in answerable],
                [supports[at] for at in answerable],
            )
            columns = numbered(names)
            for at, rows, part in zip(answerable, pool.list_rows, pool.lists.slices, strict=True):
                state, query, _ = questions[at]
                lists[at] = CandidateList(
                    retriever.ontology, state, query, rows, pool.stages[part], best_names[part],
                    neighbours[at], columns, features[part],
                )  # fmt: skip
        return lists

    def _offered(
        self, question: Question, neighbours: list[SimilarText], support: Support
    ) -> dict[int, Stage]:
        """The candidates that depend on more than the query's text."""
        retriever, (state, query, _) = self.retriever, question
        offered = dict.fromkeys(query.glosses, Stage.DOCUMENT)
        # A plain name needs no candidates from the rest of its document.
        if support and (not len(retriever.exact(query.text)) or looks_abbreviated(query.text)):
            offered |= {row: Stage.DOCUMENT for rows in support.values() for row in _best(rows, 3)}
        if self.memory.by_text:
            votes = map(state.decisions.votes, vote_keys_of(query).values())
            voted = [row for by_row in votes for row in _best(by_row, 6)]
            offered |= dict.fromkeys(voted + _best(neighbour_votes(neighbours), 8), Stage.DECISIONS)
        if query.stated or query.written != query.text:
            named = [*retriever.rows_of(retriever.exact(query.written)), *query.stated]
            offered |= dict.fromkeys(named, Stage.EXACT_NAME)
        return {
            row: offered[row] for row in retriever.permitted(row for row in offered if row >= 0)
        }


def _complete(lists: Iterable[CandidateList | None]) -> tuple[CandidateList, ...]:
    """All the lists of a reading, or none if one of its parts resembles nothing."""
    asked = list(lists)
    return tuple(filter(None, asked)) if all(asked) else ()


def _fit(parts: Sequence[CandidateList]) -> float:
    """Longer parts win a near tie: "breast cancer" says more than "breast"."""
    fits = [
        np.maximum(part.feature("overall"), part.feature("text_share") > 0).max()
        + 0.3 * part.feature("text_words")[0]
        for part in parts
    ]
    return float(sum(fits)) / max(len(fits), 1)


def _best(values: Mapping[int, float], count: int) -> list[int]:
    # Rounding and the row keep the choice the same whatever order decisions came in.
    if len(values) > count:
        best = nlargest(count, values, key=lambda row: (round(values[row], 6), -row))
        return [row for row in best if values[row] > 0]
    return [row for row, value in values.items() if value > 0]
