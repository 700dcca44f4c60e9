"""What earlier decisions say about each candidate."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from curator_app.linking.arrays import Floats
from curator_app.linking.methods.combined.evidence.names import Evidence
from curator_app.linking.methods.combined.memory import ANY, Cue, Recall
from curator_app.linking.methods.combined.neighbours import Neighbour
from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.reading import Reading, Sense

_SHARPNESS = 10.0
"""How much more a near neighbour's vote counts than a far one's."""
_CONTEXTS_COMPARED = 40


def cues_of(sense: Sense) -> dict[str, Cue]:
    return {
        "text": ("text", sense.key),
        "written": ("written", sense.written_key),
        "head": ("head", phrase(sense.text).head_word),
    }


def decision_evidence(
    recall: Recall, sense: Sense, neighbours: Sequence[Neighbour], rows: list[int]
) -> Evidence:
    evidence: Evidence = {}
    for name, cue in cues_of(sense).items():
        votes = recall.votes(cue)
        total = sum(votes.values())
        evidence[f"{name}_share"] = spread(votes, rows) / (total + 0.5)
        evidence[f"{name}_decided"] = float(np.log1p(total)) / 3
    uses = recall.votes(ANY)
    evidence["used"] = spread(uses, rows) > 0
    evidence["uses"] = np.log1p(spread(uses, rows)) / 3
    evidence["decided"] = float(np.log1p(len(uses))) / 6
    asked = phrase(sense.text)
    by_word = [recall.votes(("word", word)) for word in dict.fromkeys(asked.words)] or [{}]
    shares = np.array([spread(votes, rows) / (sum(votes.values()) + 1) for votes in by_word])
    evidence["best_word_share"] = shares.max(axis=0)
    evidence["mean_word_share"] = shares.mean(axis=0)
    return evidence | _neighbour_evidence(set(asked.words), asked.head_word, neighbours, rows)


def neighbour_votes(neighbours: Sequence[Neighbour]) -> dict[int, float]:
    weights = np.exp(_SHARPNESS * np.array([each.likeness for each in neighbours]))
    votes: dict[int, float] = {}
    for neighbour, weight in zip(neighbours, (weights / weights.sum()).tolist(), strict=True):
        for row, share in neighbour.shares.items():
            votes[row] = votes.get(row, 0.0) + weight * share
    return votes


def context_evidence(
    recall: Recall, reading: Reading, sense: Sense, number: int, rows: list[int]
) -> Evidence:
    """For a text decided in several ways: whose sentences and documents are most like this one."""
    sentences: dict[int, float] = {}
    documents: dict[int, float] = {}
    if len(recall.votes(("text", sense.key))) > 1:
        for other in recall.verdicts(sense.key)[-_CONTEXTS_COMPARED:]:
            document = _likeness(reading.words, other.reading.words)
            for at, answer in list(other.answers.items())[:5]:
                sentence = _likeness(
                    reading.sentence_words(number), other.reading.sentence_words(at)
                )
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


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(len(one | other), 1)


def _neighbour_evidence(
    words: set[str], head: str, neighbours: Sequence[Neighbour], rows: list[int]
) -> Evidence:
    best: dict[str, dict[int, float]] = {
        name: {} for name in ("spelling", "meaning", "in_text", "around_text", "with_head")
    }
    for neighbour in neighbours:
        theirs = set(neighbour.phrase.words)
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
        "nearest_neighbour": neighbours[0].likeness if neighbours else 0.0,
    }
