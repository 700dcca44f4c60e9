"""The project's own model: a linear-chain CRF that learns where the first-day finder is wrong.

Its scores start as the first-day finder's, so with little to learn from it changes little. No
CRF library can start from given scores, which is why the fit is written out here.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from curator_app.finding.chain import Chances, TagChain
from curator_app.finding.words import BEGIN, END, INSIDE, SINGLE, TAGS, WordRange
from curator_app.linking.arrays import Floats, Ints
from curator_app.progress import Progress

_ROUNDS = 50
_PENALTY = 1.0
_TRUST_PENALTY = 10.0

_PARTS = np.zeros((4, len(TAGS)), np.float32)
"""Each feature has a weight for being in a mention, opening one, closing one and being one."""
_PARTS[0, [BEGIN, INSIDE, END, SINGLE]] = 1
_PARTS[1, [BEGIN, SINGLE]] = 1
_PARTS[2, [END, SINGLE]] = 1
_PARTS[3, SINGLE] = 1


@dataclass(frozen=True)
class WordFeatures:
    """Some sentences, with a row for each word."""

    sentences: Sequence[WordRange]
    start: Floats
    """The first-day finder's log chance of each tag."""
    hashes: Ints
    """A number for each fact that holds of the word."""
    values: Floats


@dataclass(frozen=True)
class Crf:
    """The fitted weights."""

    known: Ints
    """The hashes that have a weight, in rising order."""
    weights: Floats
    """A row for each known hash, then one for each value."""
    trust: float
    """What the first-day scores are multiplied by."""

    def chances(self, features: WordFeatures) -> Chances:
        """How likely each range of words is to be a mention."""
        rows = np.minimum(self.known.searchsorted(features.hashes), len(self.known) - 1)
        present = self.known[rows] == features.hashes
        parts = np.einsum("wf,wfp->wp", present, self.weights[rows])
        parts += features.values @ self.weights[len(self.known) :]
        scores = self.trust * features.start + parts @ _PARTS
        return TagChain(scores, features.sentences).span_chances()


def fit_crf(features: WordFeatures, tags: Ints, progress: Progress) -> Crf:
    """Maximize the penalized likelihood of `tags`, one for each word."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    known, columns = np.unique(features.hashes, return_inverse=True)
    words, width = features.hashes.shape
    facts = csr_array(
        (np.ones(words * width, np.float32), columns.ravel(), np.arange(words + 1) * width)
    )
    right, rounds = (np.arange(words), tags), iter(range(10 * _ROUNDS))

    def unpacked(flat: Floats) -> Crf:
        return Crf(known, flat[1:].reshape(-1, len(_PARTS)).astype(np.float32), 1 + float(flat[0]))

    def loss(flat: Floats) -> tuple[float, Floats]:
        progress("Learning from finished documents", min(next(rounds, 0), _ROUNDS), _ROUNDS)
        crf = unpacked(flat)
        parts = facts @ crf.weights[: len(known)] + features.values @ crf.weights[len(known) :]
        scores = crf.trust * features.start + parts @ _PARTS
        chain = TagChain(scores, features.sentences)
        errors = chain.tag_chances.astype(np.float32)
        errors[right] -= 1
        by_part = errors @ _PARTS.T
        slopes = [(errors * features.start).sum(), facts.T @ by_part, features.values.T @ by_part]
        pull = _PENALTY * flat
        pull[0] = _TRUST_PENALTY * flat[0]
        total = chain.log_total - scores[right].sum(dtype=np.float64) + pull @ flat / 2
        return total, np.concatenate([np.ravel(slope) for slope in slopes]) + pull

    start = np.zeros(1 + (len(known) + features.values.shape[1]) * len(_PARTS))
    options = {"maxiter": _ROUNDS, "maxcor": 6}
    return unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x)
