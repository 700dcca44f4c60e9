"""One query's pooled candidates, with all the evidence about each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nlargest

import numpy as np

from curator_app.linking.arrays import Floats, Ints
from curator_app.linking.methods.combined.evidence.decisions import (
    context_evidence,
    decision_evidence,
    neighbour_votes,
    spread,
    vote_keys_of,
)
from curator_app.linking.methods.combined.evidence.document import (
    PlainLinks,
    document_evidence,
)
from curator_app.linking.methods.combined.evidence.hierarchy import (
    hierarchy_evidence,
    kingdom_share,
)
from curator_app.linking.methods.combined.evidence.names import Evidence, name_evidence
from curator_app.linking.methods.combined.memory import MemoryView
from curator_app.linking.methods.combined.neighbours import DecidedTexts, SimilarText
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.text.abbreviations import looks_abbreviated


@dataclass(frozen=True, eq=False)
class CandidateList:
    """The concepts pooled for one query, and their features."""

    query: Query
    rows: list[int]
    sources: list[str]
    best_names: Ints
    neighbours: list[SimilarText]
    columns: tuple[str, ...]
    features: Floats
    """A row per candidate, and a column per name in `columns`."""

    def feature(self, name: str) -> Floats:
        return self.features[:, self.columns.index(name)]

    def in_order(self, columns: tuple[str, ...]) -> Floats:
        """The features that a model reads; one saved earlier may know fewer."""
        if columns == self.columns:
            return self.features
        return self.features[:, list(map(self.columns.index, columns))]


@dataclass(frozen=True)
class DocumentState:
    """A document, and what may be remembered while reading it."""

    parsed: ParsedDocument
    decisions: MemoryView
    links: PlainLinks


def pool_candidates(
    retriever: NameRetriever, decided: DecidedTexts, state: DocumentState, query: Query, number: int
) -> CandidateList | None:
    """None where nothing at all resembles the query. `number` gives the sentence."""
    parsed, decisions = state.parsed, state.decisions
    found = retriever.find(query.text)
    neighbours = decided.of(found.phrase, decisions)
    voted = neighbour_votes(neighbours)
    support = state.links.support(query)
    by_written = retriever.rows_of(retriever.exact.find(query.written))
    remembered = [
        row for key in vote_keys_of(query).values() for row in _best(decisions.votes(key), 6)
    ]
    nearby = [row for kind in support.values() for row in _best(kind, 3)]
    sources = dict(found.sources)
    for source, offered in (
        ("decisions", remembered + _best(voted, 8)),
        ("exact name", by_written),
        ("document", nearby + _best(support["share"], 6)),
    ):
        sources = (
            dict.fromkeys(retriever.permitted(row for row in offered if row >= 0), source) | sources
        )
    if not sources:
        return None
    rows = sorted(sources)
    row_array = np.array(rows)
    evidence, best_names = name_evidence(retriever, found, row_array)
    names = retriever.ontology.names.take(best_names)
    evidence |= _text_evidence(retriever, query, len(found.phrase.words))
    evidence["exact_as_written"] = np.isin(row_array, by_written)
    evidence |= decision_evidence(decisions, query, neighbours, rows)
    evidence |= context_evidence(decisions, parsed, query, number, rows)
    evidence |= document_evidence(support, parsed, query, number, names, rows)
    backing = {
        "vote": spread(voted, rows),
        "head": np.asarray(evidence["head_share"]),
        "document": spread(support["share"], rows),
    }
    evidence |= hierarchy_evidence(retriever, row_array, np.asarray(evidence["overall"]), backing)
    evidence["document_kingdom"] = kingdom_share(retriever, rows, support["share"])
    features = np.empty((len(rows), len(evidence)), np.float32)
    for column, values in enumerate(evidence.values()):
        features[:, column] = values
    listed = [sources[row] for row in rows]
    return CandidateList(query, rows, listed, best_names, neighbours, tuple(evidence), features)


def _best(values: Mapping[int, float], count: int) -> list[int]:
    # Rounding and the row keep the choice the same whatever order decisions came in.
    best = nlargest(count, values, key=lambda row: (round(values[row], 6), -row))
    return [row for row in best if values[row] > 0]


def _text_evidence(retriever: NameRetriever, query: Query, word_count: int) -> Evidence:
    return {
        "has_embeddings": float(retriever.vectors is not None),
        "text_words": float(np.log1p(word_count)) / 2,
        "text_is_short_form": float(looks_abbreviated(query.text)),
        "text_has_digit": float(any(map(str.isdigit, query.text))),
        "text_is_capitalized": float(query.text[:1].isupper()),
        "text_was_expanded": float(query.key != query.written_key),
    }
