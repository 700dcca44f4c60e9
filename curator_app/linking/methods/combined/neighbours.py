"""The decided texts that resemble a new one."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from curator_app.linking.arrays import best_first
from curator_app.linking.methods.combined.memory import NO_CONCEPT, MemoryView, are_several
from curator_app.linking.methods.combined.name_vectors import Embedded
from curator_app.linking.methods.combined.phrase import Phrase, phrase
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.methods.combined.text_batch import TextBatch
from curator_app.linking.retrieval.name_index import TRIGRAMS
from curator_app.linking.retrieval.postings import TermSets

_SCANNED, _KEPT = 40, 16
SIMILAR_TEXT = 0.45

Likeness = tuple[str, float, float]
"""A decided text's key, and how like another text it is in spelling and in meaning."""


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
        self._trigrams: Any = None
        self._vectors: Embedded | None = None

    def add(self, texts: dict[str, str]) -> None:
        """Take in texts by their keys."""
        from scipy.sparse import vstack

        new = {key: phrase(text) for key, text in texts.items() if key not in self._known}
        if not (new := {key: asked for key, asked in new.items() if asked.plain}):
            return
        self._known |= new
        self._keys += new
        spelt = [asked.canonical for asked in new.values()]
        trigrams = _unit_rows(self._retriever.names.trigram_sets(spelt))
        vectors = self._retriever.vectors.embed(spelt)
        if self._vectors is not None:
            trigrams = vstack([self._trigrams, trigrams], format="csr")
            vectors = Embedded(*map(np.concatenate, zip(self._vectors, vectors, strict=True)))
        self._trigrams, self._vectors = trigrams, vectors

    def likest(self, texts: TextBatch) -> list[list[Likeness]]:
        """For each text of a batch, the decided texts that are most like it, the likest first."""
        if self._vectors is None:
            return [[] for _ in texts.phrases]
        asked = texts.form_vectors.take(texts.forms[:, 0])
        spellings = (self._trigrams @ _unit_rows(texts.trigrams).T).T.toarray()
        meanings = asked.vectors @ self._vectors.vectors.T
        meanings *= asked.scales[:, None] * self._vectors.scales
        likest = []
        for spelling, meaning in zip(spellings, meanings, strict=True):
            best = best_first(spelling + meaning, _SCANNED)
            keys = map(self._keys.__getitem__, best.tolist())
            likest.append(
                list(zip(keys, spelling[best].tolist(), meaning[best].tolist(), strict=True))
            )
        return likest

    def with_votes(
        self, likest: list[Likeness], key: str, decisions: MemoryView
    ) -> list[SimilarText]:
        """Those that have votes. Another text's "no concept" counts only if several agree."""
        found = []
        for theirs, spelling, meaning in likest:
            alike = spelling, meaning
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


def _unit_rows(trigrams: TermSets) -> Any:
    """Texts by trigrams, as a sparse matrix whose products are cosines."""
    from scipy.sparse import csr_array

    weights = np.sqrt(trigrams.values / trigrams.totals()[trigrams.texts])
    return csr_array((weights, (trigrams.texts, trigrams.terms)), (trigrams.text_count, TRIGRAMS))


def _without_gap(text: SimilarText) -> SimilarText:
    shares = {row: share / (1 - text.gap) for row, share in text.shares.items()}
    return replace(text, shares=shares, gap=0.0)
