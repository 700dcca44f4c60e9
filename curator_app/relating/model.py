"""The model that learns from verdicts which pairs are related, and in which way.

A regression over words and measures corrects the first day's odds. Given many examples, boosted
trees then weigh each pair against its rivals. Both are fitted afresh, so nothing is stored.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.progress import Progress, tracked
from curator_app.relating.lessons import Described, Lessons
from curator_app.relating.regression import corrections
from curator_app.relating.rule import Rule

_FOLDS = 4
_MEASURE_SCALE = 0.3
_VERDICTS_FOR_TREES = 300
"""Of each sign."""


class Judgement(NamedTuple):
    """Of each of a document's pairs."""

    probabilities: Floats
    predicted: Flags
    ways: dict[tuple[str, bool], Floats]
    """By kind of way, what to add to the first day's odds."""


class Model:
    def __init__(self, lessons: Lessons, progress: Progress) -> None:
        # Not at the top: it takes a second to load, and before any verdict there is no model.
        from sklearn.feature_extraction import DictVectorizer

        documents = lessons.documents
        measures = np.vstack([document.measures for document in documents])
        self._mean, self._spread = measures.mean(axis=0), np.maximum(measures.std(axis=0), 0.25)
        self._words = DictVectorizer().fit(bag for document in documents for bag in document.bags)
        self._trees: Any = None
        features = self._features(documents)
        with _one_thread():
            self._fit_pairs(lessons, features, progress)
            self._ways = {kind: _fit_way(features, rows) for kind, rows in lessons.ways.items()}

    def judge(self, document: Described) -> Judgement:
        features = self._features([document])
        odds = document.odds + features @ self._weights
        if self._trees is not None:
            with _one_thread():
                odds = (odds + self._trees.decision_function(_with_rivals(document, odds))) / 2
        probabilities = expit(odds)
        ways = {kind: features @ weights for kind, weights in self._ways.items()}
        return Judgement(probabilities, self._rule.predicted(document, probabilities), ways)

    def _features(self, documents: Sequence[Described]) -> Any:
        measures = np.vstack([document.measures for document in documents])
        # A long paper's counts lie far outside what abstracts have taught.
        scaled = np.clip((measures - self._mean) / self._spread, -4, 4) * _MEASURE_SCALE
        words = self._words.transform(bag for document in documents for bag in document.bags)
        return sparse.hstack([sparse.csr_array(scaled), words], format="csr")

    def _fit_pairs(self, lessons: Lessons, features: Any, progress: Progress) -> None:
        documents = lessons.documents
        first_day = np.concatenate([document.odds for document in documents])
        targets, weights = np.array(lessons.targets), np.array(lessons.weights)
        self._weights = corrections(features, first_day, targets, weights)
        sizes = [len(document.odds) for document in documents]
        folds: Ints = np.repeat(np.arange(len(sizes)) % _FOLDS, sizes)
        unseen = first_day.astype(float)  # each pair's odds, had its document not been an example
        for fold in tracked(range(_FOLDS), "Learning statements", progress):
            rest = folds != fold
            learned = corrections(features[rest], first_day[rest], targets[rest], weights[rest])
            unseen[~rest] += features[~rest] @ learned
        known, right = weights == 1, targets == 1
        if min((known & right).sum(), (known & ~right).sum()) >= _VERDICTS_FOR_TREES:
            parts = np.split(unseen, np.cumsum(sizes)[:-1])
            rivals = np.vstack(list(map(_with_rivals, documents, parts)))
            self._trees = _new_trees().fit(rivals[known], right[known])
        self._rule = Rule(lessons, expit(unseen))


def _fit_way(features: Any, lessons: Sequence[tuple[int, float, bool]]) -> Floats:
    rows, odds, targets = map(np.array, zip(*lessons, strict=True))
    return corrections(features[rows], odds, targets.astype(float), np.ones(len(rows)))


def _with_rivals(document: Described, odds: Floats) -> Floats:
    """The measures, and how each pair stands among all, and among those of either entity."""
    columns, probabilities = [odds], expit(odds)
    for groups in (np.zeros(len(odds), int), *document.entities.T):
        best = np.full(groups.max() + 1, -np.inf)
        np.maximum.at(best, groups, odds)
        columns += [odds - best[groups], np.bincount(groups, probabilities)[groups] - probabilities]
    return np.column_stack([document.measures, *columns])


def _new_trees() -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        learning_rate=0.07,
        max_iter=80,
        max_leaf_nodes=12,
        min_samples_leaf=30,
        max_features=0.3,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )


def _one_thread() -> Any:
    """On arrays this small, threads mostly wait for each other."""
    return _thread_pools().limit(limits=1)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
