"""The distinct texts of a batch, as the arrays that every stage reads."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Groups, Ints, pair_keys
from curator_app.linking.methods.combined.name_vectors import NameVectors
from curator_app.linking.methods.combined.phrase import MOST_WORDS, Phrase, phrase
from curator_app.linking.retrieval.name_index import NameIndex
from curator_app.linking.retrieval.postings import TermSets


class TextBatch:
    """Each text is looked up in three forms: whole, by its core, and by its head."""

    def __init__(self, texts: Sequence[str], index: NameIndex, vectors: NameVectors) -> None:
        self.phrases = phrases = list(map(phrase, texts))
        numbers: dict[str, int] = {}
        self.forms: Ints = np.array(
            [
                [numbers.setdefault(form, len(numbers)) for form in _forms(asked)]
                for asked in phrases
            ]
        )
        """For each text, the positions of its three forms in `form_texts`."""
        self.form_texts = list(numbers)
        self.form_vectors = vectors.embed(self.form_texts)
        self.trigrams = index.trigram_sets([asked.canonical for asked in phrases])
        self.words = Groups([len(asked.words) for asked in phrases])
        self.width = max(int(self.words.sizes.max()), 1)
        self._places = np.arange(self.words.starts[-1]) - self.words.repeat(self.words.firsts)
        self.terms = index.word_terms(chain.from_iterable(asked.words for asked in phrases))
        """The term of each word of each text."""
        self.term_sets = index.words.weighed(self.terms, self.words.sizes)
        self.term_bits = self.bits_by_term(np.arange(len(self.terms)), self.terms)
        self.rarities = self.by_place(index.words.weights(self.terms) ** 2)
        self.all_words: Ints = ((1 << self.words.sizes) - 1).astype(np.int32)
        self.core = self.each(lambda asked: asked.core)
        self.heads = self.each(lambda asked: max(asked.head, 0))
        self.unknown = self.bits_of(self.terms >= index.words.term_count)
        """The words that no name has."""

    def each(self, value: Callable[[Phrase], int]) -> Ints:
        """A number for each text."""
        return np.array(list(map(value, self.phrases)), np.int32)

    def by_place(self, values: Floats) -> Floats:
        """The words' values as a row for each text, padded with 0."""
        table = np.zeros((len(self.words), self.width), np.float32)
        table[self.words.owners, self._places] = values
        return table

    def bits_of(self, flags: Flags) -> Ints:
        """For each text, those of its words that are flagged."""
        sums = np.bincount(self.words.owners, flags << self._places, len(self.words))
        return sums.astype(np.int32)

    def bits_by_term(self, words: Ints, terms: Ints) -> TermSets:
        """For each text and term, the text's words that are paired with that term."""
        keys, pairs = np.unique(pair_keys(self.words.owners[words], terms), return_inverse=True)
        bits = np.zeros(len(keys), np.int32)
        np.bitwise_or.at(bits, pairs, (1 << self._places[words]).astype(np.int32))
        return TermSets(len(self.words), keys >> 32, keys & 0xFFFFFFFF, bits)

    def unpacked(self, bits: Ints) -> Flags:
        """Sets of words as rows like those of `by_place`."""
        octets = bits.astype("<i4").view(np.uint8).reshape(-1, 4)[:, : MOST_WORDS // 8]
        return np.unpackbits(octets, axis=1, count=self.width, bitorder="little").view(bool)


def _forms(asked: Phrase) -> tuple[str, str, str]:
    return asked.canonical, asked.core_text, asked.head_as_written
