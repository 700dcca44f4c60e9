"""Which of the first day's finds a project has shown, over many papers, to be wrong.

A model judges each find, and may withdraw only those that it likes less than nearly every right
find in papers that it had not seen. So learning withdraws about one right find in a hundred,
however good or bad the model is, and none until enough papers can vouch for that.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from curator_app.finding.chain import Chances
from curator_app.finding.learning.crf import WordFeatures
from curator_app.finding.learning.read_text import ReadText
from curator_app.finding.learning.weights import log_odds
from curator_app.finding.phrases import PhraseKey
from curator_app.finding.words import WordRange
from curator_app.linking.arrays import Flags, Floats, Ints

RIGHT_FINDS_RISKED = 0.01
_FOLDS = 5
_LOOSENESS = 0.3
_FACT_WEIGHT, _CHANCE_WEIGHT = 0.5, 12.0


class JudgedFinds(NamedTuple):
    """One finished paper's finds, with a row for each."""

    hashes: Ints
    values: Floats
    right: Flags
    texts: list[PhraseKey]


@dataclass(frozen=True)
class Veto:
    """A logistic regression over the words at and beside a find's two ends."""

    known: Ints
    """The hashes that have a weight, in rising order."""
    model: Any
    least_chance: float
    """A find with less is withdrawn."""

    def chances(self, features: WordFeatures, finds: Chances) -> Chances:
        """How likely a curator is to keep each of these finds."""
        if not finds:
            return {}
        table = _table(self.known, *_rows(features, finds))
        return dict(zip(finds, self.model.predict_proba(table)[:, 1].tolist(), strict=True))


def judged_finds(
    text: ReadText, features: WordFeatures, finds: Chances, marked: Container[WordRange]
) -> JudgedFinds:
    """What a paper teaches a `Veto`."""
    right = np.array([words in marked for words in finds], bool)
    return JudgedFinds(*_rows(features, finds), right, [text.phrase(words) for words in finds])


def fit_veto(papers: Sequence[JudgedFinds]) -> Veto | None:
    """None while there are too few papers, or right finds, to bound the risk."""
    # A text's repeats in one paper stand or fall together, so they count once.
    units = [(number, text) for number, paper in enumerate(papers) for text in paper.texts]
    right = np.concatenate([np.zeros(0, bool), *(paper.right for paper in papers)])
    vouching = {unit for unit, is_right in zip(units, right, strict=True) if is_right}
    risked = int(RIGHT_FINDS_RISKED * (len(vouching) + 1))
    folds = np.array([number % _FOLDS for number, _ in units])
    if not risked or min(len(set(folds[side])) for side in (right, ~right)) < _FOLDS:
        return None

    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    hashes = np.concatenate([paper.hashes for paper in papers])
    known = np.unique(hashes)
    table = _table(known, hashes, np.concatenate([paper.values for paper in papers]))
    model = LogisticRegression(C=_LOOSENESS, max_iter=1000)
    blind = cross_val_predict(
        model, table, right, cv=PredefinedSplit(folds), method="predict_proba"
    )
    lowest = dict.fromkeys(vouching, 1.0)
    for at in np.flatnonzero(right).tolist():
        lowest[units[at]] = min(lowest[units[at]], float(blind[at, 1]))
    return Veto(known, model.fit(table, right), sorted(lowest.values())[risked - 1])


def _rows(features: WordFeatures, finds: Chances) -> tuple[Ints, Floats]:
    first, after = np.array(list(finds), np.int64).reshape(-1, 2).T
    hashes = np.hstack([2 * features.hashes[first], 2 * features.hashes[after - 1] + 1])
    places = (first - 1, first, after - 1, after)
    values = [features.values.take(at, axis=0, mode="clip") for at in places]
    chances = _CHANCE_WEIGHT * np.array([log_odds(chance) for chance in finds.values()])
    return hashes, np.column_stack([*values, chances]).astype(np.float32)


def _table(known: Ints, hashes: Ints, values: Floats) -> Any:
    from scipy.sparse import csr_array, hstack

    columns = np.minimum(known.searchsorted(hashes), len(known) - 1)
    weights = np.float32(_FACT_WEIGHT) * (known[columns] == hashes)
    starts = np.arange(len(hashes) + 1) * hashes.shape[1]
    facts = csr_array((weights.ravel(), columns.ravel(), starts), (len(hashes), len(known)))
    return hstack([facts, csr_array(values)], "csr")
