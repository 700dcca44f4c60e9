"""What is known of single words, for all the words of a batch."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.models.encoder import unit
from curator_app.linking.models.static_encoder import StaticEncoder
from curator_app.linking.text.details import DIRECTIONS, direction, is_letter, may_deny, opposites
from curator_app.linking.text.spelling import singular

_SHARE_OF_DIRECTION = 0.75
"""Of a word of direction's meaning, so that "gain" meets "increased" and never "decreased"."""


class WordTable:
    """Arrays with an entry for each of some distinct canonical words."""

    def __init__(self, words: Sequence[str], encoder: StaticEncoder) -> None:
        self._words = words
        traits = np.array(list(map(_traits, words)), np.int64).T
        self.singulars, self.directions = traits[:2]
        """The first is a number that only a word's singular and its plural share."""
        only_direction, self.is_number, self.is_letter, self.may_deny = traits[2:].astype(bool)
        self.is_common = np.array([singular(word) in encoder.vocabulary for word in words])
        """The encoder knows it, so it is no misspelling."""
        vectors = encoder.word_vectors(words)
        self.weights = np.maximum(np.linalg.norm(vectors, axis=1), 1e-6)
        """The length of a word's vector, which the encoder has learned to make its weight."""
        share = (_SHARE_OF_DIRECTION * only_direction).astype(np.float32)
        self.vectors = np.empty((len(words), vectors.shape[1] + 1), np.float32)
        self.vectors[:, 1:] = unit(vectors) * np.sqrt(1 - share)[:, None]
        self.vectors[:, 0] = np.sqrt(share) * self.directions

    def opposed(self, words: Ints) -> tuple[Ints, Ints]:
        """Positions in `words`, each with a word of this table that is its opposite."""
        numbers: dict[str, list[int]] = {}
        for number, word in enumerate(self._words):
            numbers.setdefault(singular(word), []).append(number)
        opposed = {
            word: [
                number
                for opposite in numbers.keys() & opposites(singular(self._words[word]))
                for number in numbers[opposite]
            ]
            for word in set(words.tolist())
        }
        pairs = [(at, other) for at, word in enumerate(words.tolist()) for other in opposed[word]]
        positions, others = np.array(pairs, np.intp).reshape(-1, 2).T
        return positions, others


@lru_cache(maxsize=1 << 16)
def _traits(word: str) -> tuple[int, ...]:
    number = zlib.crc32(singular(word).encode("utf-8", "replace"))
    kinds = word in DIRECTIONS, word.isdigit(), is_letter(word), may_deny(word)
    return number, direction(word), *kinds
