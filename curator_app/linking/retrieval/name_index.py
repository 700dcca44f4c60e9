"""An ontology's names by their character trigrams and by their words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from curator_app.linking.arrays import Ints
from curator_app.linking.retrieval.exact import each_name
from curator_app.linking.retrieval.postings import Postings, build_postings
from curator_app.linking.text.spelling import loose_words, normalized
from curator_app.ontology import Ontology
from curator_app.ontology.strings import StringLookup
from curator_app.progress import Progress, silent

TRIGRAMS = 64**3
_NAMES_PER_CHUNK = 100_000
_BETWEEN_TEXTS = 63
_UNKNOWN_WORD = 1 << 30
_SYMBOLS = np.full(128, _BETWEEN_TEXTS, np.int32)
_SYMBOLS[[ord(letter) for letter in " abcdefghijklmnopqrstuvwxyz0123456789"]] = range(37)


class NameIndex:
    """The trigram index and the word index of one ontology."""

    def __init__(self, ontology: Ontology, progress: Progress = silent) -> None:
        self.trigrams = Postings(
            ontology.derived("trigrams-1", lambda: _index_trigrams(ontology, progress))
        )
        arrays = ontology.derived("words-1", lambda: _index_words(ontology, progress))
        self.words = Postings(arrays)
        self.word_counts: Ints = arrays["word_counts"]
        """How many distinct words each name has."""
        self.last_words: Ints = arrays["last_words"]
        self._vocabulary = StringLookup.from_arrays(arrays, "vocabulary")

    def word_terms(self, words: Sequence[str]) -> Ints:
        """The term of each of `loose_words`' words."""
        found = map(self._vocabulary.find, words)
        return np.array([each[0] if len(each) else _UNKNOWN_WORD for each in found], np.int64)


def trigram_terms(text: str) -> Ints:
    """A text's distinct trigrams, as numbers."""
    return np.unique(_trigrams([text])[0])


def _trigrams(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Each trigram of each text as a number, and the position of its text."""
    joined = "".join(f" {normalized(text)} \n" for text in texts)
    points = np.frombuffer(joined.encode("utf-32-le"), np.int32)
    # Letters of other scripts share the 26 spare symbols.
    symbols = np.where(points < 128, _SYMBOLS[points & 127], 37 + points % 26)
    between = symbols == _BETWEEN_TEXTS
    inside = ~(between[:-2] | between[1:-1] | between[2:])
    terms = symbols[:-2] << 12 | symbols[1:-1] << 6 | symbols[2:]
    return terms[inside], np.cumsum(between)[:-2][inside]


def _chunks(ontology: Ontology, task: str, progress: Progress) -> Iterator[tuple[int, list[str]]]:
    names = each_name(ontology, task, progress)
    for first in range(0, len(ontology.names), _NAMES_PER_CHUNK):
        yield first, list(islice(names, _NAMES_PER_CHUNK))


def _index_trigrams(ontology: Ontology, progress: Progress) -> dict[str, NDArray[Any]]:
    pairs = (
        (terms, first + positions)
        for first, names in _chunks(ontology, "Indexing spellings", progress)
        for terms, positions in [_trigrams(names)]
    )
    return build_postings(pairs, len(ontology.names))


def _index_words(ontology: Ontology, progress: Progress) -> dict[str, NDArray[Any]]:
    vocabulary: dict[str, int] = {}
    last_words = np.zeros(len(ontology.names), np.int32)

    def pairs() -> Iterator[tuple[Ints, Ints]]:
        for first, names in _chunks(ontology, "Indexing words", progress):
            terms = [
                [vocabulary.setdefault(word, len(vocabulary)) for word in loose_words(name)]
                for name in names
            ]
            numbers = np.arange(first, first + len(names))
            last_words[numbers] = [each[-1] if each else -1 for each in terms]
            flat = np.fromiter(chain.from_iterable(terms), np.int32)
            yield flat, np.repeat(numbers, list(map(len, terms)))

    arrays = build_postings(pairs(), len(ontology.names))
    counts = np.bincount(arrays["postings"], minlength=len(ontology.names))
    return {
        **arrays,
        **StringLookup.from_strings(vocabulary).to_arrays("vocabulary"),
        "word_counts": np.minimum(counts, 255).astype(np.uint8),
        "last_words": last_words,
    }
