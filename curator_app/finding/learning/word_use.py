"""How science uses each everyday word, as `training/tagger/word_counting.py` has counted it."""

from __future__ import annotations

from functools import cache

import numpy as np

from curator_app.locations import shipped_models

WORDS_FILE = "words.npz"
HABITS = (
    "widespread", "topical", "in the plural", "before a word", "before of", "after this",
    "after an article", "after a place's cue", "after a verb's cue",
)  # fmt: skip
"""Each from 0 to 1. "Paper" is widespread and comes after "this", where "cheese" is topical."""


class WordUse:
    """It is asked by a word's `word_key`."""

    def __init__(self) -> None:
        with np.load(shipped_models() / "tagger" / WORDS_FILE, allow_pickle=False) as arrays:
            words, nouns = (arrays[name].astype(str).tolist() for name in ("words", "nouns"))
            self._habits = arrays["habits"] / 255
        self._numbers = {word: number for number, word in enumerate(words)}
        self.nouns = {word: noun for word, noun in zip(words, nouns, strict=True) if noun}
        """The noun that an adjective belongs to: "intestine" for "intestinal"."""

    def habits(self, word: str) -> dict[str, float]:
        """Empty for a rare word."""
        number = self._numbers.get(word)
        values = () if number is None else self._habits[number].tolist()
        return dict(zip(HABITS, values, strict=False))


@cache
def word_use() -> WordUse:
    """The shipped counts."""
    return WordUse()
