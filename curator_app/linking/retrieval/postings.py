"""An index between terms and names, scored by the cosine of IDF-weighted term sets."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Ints, best_first, gather, run_starts
from curator_app.ontology.strings import Arrays

_POSTINGS_READ = 16_000
"""A search reads its rarest terms' lists up to about this length. The others only add to scores."""
_LONGEST_LIST = 60_000
_FEWEST_TERMS = 3
_SHORTLIST = 3


def build_postings(chunks: Iterable[tuple[Ints, Ints]]) -> Arrays:
    """Index chunks of names, each given as its terms in a row and the number that each name has."""
    from scipy.sparse import csr_array

    all_terms, all_counts = [], []
    for terms, counts in chunks:
        pairs = np.sort(np.repeat(np.arange(len(counts)), counts) << 32 | terms)
        pairs = pairs[run_starts(pairs)]  # np.unique hashes, which is ten times slower
        all_terms.append(pairs.astype(np.int32))
        all_counts.append(np.bincount(pairs >> 32, minlength=len(counts)))
    terms = np.concatenate(all_terms)
    term_starts = np.cumsum(np.concatenate([[0], *all_counts]), dtype=np.int32)
    all_terms.clear()
    shape = len(term_starts) - 1, int(terms.max(initial=0)) + 1
    by_term = csr_array((np.ones(len(terms), bool), terms, term_starts), shape=shape).tocsc()
    squares = _idf(np.diff(by_term.indptr), shape[0]) ** 2
    masses = csr_array((squares[terms], terms, term_starts), shape=shape).sum(axis=1)
    return {
        "starts": by_term.indptr,
        "postings": by_term.indices,
        "term_starts": term_starts,
        "terms": terms,
        "norms": np.sqrt(np.maximum(masses, 1e-6)),
    }


class Postings:
    """Terms are numbers; one past the index's last is a term that no name has."""

    def __init__(self, arrays: Arrays) -> None:
        self._starts, self._postings = arrays["starts"], arrays["postings"]
        self._term_starts, self._terms = arrays["term_starts"], arrays["terms"]
        self.norms: Floats = arrays["norms"]
        # Both are all zero between calls; making them anew would cost more than a search.
        self._by_name = np.zeros(len(self.norms), np.float32)
        self._by_term = np.zeros(len(self._starts), np.float32)

    def names_with(self, term: int) -> Ints:
        if term + 1 >= len(self._starts):
            return self._postings[:0]
        return self._postings[self._starts[term] : self._starts[term + 1]]

    def term_counts(self, names: Ints) -> Ints:
        """How many distinct terms each name has."""
        counts: Ints = self._term_starts[names + 1] - self._term_starts[names]
        return counts

    def weights(self, terms: Ints) -> Floats:
        """The inverse document frequency of each term."""
        last = len(self._starts) - 1
        counts = self._starts[np.minimum(terms + 1, last)] - self._starts[np.minimum(terms, last)]
        return _idf(counts, len(self.norms))

    def nearest(self, terms: Ints, k: int) -> Ints:
        """Up to k names that share terms, the most similar first."""
        squares = self.weights(terms) ** 2
        terms, squares = terms[known := terms < len(self._starts) - 1], squares[known]
        lengths = self._starts[terms + 1] - self._starts[terms]
        rarest = np.argsort(lengths, kind="stable")[np.count_nonzero(lengths == 0) :]
        if not len(rarest):
            return self._postings[:0]
        read = np.cumsum(lengths[rarest]) <= _POSTINGS_READ
        read[:_FEWEST_TERMS] |= lengths[rarest[:_FEWEST_TERMS]] <= _LONGEST_LIST
        read[0] = True
        rarest = rarest[read]
        names = np.concatenate([self.names_with(term) for term in terms[rarest].tolist()])
        np.add.at(self._by_name, names, np.repeat(squares[rarest], lengths[rarest]))
        names.sort()
        names = names[run_starts(names)]
        scores = self._by_name[names] / self.norms[names]
        self._by_name[names] = 0
        if not read.all():
            names = np.sort(names[best_first(scores, _SHORTLIST * k)])
            scores = self.shared(terms, squares, names) / self.norms[names]
        return names[best_first(scores, k)]

    def shared(self, terms: Ints, values: Floats, names: Ints) -> Floats:
        """For each name, the sum of the values of those `terms` that it has."""
        positions, begins = gather(self._term_starts, names)
        slots = np.minimum(terms, len(self._by_term) - 1)
        self._by_term[slots] = values
        found = np.append(self._by_term.take(self._terms.take(positions)), np.float32(0))
        self._by_term[slots] = 0
        sums: Floats = np.add.reduceat(found, begins) * (self.term_counts(names) > 0)
        return sums

    def membership(self, terms: Ints, names: Ints) -> Flags:
        """Whether each name (row) has each term (column)."""
        positions, _ = gather(self._term_starts, names)
        owners = np.repeat(np.arange(len(names)), self.term_counts(names))
        columns, hits = np.nonzero(terms[:, None] == self._terms.take(positions))
        has = np.zeros((len(names), len(terms)), bool)
        has[owners[hits], columns] = True
        return has


def _idf(counts: Ints, name_count: int) -> Floats:
    weights: Floats = np.log((name_count + 2) / (counts + 1)).astype(np.float32)
    return weights
