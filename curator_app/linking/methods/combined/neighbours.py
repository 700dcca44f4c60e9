"""The decided texts that resemble a new one."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from curator_app.linking.arrays import Floats, best_first, run_starts
from curator_app.linking.methods.combined.memory import NO_CONCEPT, MemoryView, are_several
from curator_app.linking.methods.combined.phrase import Phrase, phrase
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.retrieval.name_index import TRIGRAMS

_SCANNED, _KEPT = 40, 16
SIMILAR_TEXT = 0.45


@dataclass(frozen=True)
class SimilarText:
    """A decided text, and how like the query it is."""

    key: str
    phrase: Phrase
    spelling: float
    meaning: float
    shares: dict[int, float]
    """The part of its votes that each concept got."""
    gap: float
    """The part that "no concept" got."""
    joint: bool
    """It has several concepts, which it always got together."""

    @property
    def likeness(self) -> float:
        return (self.spelling + self.meaning) / 2


class DecidedTexts:
    """Texts are only ever added; one whose verdicts were taken back has no votes and is skipped."""

    def __init__(self, retriever: NameRetriever) -> None:
        self._retriever = retriever
        self._known: dict[str, Phrase] = {}
        self._keys: list[str] = []
        self._terms = np.zeros(0, np.int64)
        self._weights = np.zeros(0, np.float32)
        self._starts = np.zeros(0, np.int64)
        self._vectors: Floats = np.zeros(0, np.float32)
        self._query = np.zeros(TRIGRAMS, np.float32)

    def add(self, texts: dict[str, str]) -> None:
        """Take in texts by their keys."""
        new = {key: phrase(text) for key, text in texts.items() if key not in self._known}
        new = {key: each for key, each in new.items() if len(each.trigrams)}
        if not new:
            return
        self._known |= new
        self._keys += new
        owners = np.repeat(np.arange(len(new)), [len(each.trigrams) for each in new.values()])
        self._starts = np.concatenate([self._starts, len(self._terms) + run_starts(owners)])
        self._terms = np.concatenate([self._terms, *(each.trigrams for each in new.values())])
        self._weights = np.concatenate([self._weights, *map(self._unit_weights, new.values())])
        vectors = np.array([self._retriever.vector(each.text) for each in new.values()])
        self._vectors = np.vstack([self._vectors, vectors]) if len(self._vectors) else vectors

    def of(self, asked: Phrase, key: str, decisions: MemoryView) -> list[SimilarText]:
        """The likest first. Another text's "no concept" counts only if several agree."""
        if not self._keys:
            return []
        self._query[asked.trigrams] = self._unit_weights(asked)
        spelling = np.add.reduceat(self._query.take(self._terms) * self._weights, self._starts)
        self._query[asked.trigrams] = 0
        meaning = self._vectors @ self._retriever.vector(asked.text)
        found = []
        for at in best_first(spelling + meaning, _SCANNED).tolist():
            theirs, alike = self._keys[at], (float(spelling[at]), float(meaning[at]))
            if (votes := decisions.votes(("text", theirs))) and sum(alike) > 0:
                total = sum(votes.values())
                shares = {row: vote / total for row, vote in votes.items() if row >= 0}
                gap = votes.get(NO_CONCEPT, 0.0) / total
                joint = len(shares) > 1 and all(
                    len(answer) == len(shares)
                    for verdicts in decisions.verdicts(theirs)
                    for answer in verdicts.answers.values()
                )
                found.append(SimilarText(theirs, self._known[theirs], *alike, shares, gap, joint))
                if len(found) == _KEPT:
                    break
        gaps = (
            (verdicts.query, verdicts.parsed)
            for text in found
            if text.gap and text.likeness > SIMILAR_TEXT
            for verdicts in decisions.verdicts(text.key)
            if verdicts.has_gap
        )
        if are_several(gaps):
            return found
        return [
            text if text.key == key or not text.gap else _without_gap(text)
            for text in found
            if text.key == key or text.gap < 1
        ]

    def _unit_weights(self, asked: Phrase) -> Floats:
        weights = self._retriever.names.trigrams.weights(asked.trigrams)
        return weights / max(float(np.linalg.norm(weights)), 1e-6)


def _without_gap(text: SimilarText) -> SimilarText:
    shares = {row: share / (1 - text.gap) for row, share in text.shares.items()}
    return replace(text, shares=shares, gap=0.0)
