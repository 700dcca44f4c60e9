"""What the rest of a document says about each candidate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from operator import attrgetter

import numpy as np

from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.evidence.decisions import spread
from curator_app.linking.methods.combined.memory import MemoryView
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.linking.methods.combined.retriever import NameRetriever

_KINDS = ("elsewhere", "share", "first", "before", "beside", "inside", "around", "same_head")
_MOST_FREQUENT, _NEAREST = 40, 20
"""The other queries that are consulted, so that a long document takes linear time."""


class PlainLinks:
    """The concepts that each query of a document plainly points to, and how surely.

    They come from decisions and exact names alone, so ranking one mention need not rank them all.
    """

    def __init__(
        self, retriever: NameRetriever, decisions: MemoryView, parsed: ParsedDocument
    ) -> None:
        self._parsed = parsed
        self._links = cache(partial(_plain_links, retriever, decisions))

    def support(self, query: Query) -> dict[str, dict[int, float]]:
        """The concepts of the document's other queries, by how those relate to this one."""
        support: dict[str, dict[int, float]] = {kind: defaultdict(float) for kind in _KINDS}
        asked, parsed = phrase(query.text), self._parsed
        consulted = {
            *parsed.most_frequent[:_MOST_FREQUENT],
            *parsed.queries[max(0, query.place - _NEAREST) : query.place + _NEAREST],
            *query.follows,
            parsed.queries[0],
        }
        others = [other for other in consulted if other.key != query.key and self._links(other)]
        others.sort(key=attrgetter("place"))
        mentions = sum(len(other.numbers) for other in others)
        for other in others:
            theirs = phrase(other.text)
            holds = (
                ("elsewhere", True),
                ("first", other is others[0]),
                ("beside", other in query.beside),
                ("inside", asked.word_set <= theirs.word_set),
                ("around", asked.word_set >= theirs.word_set),
                ("same_head", asked.head_word == theirs.head_word),
            )
            kinds = [support[kind] for kind, held in holds if held]
            before = query.follows.get(other, 0) / max(len(query.numbers), 1)
            for row, sureness in self._links(other).items():
                support["share"][row] += sureness * len(other.numbers) / mentions
                if before:
                    support["before"][row] += sureness * before
                for kind in kinds:
                    kind[row] = max(kind[row], sureness)
        return support


def document_evidence(
    support: dict[str, dict[int, float]],
    parsed: ParsedDocument,
    number: int,
    unsaid: Sequence[frozenset[str]],
    rows: list[int],
) -> Evidence:
    """`unsaid` holds the words of each candidate's best name that the mention lacks."""
    evidence: Evidence = {f"document_{kind}": spread(support[kind], rows) for kind in _KINDS}
    for place, words in (("document", parsed.words), ("sentence", parsed.sentence_words(number))):
        evidence[f"rest_in_{place}"] = np.array(
            [len(rest & words) / len(rest) if rest else 1.0 for rest in unsaid]
        )
    return evidence


def _plain_links(retriever: NameRetriever, decisions: MemoryView, query: Query) -> dict[int, float]:
    if votes := decisions.votes(("text", query.key)):
        return {row: vote / sum(votes.values()) for row, vote in votes.items() if row >= 0}
    within = retriever.names_within(query.text)
    longest = max((end - start for start, end in within.values()), default=0)
    rows = [row for row, (start, end) in within.items() if end - start == longest]
    share = longest / max(len(phrase(query.text).plain), 1)
    if retriever.taxa and longest < 2 and share < 1:
        rows, share = retriever.rows_of(retriever.taxa.binomials(query.text)[:1]) or rows, 0.5
    links = dict.fromkeys(rows, share**0.5 / max(len(rows), 1))
    if retriever.taxa:
        links |= {above: links[row] for row in rows for above in retriever.taxa.species_above(row)}
    return links
