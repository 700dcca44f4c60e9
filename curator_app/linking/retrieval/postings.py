"""An index between terms and names, scored by the cosine of IDF-weighted term sets."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from curator_app.linking.arrays import (
    AnyArray,
    Floats,
    Groups,
    Ints,
    by_owner_then_score,
    gather,
    highest,
    pair_keys,
    run_starts,
)
from curator_app.ontology.strings import Arrays

_FEWEST_READ, _NAMES_PER_POSTING_READ = 3000, 70
"""A search reads its rarest terms' lists up to this length. The others only add to scores."""
_SHORTLIST = 2


class Hits(NamedTuple):
    """Names that were found for a batch of texts, text by text, the best first."""

    texts: Ints
    names: Ints


class TermSets(NamedTuple):
    """The distinct terms of each text in a batch, text by text."""

    text_count: int
    texts: Ints
    terms: Ints
    values: AnyArray
    """As `Postings.weighed` gives them, the squares of the terms' weights."""

    def totals(self) -> Floats:
        """The sum of each text's values, kept above 0."""
        return np.maximum(
            np.bincount(self.texts, self.values, self.text_count), 1e-6, dtype=np.float32
        )

    def look_up(self, texts: Ints, terms: Ints) -> AnyArray:
        """The value of each term in the text beside it; 0 where that text lacks it."""
        distinct, own = np.unique(self.terms, return_inverse=True)
        columns = np.zeros(int(distinct.max(initial=0)) + 2, np.int32)
        columns[distinct] = np.arange(1, len(distinct) + 1)
        table = np.zeros((self.text_count, len(distinct) + 1), self.values.dtype)
        table[self.texts, own + 1] = self.values
        return table.take(texts * table.shape[1] + columns.take(terms, mode="clip"))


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
    """Terms are numbers. Those from `term_count` on are terms that no name has."""

    def __init__(self, arrays: Arrays) -> None:
        self._starts, self._postings = arrays["starts"], arrays["postings"]
        self._term_starts, self._terms = arrays["term_starts"], arrays["terms"]
        self.norms: Floats = arrays["norms"]
        self.term_count = len(self._starts) - 1

    def names_with(self, term: int) -> Ints:
        if term >= self.term_count:
            return self._postings[:0]
        return self._postings[self._starts[term] : self._starts[term + 1]]

    def term_counts(self, names: Ints) -> Ints:
        """How many distinct terms each name has."""
        counts: Ints = self._term_starts[names + 1] - self._term_starts[names]
        return counts

    def weights(self, terms: Ints) -> Floats:
        """The inverse document frequency of each term."""
        return _idf(self._list_lengths(terms), len(self.norms))

    def weighed(self, terms: Ints, counts: Ints) -> TermSets:
        """Texts, given as their terms in a row and the number that each has."""
        pairs = np.sort(pair_keys(Groups(counts).owners, terms))
        texts, terms = np.divmod(pairs[run_starts(pairs)], 1 << 32)
        return TermSets(len(counts), texts, terms, self.weights(terms) ** 2)

    def nearest(self, asked: TermSets, k: int) -> Hits:
        """For each text, the k or somewhat more names that share most with it."""
        rough = self._rough_scores(asked)
        rows = Groups(np.diff(rough.indptr))
        kept = [rough.indices[row][highest(rough.data[row], _SHORTLIST * k)] for row in rows.slices]
        texts = Groups(list(map(len, kept))).owners
        names = np.concatenate([self._postings[:0], *kept])
        order = np.argsort(pair_keys(texts, names))  # ties go to the earlier name
        scores = self.shared(asked, texts, names[order]) / self.norms[names[order]]
        return Hits(texts, names[order[by_owner_then_score(texts, scores)]])

    def shared(self, asked: TermSets, texts: Ints, names: Ints) -> AnyArray:
        """For each name, the sum of the values that its terms have in the text beside it."""
        positions, begins = gather(self._term_starts, names)
        counts = self.term_counts(names)
        found = asked.look_up(np.repeat(texts, counts), self._terms.take(positions))
        padded = np.concatenate([found, np.zeros(1, found.dtype)])
        sums: AnyArray = np.add.reduceat(padded, begins) * (counts > 0)
        return sums

    def _rough_scores(self, asked: TermSets) -> Any:
        """Texts by names, as one sparse product over each text's rarest terms."""
        from scipy.sparse import csr_array

        lengths = self._list_lengths(asked.terms)
        order = np.argsort(pair_keys(asked.texts, lengths), kind="stable")
        order = order[lengths[order] > 0]
        texts, lengths = asked.texts[order], lengths[order]
        before = np.cumsum(lengths) - lengths
        before -= before[texts.searchsorted(texts)]
        most = max(_FEWEST_READ, len(self.norms) // _NAMES_PER_POSTING_READ)
        read = order[(before == 0) | (before + lengths <= most)]
        terms, columns = np.unique(asked.terms[read], return_inverse=True)
        names = np.concatenate([self._postings[:0], *map(self.names_with, terms.tolist())])
        starts = Groups(self._list_lengths(terms)).starts.astype(np.int32)
        shape = len(terms), len(self.norms)
        lists = csr_array((1 / self.norms.take(names), names, starts), shape)
        places = asked.texts[read].astype(np.int32), columns.astype(np.int32)
        return csr_array((asked.values[read], places), (asked.text_count, len(terms))) @ lists

    def _list_lengths(self, terms: Ints) -> Ints:
        starts = self._starts
        lengths: Ints = starts.take(terms + 1, mode="clip") - starts.take(terms, mode="clip")
        return lengths


def _idf(counts: Ints, name_count: int) -> Floats:
    weights: Floats = np.log((name_count + 2) / (counts + 1)).astype(np.float32)
    return weights
