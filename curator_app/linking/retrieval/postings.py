"""An inverted index from terms to names, scored by the cosine of IDF-weighted term sets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.linking.arrays import Floats, Ints, best_first, run_starts

_COMMON_TERM = 60_000
"""A term in more names than this finds no candidates; it still counts in their scores."""


def build_postings(chunks: Iterable[tuple[Ints, Ints]], name_count: int) -> dict[str, NDArray[Any]]:
    """Index (terms, names) pairs. Chunks come in name order, and no name straddles two."""
    sorted_chunks = []
    for terms, names in chunks:
        pairs = np.sort(terms.astype(np.int64) << 32 | names)
        pairs = pairs[run_starts(pairs)]  # np.unique hashes, which is ten times slower
        sorted_chunks.append(((pairs >> 32).astype(np.int32), pairs.astype(np.int32)))
    term_count = max((int(terms[-1]) + 1 for terms, _ in sorted_chunks if len(terms)), default=0)
    counts = np.zeros(term_count, np.int64)
    for terms, _ in sorted_chunks:
        counts += np.bincount(terms, minlength=term_count)
    starts = np.concatenate([[0], np.cumsum(counts)])
    squares = _idf(counts, name_count) ** 2
    postings = np.empty(starts[-1], np.int32)
    masses = np.zeros(name_count, np.float32)
    free = starts[:-1].copy()
    while sorted_chunks:  # a counting sort, so that memory stays near the size of the result
        terms, names = sorted_chunks.pop(0)
        firsts = run_starts(terms)
        distinct, runs = terms[firsts], np.diff(firsts, append=len(terms))
        postings[np.repeat(free[distinct] - firsts, runs) + np.arange(len(terms))] = names
        free[distinct] += runs
        masses += np.bincount(names, squares[terms], name_count)
    return {"starts": starts, "postings": postings, "norms": np.sqrt(np.maximum(masses, 1e-6))}


class Postings:
    """Terms are numbers; one past the index's last is a term that no name has."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._starts, self._postings = arrays["starts"], arrays["postings"]
        self.norms: Floats = arrays["norms"]

    def names_with(self, term: int) -> Ints:
        if term + 1 >= len(self._starts):
            return self._postings[:0]
        return self._postings[self._starts[term] : self._starts[term + 1]]

    def weights(self, terms: Ints) -> Floats:
        last = len(self._starts) - 1
        counts = self._starts[np.minimum(terms + 1, last)] - self._starts[np.minimum(terms, last)]
        return _idf(counts, len(self.norms))

    def nearest(self, terms: Ints, k: int) -> Ints:
        """Up to k names that share terms, the most similar first."""
        lists = [self.names_with(term) for term in terms.tolist()]
        longest = max(_COMMON_TERM, min(filter(None, map(len, lists)), default=0))
        scores = np.zeros(len(self.norms), np.float32)
        for names, square in zip(lists, self.weights(terms) ** 2, strict=True):
            if len(names) <= longest:
                np.add.at(scores, names, square)
        scores /= self.norms
        best = best_first(scores, k)
        return best[scores[best] > 0]

    def membership(self, terms: Ints, names: Ints) -> NDArray[np.bool_]:
        """Whether each name (row) has each term (column)."""
        wanted = names.astype(np.int32)  # else searchsorted would convert each whole list
        has = np.zeros((len(terms), len(names)), bool)
        for at, term in enumerate(terms.tolist()):
            listed = self.names_with(term)
            if len(listed):
                has[at] = listed.take(listed.searchsorted(wanted), mode="clip") == wanted
        return has.T


def _idf(counts: Ints, name_count: int) -> Floats:
    weights: Floats = np.log((name_count + 2) / (counts + 1)).astype(np.float32)
    return weights
