"""From a score for each word's tags to the chance of each span, by the forward-backward method."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from curator_app.finding.words import BEGIN, END, INSIDE, OUTSIDE, SINGLE, TAGS, WordRange
from curator_app.linking.arrays import Floats

Chances = dict[WordRange, float]
"""How likely each range of words is to be a mention. Unlikely ranges are left out."""

LEAST_CHANCE = 0.01
_OPEN = np.isin(range(len(TAGS)), [BEGIN, INSIDE])
_GOES_ON = np.isin(range(len(TAGS)), [INSIDE, END])
_ALLOWED = (_OPEN[:, None] == _GOES_ON).astype(np.float64)
"""Which tag (column) may follow which (row)."""


class TagChain:
    """All well-formed ways to tag some sentences, each weighed by its summed scores."""

    def __init__(self, scores: Floats, sentences: Sequence[WordRange]) -> None:
        firsts, lasts = np.array(sentences, int).reshape(-1, 2).T
        peaks = scores.max(1, keepdims=True)
        weights = np.exp(np.maximum(scores - peaks, -50), dtype=np.float64)
        weights[np.ix_(firsts, _GOES_ON)] = 0
        weights[np.ix_(lasts - 1, _OPEN)] = 0
        # All sentences advance together, so the loop runs once for each word of the longest.
        lengths = lasts - firsts
        steps = [firsts[lengths > step] + step for step in range(lengths.max(initial=0))]
        forward, backward = np.ones_like(weights), np.ones_like(weights)
        totals = np.ones((len(weights), 1))
        for step, at in enumerate(steps):
            reached = weights[at] * (forward[at - 1] @ _ALLOWED if step else 1)
            totals[at] = reached.sum(1, keepdims=True)
            forward[at] = reached / totals[at]
        weights /= totals
        for at in reversed(steps[1:]):
            backward[at - 1] = (weights[at] * backward[at]) @ _ALLOWED.T
        self._forward, self._backward, self._weights = forward, backward, weights
        self.log_total = float(np.log(totals).sum() + peaks.sum(dtype=np.float64))
        self.tag_chances: Floats = forward * backward

    def span_chances(self) -> Chances:
        """The ranges that are one whole mention with at least `LEAST_CHANCE`."""
        chances = {
            (at, at + 1): float(self.tag_chances[at, SINGLE])
            for at in np.flatnonzero(self.tag_chances[:, SINGLE] >= LEAST_CHANCE).tolist()
        }
        for first in np.flatnonzero(self.tag_chances[:, BEGIN] >= LEAST_CHANCE).tolist():
            running = self._forward[first, BEGIN]
            for at in range(first + 1, len(self._weights)):
                ways = running * self._weights[at] * self._backward[at]
                if ways[END] >= LEAST_CHANCE:
                    chances[first, at + 1] = float(ways[END])
                if ways[INSIDE] < LEAST_CHANCE:
                    break
                running *= self._weights[at, INSIDE]
        return chances


def tag_chances(chances: Chances, length: int) -> Floats:
    """The reverse of `TagChain.span_chances`, as nearly as ranges that overlap allow."""
    tags = np.zeros((length, len(TAGS)), np.float32)
    for (first, last), chance in chances.items():
        if last - first == 1:
            tags[first, SINGLE] += chance
        else:
            tags[first, BEGIN] += chance
            tags[first + 1 : last - 1, INSIDE] += chance
            tags[last - 1, END] += chance
    tags /= np.maximum(1, tags.sum(1, keepdims=True))
    tags[:, OUTSIDE] = np.maximum(0, 1 - tags.sum(1))
    return tags
