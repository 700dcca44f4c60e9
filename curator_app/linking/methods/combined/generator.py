"""Pooling candidates from what is known: the ontology, the documents, the decisions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from curator_app.corpus.model import Document
from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.method import document_key
from curator_app.linking.methods.combined.candidates import CandidateList, DocumentToRank, numbered
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.evidence.decisions import (
    context_evidence,
    decision_evidence,
    neighbour_votes,
    spread,
    vote_keys_of,
)
from curator_app.linking.methods.combined.evidence.document import PlainLinks, document_evidence
from curator_app.linking.methods.combined.evidence.hierarchy import Relatives, kingdom_share
from curator_app.linking.methods.combined.evidence.names import name_evidence
from curator_app.linking.methods.combined.memory import DecisionMemory, MemoryView, QueryVerdicts
from curator_app.linking.methods.combined.neighbours import DecidedTexts
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.linking.text.details import details
from curator_app.linking.text.preprocessing import Preprocessing

_DOCUMENTS_KEPT = _TEXTS_KEPT = 2000


class _TextFeatures(NamedTuple):
    """The costly evidence, which is the same in every document and whatever is decided."""

    columns: tuple[str, ...]
    features: Floats
    best_names: Ints
    unsaid: list[frozenset[str]]
    relatives: Relatives


class CandidateGenerator:
    """Pools a query's candidates from the ontology, its document and earlier decisions."""

    def __init__(self, retriever: NameRetriever, steps: Preprocessing) -> None:
        self.retriever = retriever
        self.steps = steps
        self.memory = DecisionMemory(retriever.ontology)
        self._decided = DecidedTexts(retriever)
        self._unindexed: dict[str, str] = {}
        self._parsed: dict[object, ParsedDocument] = {}
        self._text_features = lru_cache(_TEXTS_KEPT)(self._compare)

    def remember(self, document: Document) -> None:
        """Take this document's decisions in place of its earlier ones."""
        judged = any(mention.labelled or mention.rejected for mention in document.mentions)
        key = document_key(document)
        self.memory.replace(key, document, self.read(document) if judged else None)
        for verdicts in self.memory.by_document.get(key, ()):
            self._unindexed.setdefault(verdicts.query.key, verdicts.query.text)

    def use_vectors(self, vectors: NameVectors) -> None:
        """Change to another encoder's vectors."""
        self.retriever.use_vectors(vectors)
        self._text_features.cache_clear()
        self._decided = DecidedTexts(self.retriever)
        self._unindexed = {key: each[0].query.text for key, each in self.memory.by_text.items()}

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

    def candidates(self, state: DocumentToRank, query: Query, number: int) -> CandidateList | None:
        """None where nothing at all resembles the query. `number` gives the sentence."""
        self._decided.add(self._unindexed)
        self._unindexed = {}
        retriever, parsed, decisions = self.retriever, state.parsed, state.decisions
        found = retriever.find(query.text)
        neighbours = self._decided.of(found.phrase, query.key, decisions)
        voted = neighbour_votes(neighbours)
        support = state.links.support(query)
        by_written = retriever.rows_of(retriever.exact(query.written))
        keys = vote_keys_of(query).values()
        remembered = [row for key in keys for row in _best(decisions.votes(key), 6)]
        # A plain name needs no candidates from its document, and so is compared only once.
        plain = len(found.exact) and not looks_abbreviated(query.text)
        nearby = [] if plain else [row for kind in support.values() for row in _best(kind, 3)]
        sources = dict(found.sources)
        for source, offered in (
            ("decisions", remembered + _best(voted, 8)),
            ("exact name", [*by_written, *query.stated]),
            ("document", nearby),
        ):
            permitted = retriever.permitted(row for row in offered if row >= 0)
            sources = dict.fromkeys(permitted, source) | sources
        if not sources:
            return None
        rows = sorted(sources)
        text = self._text_features(query.text, tuple(rows))
        evidence = decision_evidence(decisions, query, neighbours, rows)
        evidence["text_was_expanded"] = float(query.key != query.written_key)
        evidence["exact_as_written"] = spread(dict.fromkeys(by_written, 1.0), rows)
        evidence |= context_evidence(decisions, parsed, query, number, rows)
        evidence |= document_evidence(support, parsed, number, text.unsaid, rows)
        evidence |= text.relatives.backing(
            vote=evidence["neighbour_vote"],
            head=evidence["head_share"],
            document=evidence["document_share"],
        )
        evidence["document_kingdom"] = kingdom_share(retriever, rows, support["share"])
        features = np.hstack([text.features, _table(evidence, len(rows))])
        columns = numbered((*text.columns, *evidence))
        listed = [sources[row] for row in rows]
        return CandidateList(query, rows, listed, text.best_names, neighbours, columns, features)

    def _compare(self, text: str, rows: tuple[int, ...]) -> _TextFeatures:
        retriever, row_array = self.retriever, np.array(rows)
        found = retriever.find(text)
        relatives = Relatives(retriever, row_array)
        evidence, best_names = name_evidence(retriever, found, row_array, relatives)
        evidence |= relatives.standing(np.asarray(evidence["overall"]))
        evidence |= {
            "text_words": float(np.log1p(len(found.phrase.words))) / 2,
            "text_letters": float(np.log1p(len(found.phrase.unspaced))) / 3,
            "text_is_short_form": float(looks_abbreviated(text)),
            "text_has_digit": float(any(map(str.isdigit, text))),
            "text_is_capitalized": float(text[:1].isupper()),
        }
        names = retriever.names.canonical.take(best_names)
        unsaid = [details(name).stems - found.phrase.word_set for name in names]
        features = _table(evidence, len(rows))
        return _TextFeatures(tuple(evidence), features, best_names, unsaid, relatives)


def _table(evidence: Evidence, candidates: int) -> Floats:
    table = np.empty((len(evidence), candidates), np.float32)
    for column, values in enumerate(evidence.values()):
        table[column] = values
    return table.T


def _best(values: Mapping[int, float], count: int) -> list[int]:
    # Rounding and the row keep the choice the same whatever order decisions came in.
    if len(values) > count:
        best = nlargest(count, values, key=lambda row: (round(values[row], 6), -row))
        return [row for row in best if values[row] > 0]
    return [row for row, value in values.items() if value > 0]
