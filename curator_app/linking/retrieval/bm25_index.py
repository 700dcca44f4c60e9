"""BM25 over concepts: rank-bm25 fits the weights, and stored postings answer with its scores."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.linking.arrays import Flags, Floats, Ints, best_first, run_starts
from curator_app.linking.retrieval.exact import each_name
from curator_app.linking.text.spelling import tokens
from curator_app.ontology import Ontology
from curator_app.ontology.strings import StringLookup
from curator_app.progress import Progress, silent

K1 = 1.2
B = 0.75


def concept_documents(ontology: Ontology, progress: Progress = silent) -> Iterator[list[str]]:
    """One document per concept, holding all its names."""
    names = each_name(ontology, "Fitting BM25", progress)
    for count in np.diff(ontology.name_starts).tolist():
        yield list(map(sys.intern, tokens(" ".join(islice(names, count)))))


class Bm25Index:
    """Finds the concepts whose names share rare words with a text."""

    def __init__(self, ontology: Ontology, progress: Progress = silent) -> None:
        arrays = ontology.derived("bm25-1", lambda: _postings(ontology, progress))
        self._words = StringLookup.from_arrays(arrays, "words")
        self._starts, self._rows, self._weights = (
            arrays[name] for name in ("starts", "rows", "weights")
        )

    def top(self, text: str, k: int, allowed: Flags | None = None) -> tuple[Ints, Floats]:
        """The best k of the concepts that share a word with `text`; ties go to the earlier row."""
        rows, scores = self._sparse_scores(text)
        if allowed is not None:
            rows, scores = rows[allowed[rows]], scores[allowed[rows]]
        best = best_first(scores, k)
        return rows[best], scores[best]

    def _sparse_scores(self, text: str) -> tuple[Ints, Floats]:
        postings = [
            (self._rows[start:end], count * self._weights[start:end])
            for word, count in Counter(tokens(text)).items()
            for number in self._words.find(word)
            for start, end in [self._starts[number : number + 2]]
        ]
        if len(postings) <= 1:
            return postings[0] if postings else (self._rows[:0], self._weights[:0])
        rows, weights = map(np.concatenate, zip(*postings, strict=True))
        order = np.argsort(rows, kind="stable")  # merges the sorted runs in linear time
        rows = rows[order]
        firsts = run_starts(rows)
        return rows[firsts], np.add.reduceat(weights[order], firsts)


def _postings(ontology: Ontology, progress: Progress) -> dict[str, NDArray[Any]]:
    from rank_bm25 import BM25Okapi

    documents = concept_documents(ontology, progress)
    if not any(map(tokens, ontology.names)):
        documents = iter([[""]])  # rank-bm25 divides by the number of words
    fitted = BM25Okapi(documents, k1=K1, b=B)
    numbers = {word: number for number, word in enumerate(fitted.idf)}
    counts = fitted.doc_freqs
    words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(counts)), np.int32)
    frequency = np.fromiter(chain.from_iterable(map(dict.values, counts)), np.int32)
    rows = np.repeat(np.arange(len(counts), dtype=np.int32), list(map(len, counts)))
    counts.clear()
    damping = K1 * (1 - B + B * np.array(fitted.doc_len) / fitted.avgdl)
    idf = np.fromiter(fitted.idf.values(), np.float64)
    weights = idf[words] * (frequency * (K1 + 1) / (frequency + damping[rows]))
    order = np.argsort(words, kind="stable")
    return {
        **StringLookup.from_strings(numbers).to_arrays("words"),
        "starts": np.concatenate([[0], np.cumsum(np.bincount(words))]),
        "rows": rows[order],
        "weights": weights[order],
    }
