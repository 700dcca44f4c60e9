"""The concepts that the rest of a document plainly points to."""

from __future__ import annotations

from collections import defaultdict
from operator import attrgetter

from curator_app.linking.methods.combined.memory import MemoryView
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.queries import ParsedDocument, Query
from curator_app.linking.methods.combined.retriever import NameRetriever

Support = dict[str, dict[int, float]]
"""Concepts with their sureness, by how the mention that points to them relates to a query."""

RELATIONS = ("elsewhere", "share", "first", "before", "beside", "inside", "around", "same_head")
_MOST_FREQUENT, _NEAREST = 40, 20
"""The other queries that are consulted, so that a long document takes linear time."""


class PlainLinks:
    """The concepts that each query of a document plainly points to, and how surely.

    They come from decisions and exact names alone, so ranking one mention need not rank them all.
    """

    def __init__(
        self, retriever: NameRetriever, decisions: MemoryView, parsed: ParsedDocument
    ) -> None:
        self._retriever, self._decisions, self._parsed = retriever, decisions, parsed
        self._known: dict[Query, dict[int, float]] = {}

    def support(self, query: Query) -> Support:
        """The concepts of the document's other queries, by how those relate to this one."""
        if len(self._parsed.queries) < 2:
            return {}
        support: Support = {relation: defaultdict(float) for relation in RELATIONS}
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

    def _links(self, query: Query) -> dict[int, float]:
        if query not in self._known:
            self._known[query] = _plain_links(self._retriever, self._decisions, query)
        return self._known[query]


def _plain_links(retriever: NameRetriever, decisions: MemoryView, query: Query) -> dict[int, float]:
    if votes := decisions.votes(("text", query.key)):
        return {row: vote / sum(votes.values()) for row, vote in votes.items() if row >= 0}
    rules = retriever.rules
    if rules.has_scientific_names and query.glosses:
        return dict.fromkeys(query.glosses, 1 / len(query.glosses))
    within = retriever.names_within(query.text)
    longest = max(map(int.bit_count, within.values()), default=0)
    rows = [row for row, run in within.items() if run.bit_count() == longest]
    share = longest / max(len(phrase(query.text).plain), 1)
    if rules.has_scientific_names and longest < 2 and share < 1:
        rows, share = retriever.rows_of(rules.shortened_to(query.text)[:1]) or rows, 0.5
    links = dict.fromkeys(rows, share**0.5 / max(len(rows), 1))
    return links | {above: links[row] for row in rows for above in rules.usually_meant(row)}
