"""What the rest of a document says about each candidate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from curator_app.linking.methods.combined.evidence.decisions import spread
from curator_app.linking.methods.combined.evidence.names import Evidence, word_set
from curator_app.linking.methods.combined.memory import MemoryView
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.linking.methods.combined.retriever import NameRetriever

Anchors = dict[Query, dict[int, float]]
"""For each query of a document, the concepts that it plainly points to, and how surely."""

_KINDS = ("elsewhere", "share", "first", "before", "beside", "inside", "around", "same_head")


def anchors_of(retriever: NameRetriever, decisions: MemoryView, parsed: ParsedDocument) -> Anchors:
    """From decisions and exact names alone, so that ranking one mention need not rank them all."""
    return {query: _anchor(retriever, decisions, query) for query in parsed.queries}


def document_support(anchors: Anchors, query: Query) -> dict[str, dict[int, float]]:
    """The concepts of the document's other queries, by how those relate to this one."""
    support: dict[str, dict[int, float]] = {kind: defaultdict(float) for kind in _KINDS}
    asked = phrase(query.text)
    words = set(asked.words)
    others = [other for other, rows in anchors.items() if rows and other.key != query.key]
    mentions = sum(len(other.numbers) for other in others)
    for other in others:
        theirs = phrase(other.text)
        holds = {
            "elsewhere": True,
            "first": other is others[0],
            "beside": other in query.beside,
            "inside": words <= set(theirs.words),
            "around": words >= set(theirs.words),
            "same_head": asked.head_word == theirs.head_word,
        }
        for row, sureness in anchors[other].items():
            support["share"][row] += sureness * len(other.numbers) / mentions
            support["before"][row] += sureness * query.follows[other] / max(len(query.numbers), 1)
            for kind in filter(holds.__getitem__, holds):
                support[kind][row] = max(support[kind][row], sureness)
    return support


def document_evidence(
    support: dict[str, dict[int, float]],
    parsed: ParsedDocument,
    query: Query,
    number: int,
    names: Sequence[str],
    rows: list[int],
) -> Evidence:
    """`names` holds each candidate's best name, and `number` is the mention that is ranked."""
    said = set(phrase(query.text).words)
    unsaid = [word_set(name) - said for name in names]
    evidence: Evidence = {f"document_{kind}": spread(support[kind], rows) for kind in _KINDS}
    for place, words in (("document", parsed.words), ("sentence", parsed.sentence_words(number))):
        evidence[f"rest_in_{place}"] = np.array(
            [len(rest & words) / len(rest) if rest else 1.0 for rest in unsaid]
        )
    return evidence


def _anchor(retriever: NameRetriever, decisions: MemoryView, query: Query) -> dict[int, float]:
    if votes := decisions.votes(("text", query.key)):
        return {row: vote / sum(votes.values()) for row, vote in votes.items() if row >= 0}
    within = retriever.names_within(query.text)
    longest = max((end - start for start, end in within.values()), default=0)
    rows = [row for row, (start, end) in within.items() if end - start == longest]
    share = longest / max(len(phrase(query.text).plain), 1)
    if retriever.taxa and longest < 2 and share < 1:
        rows, share = retriever.rows_of(retriever.taxa.binomials(query.text)[:1]) or rows, 0.5
    anchor = dict.fromkeys(rows, share**0.5 / max(len(rows), 1))
    if retriever.taxa:
        anchor |= {
            above: anchor[row] for row in rows for above in retriever.taxa.species_above(row)
        }
    return anchor
