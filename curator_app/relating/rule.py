"""Which candidates are taken to be true. Learning changes that only when it has shown a gain."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.relating.lessons import Described, Lessons

_LEAST_VERDICTS = 10
"""Of each sign."""
_LEAST_RECALL = 0.9
"""As a share of the plain rule's. Statements that were overlooked must not make the model shy."""
_RESAMPLES = 200
_SURE = 0.95
_PLENTY = 300
"""With this many statements to learn from, the better rule is taken though the gain is unsure."""
_BARREN_AFTER = 20


class Rule:
    """The plain rule takes the pairs that share a sentence. A threshold replaces it, if better.

    `unseen` is each pair's probability by a model that had not learned from its document.
    """

    def __init__(self, lessons: Lessons, unseen: Floats) -> None:
        documents = lessons.documents
        known, right = np.array(lessons.weights) == 1, np.array(lessons.targets) == 1
        types = np.concatenate([document.types for document in documents])
        stated = np.concatenate([document.plainly_stated for document in documents])
        self._barren = _barren(types[known & stated], right[known & stated])
        self._threshold: float | None = None
        if min(right.sum(), (known & ~right).sum()) < _LEAST_VERDICTS:
            return
        plain = np.concatenate([self._plain(document) for document in documents])
        to_keep = max(int(_LEAST_RECALL * (plain & right).sum()), 1)
        threshold = min(_best_threshold(unseen), np.sort(unseen[right])[-to_keep])
        owners = np.repeat(np.arange(len(documents)), [len(d.odds) for d in documents])
        ours, theirs = (
            _merits(rule & known, right, owners) for rule in (unseen >= threshold, plain)
        )
        if (ours > theirs).mean() >= (_SURE if right.sum() < _PLENTY else 0.5):
            self._threshold = threshold

    def predicted(self, document: Described, probabilities: Floats) -> Flags:
        if self._threshold is None:
            return self._plain(document)
        return probabilities >= self._threshold

    def _plain(self, document: Described) -> Flags:
        return document.plainly_stated & ~np.isin(document.types, self._barren)


def _barren(types: NDArray[np.str_], right: Flags) -> list[str]:
    """The pairs of types for which a shared sentence means far less than it does for the rest."""
    return [
        name
        for name in set(types.tolist())
        if (alike := types == name).sum() >= _BARREN_AFTER
        if right[alike].mean() < right.mean() / 4
    ]


def _merits(predicted: Flags, right: Flags, owners: Ints) -> Floats:
    """Precision times recall, in resamples of the documents.

    Unlike F1, it puts rules in the same order when some right answers were never given.
    """
    counts = np.array(
        [np.bincount(owners, flags) for flags in (predicted & right, predicted, right)]
    )
    drawn = np.random.default_rng(0).poisson(size=(counts.shape[1], _RESAMPLES))
    hits, made, wanted = counts @ drawn
    merits: Floats = hits**2 / np.maximum(made * wanted, 1)
    return merits


def _best_threshold(probabilities: Floats) -> float:
    """The one with the highest expected merit."""
    descending = np.sort(probabilities)[::-1]
    merits = np.cumsum(descending) ** 2 / np.arange(1, len(descending) + 1)
    return float(descending[merits.argmax()])
