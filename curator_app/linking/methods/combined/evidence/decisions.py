"""What earlier decisions say about each candidate."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from curator_app.linking.methods.combined.candidates import Question
from curator_app.linking.methods.combined.evidence import Evidence
from curator_app.linking.methods.combined.memory import ANY, VoteKey
from curator_app.linking.methods.combined.neighbours import SimilarText
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.pooling import Pool
from curator_app.linking.methods.combined.queries import Query
from curator_app.linking.methods.combined.retriever import NameRetriever

_SHARPNESS = 10.0
"""How much more a near neighbour's vote counts than a far one's."""
_CONTEXTS_COMPARED = 40
_LIKENESSES = ("spelling", "meaning", "in_text", "around_text", "with_head")
_OF_CONCEPTS = (
    "text_share", "written_share", "head_share", "uses", "best_word_share", "mean_word_share",
    *(f"neighbour_{name}" for name in _LIKENESSES), "neighbour_vote", "named_by_neighbour",
    "like_decided_sentence", "like_decided_document",
)  # fmt: skip
_OF_TEXTS = (
    "text_decided", "written_decided", "head_decided", "decided", "neighbour_no_concept",
    "nearest_neighbour",
)  # fmt: skip

_ByRow = Mapping[int, float]


def vote_keys_of(query: Query) -> dict[str, VoteKey]:
    """The keys under which decisions on this query are counted."""
    return {
        "text": ("text", query.key),
        "written": ("written", query.written_key),
        "head": ("head", phrase(query.text).head_word),
    }


def decision_evidence(
    pool: Pool, questions: Sequence[Question], neighbours: Sequence[Sequence[SimilarText]]
) -> Evidence:
    """How often each candidate was chosen for this text, its words and similar texts."""
    if not any(question.state.decisions.memory.by_text for question in questions):
        return dict.fromkeys((*_OF_CONCEPTS, *_OF_TEXTS, "used"), 0.0)
    of_concepts = [
        _votes(question, rows)
        | _of_neighbours(pool.retriever, question, alike)
        | _contexts(question)
        for question, alike, rows in zip(questions, neighbours, pool.list_rows, strict=True)
    ]
    of_texts = np.array(list(map(_of_text, questions, neighbours)))
    evidence: Evidence = {
        name: pool.spread([values[name] for values in of_concepts]) for name in _OF_CONCEPTS
    }
    evidence |= dict(zip(_OF_TEXTS, pool.lists.repeat(of_texts).T, strict=True))
    return evidence | {"used": np.sign(evidence["uses"])}


def neighbour_votes(neighbours: Sequence[SimilarText]) -> dict[int, float]:
    """Each concept's share of the similar texts' decisions, the nearest counting most."""
    weights = [math.exp(_SHARPNESS * neighbour.likeness) for neighbour in neighbours]
    total = sum(weights)
    votes: dict[int, float] = {}
    for neighbour, weight in zip(neighbours, weights, strict=True):
        for row, share in neighbour.shares.items():
            votes[row] = votes.get(row, 0.0) + weight / total * share
    return votes


def _of_text(question: Question, neighbours: Sequence[SimilarText]) -> list[float]:
    decisions = question.state.decisions
    totals = (sum(decisions.votes(key).values()) for key in vote_keys_of(question.query).values())
    return [
        *(math.log1p(total) / 3 for total in totals),
        math.log1p(len(decisions.votes(ANY))) / 6,
        max([0.0, *(text.likeness * (1 - sum(text.shares.values())) for text in neighbours)]),
        neighbours[0].likeness if neighbours else 0.0,
    ]


def _votes(question: Question, rows: list[int]) -> dict[str, _ByRow]:
    decisions, query = question.state.decisions, question.query

    def shares(key: VoteKey, doubt: float) -> dict[int, float]:
        votes = decisions.votes(key)
        total = sum(votes.values()) + doubt
        return {row: votes[row] / total for row in votes.keys() & rows}

    words = dict.fromkeys(phrase(query.text).words)
    best: dict[int, float] = {}
    mean: dict[int, float] = {}
    for word in words:
        for row, share in shares(("word", word), 1).items():
            best[row] = max(best.get(row, 0.0), share)
            mean[row] = mean.get(row, 0.0) + share / len(words)
    uses = decisions.votes(ANY)
    return {
        **{f"{name}_share": shares(key, 0.5) for name, key in vote_keys_of(query).items()},
        "uses": {row: math.log1p(uses[row]) / 3 for row in rows if row in uses},
        "best_word_share": best,
        "mean_word_share": mean,
    }


def _of_neighbours(
    retriever: NameRetriever, question: Question, neighbours: Sequence[SimilarText]
) -> dict[str, _ByRow]:
    asked = phrase(question.query.text)
    best: list[dict[int, float]] = [{} for _ in _LIKENESSES]
    named: dict[int, float] = {}
    for neighbour in neighbours:
        theirs, likeness = neighbour.phrase, neighbour.likeness
        values = (
            neighbour.spelling,
            neighbour.meaning,
            likeness * (theirs.word_set <= asked.word_set),
            likeness * (asked.word_set <= theirs.word_set),
            likeness * (theirs.head_word == asked.head_word),
        )
        for row in neighbour.shares:
            if row not in named:  # "bovine feces" names a host that "porcine feces" does not
                run = retriever.names_within(theirs.text).get(row, 0)
                name = {word for at, word in enumerate(theirs.words) if run >> at & 1}
                named[row] = len(name - asked.word_set) / max(len(name), 1)
            for by_row, value in zip(best, values, strict=True):
                if value > by_row.get(row, 0.0):
                    by_row[row] = value
    return {
        **{f"neighbour_{name}": by_row for name, by_row in zip(_LIKENESSES, best, strict=True)},
        "neighbour_vote": neighbour_votes(neighbours),
        "named_by_neighbour": named,
    }


def _contexts(question: Question) -> dict[str, _ByRow]:
    """For a text decided in several ways: whose sentences and documents are most like this one."""
    state, query, number = question
    decisions, parsed = state.decisions, state.parsed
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
        f"like_decided_{name}": {
            row: value / max(1e-6, *values.values()) for row, value in values.items()
        }
        for name, values in (("sentence", sentences), ("document", documents))
    }


@lru_cache(maxsize=1024)
def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(len(one | other), 1)
