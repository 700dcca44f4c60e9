"""What earlier decisions say about each candidate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from curator_app.linking.arrays import Floats
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.memory import ANY, MemoryView, VoteKey
from curator_app.linking.methods.combined.neighbours import SimilarText
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.queries import ParsedDocument, Query

_SHARPNESS = 10.0
"""How much more a near neighbour's vote counts than a far one's."""
_CONTEXTS_COMPARED = 40


def vote_keys_of(query: Query) -> dict[str, VoteKey]:
    """The keys under which decisions on this query are counted."""
    return {
        "text": ("text", query.key),
        "written": ("written", query.written_key),
        "head": ("head", phrase(query.text).head_word),
    }


def decision_evidence(
    decisions: MemoryView, query: Query, neighbours: Sequence[SimilarText], rows: list[int]
) -> Evidence:
    """How often each candidate was chosen for this text, its words and similar texts."""
    evidence: Evidence = {}
    for name, key in vote_keys_of(query).items():
        votes = decisions.votes(key)
        total = sum(votes.values())
        evidence[f"{name}_share"] = spread(votes, rows) / (total + 0.5)
        evidence[f"{name}_decided"] = float(np.log1p(total)) / 3
    uses = decisions.votes(ANY)
    evidence["uses"] = counts = np.log1p(spread(uses, rows)) / 3
    evidence["used"] = counts > 0
    evidence["decided"] = float(np.log1p(len(uses))) / 6
    asked = phrase(query.text)
    by_word = [decisions.votes(("word", word)) for word in dict.fromkeys(asked.words)] or [{}]
    shares = np.array([spread(votes, rows) / (sum(votes.values()) + 1) for votes in by_word])
    evidence["best_word_share"] = shares.max(axis=0)
    evidence["mean_word_share"] = shares.mean(axis=0)
    return evidence | _neighbour_evidence(asked.word_set, asked.head_word, neighbours, rows)


def neighbour_votes(neighbours: Sequence[SimilarText]) -> dict[int, float]:
    """Each concept's share of the similar texts' decisions, the nearest counting most."""
    if not neighbours:
        return {}
    weights = np.exp(_SHARPNESS * np.array([each.likeness for each in neighbours]))
    votes: dict[int, float] = {}
    for neighbour, weight in zip(neighbours, (weights / weights.sum()).tolist(), strict=True):
        for row, share in neighbour.shares.items():
            votes[row] = votes.get(row, 0.0) + weight * share
    return votes


def context_evidence(
    decisions: MemoryView, parsed: ParsedDocument, query: Query, number: int, rows: list[int]
) -> Evidence:
    """For a text decided in several ways: whose sentences and documents are most like this one."""
    sentences: dict[int, float] = {}
    documents: dict[int, float] = {}
    if len(decisions.votes(("text", query.key))) > 1:
        for other in decisions.verdicts(query.key)[-_CONTEXTS_COMPARED:]:
            document = _likeness(parsed.words, other.parsed.words)
            for at, answer in list(other.answers.items())[:5]:
                sentence = _likeness(parsed.sentence_words(number), other.parsed.sentence_words(at))
                for row in answer:
                    sentences[row] = max(sentences.get(row, 0.0), sentence)
                    documents[row] = max(documents.get(row, 0.0), document)
    return {
        f"like_decided_{name}": spread(likeness, rows) / max([1e-6, *likeness.values()])
        for name, likeness in (("sentence", sentences), ("document", documents))
    }


def spread(values: Mapping[int, float], rows: list[int]) -> Floats:
    """The value of each row; 0 for a row without one."""
    return np.array([values.get(row, 0.0) for row in rows]) if values else np.zeros(len(rows))


@lru_cache(maxsize=1024)
def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(len(one | other), 1)


def _neighbour_evidence(
    words: frozenset[str], head: str, neighbours: Sequence[SimilarText], rows: list[int]
) -> Evidence:
    best: dict[str, dict[int, float]] = {
        name: {} for name in ("spelling", "meaning", "in_text", "around_text", "with_head")
    }
    for neighbour in neighbours:
        theirs = neighbour.phrase.word_set
        values = {
            "spelling": neighbour.spelling,
            "meaning": neighbour.meaning,
            "in_text": neighbour.likeness * (theirs <= words),
            "around_text": neighbour.likeness * (words <= theirs),
            "with_head": neighbour.likeness * (neighbour.phrase.head_word == head),
        }
        for row in neighbour.shares:
            for name, value in values.items():
                best[name][row] = max(best[name].get(row, 0.0), value)
    return {
        **{f"neighbour_{name}": spread(values, rows) for name, values in best.items()},
        "neighbour_vote": spread(neighbour_votes(neighbours), rows),
        "neighbour_no_concept": max(
            [0.0, *(each.likeness * (1 - sum(each.shares.values())) for each in neighbours)]
        ),
        "nearest_neighbour": neighbours[0].likeness if neighbours else 0.0,
    }
