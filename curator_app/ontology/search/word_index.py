"""The words of an ontology's names in alphabetical order, each with the names that hold it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from curator_app.ontology import graph
from curator_app.ontology.graph import Integers
from curator_app.ontology.strings import Arrays, StringLookup, StringTable
from curator_app.ontology.words import WORD, words_of
from curator_app.progress import Progress

_WORD_OR_END = re.compile(rf"{WORD.pattern}|\n")
_LETTERS_KEPT = 14
_MOST_NEAR_WORDS = 2000
_NAMES_AT_ONCE = 20_000


def spelling_key(text: str, words: list[str]) -> str:
    """Equal for names that differ only in case, accents, spaces and punctuation."""
    return "".join(words) or text.strip()


def word_arrays(names: StringTable, progress: Progress) -> Arrays:
    """The arrays of a `WordIndex` over these names."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    end_of_name = numbers["\n"]
    batches = []

    def keys() -> Iterator[str]:
        remaining = iter(names)
        for done in range(0, len(names), _NAMES_AT_ONCE):
            progress("Preparing the search", done, len(names))
            batch = list(islice(remaining, _NAMES_AT_ONCE))
            words = _words_and_ends(batch)
            batches.append(np.fromiter(map(numbers.__getitem__, words), np.int32, len(words)))
            spellings = "".join(words).split("\n")
            yield from [key or name for key, name in zip(spellings, batch, strict=False)]

    arrays = StringLookup.from_strings(keys()).to_arrays("spellings")
    occurrences = np.concatenate(batches)
    ends = np.flatnonzero(occurrences == end_of_name)
    counts = (np.diff(ends, prepend=-1) - 1).astype(np.int32)
    # A name with no letter or digit has one word, the empty one.
    occurrences[ends[counts == 0]] = numbers[""]
    counts = np.maximum(counts, 1)
    place = np.empty(len(numbers), np.int32)
    words = sorted(word for word in numbers if word != "\n")
    place[[numbers[word] for word in words]] = np.arange(len(words))
    found = place[occurrences[occurrences != end_of_name]]
    holders = np.repeat(np.arange(len(names), dtype=np.int32), counts)
    arrays["holder_starts"], arrays["holders"] = graph.grouped(found, holders, len(words))
    arrays["first_words"] = found[np.cumsum(counts) - counts]
    arrays["word_counts"] = counts
    # The low byte of each word's first letters, one row a position, to sift words for typos.
    letters = np.array(words, f"<U{_LETTERS_KEPT}").view("<u4").reshape(-1, _LETTERS_KEPT)
    arrays["letters"] = letters.T.astype(np.uint8)
    return arrays | StringTable.from_strings(words).to_arrays("words")


def _words_and_ends(names: list[str]) -> list[str]:
    """`words_of` each name and then a line break, in one pass."""
    plain = (name if name.isascii() else " ".join(words_of(name)) for name in names)
    return _WORD_OR_END.findall("\n".join(plain).lower() + "\n")


class WordIndex:
    """Finds names by the start of a word, with or without typos."""

    def __init__(self, arrays: Arrays) -> None:
        self.words = StringTable.from_arrays(arrays, "words")
        self.spellings = StringLookup.from_arrays(arrays, "spellings")
        """Name numbers by `spelling_key`."""
        self.first_words = arrays["first_words"]
        self._starts = arrays["holder_starts"]
        self._holders = arrays["holders"]
        self._letters = arrays["letters"]

    def starting_with(self, typed: str) -> range:
        """The numbers of the words that start with `typed`."""
        return range(bisect_left(self.words, typed), bisect_left(self.words, f"{typed}\U0010ffff"))

    def names_holding(self, words: range | Integers) -> Integers:
        """The numbers of the names that have any of these words."""
        if isinstance(words, range):
            return self._holders[self._starts[words.start] : self._starts[words.stop]]
        return self._holders.take(graph.members(self._starts, words))

    def near(self, typed: str, edits: int) -> tuple[Integers, Integers, NDArray[np.bool_]]:
        """Words that start within `edits` slips of `typed`: each, its slips, and if it ends there.

        A slip is a letter added, missing, wrong, or swapped with its neighbour.
        """
        # Each slip costs at most one typed letter its place, give or take `edits` places.
        compared = typed[: _LETTERS_KEPT - edits]
        in_place = np.zeros(len(self.words), np.uint8)
        for position, letter in enumerate(compared):
            nearby = self._letters[max(position - edits, 0) : position + edits + 1]
            in_place += (nearby == ord(letter) % 256).any(axis=0)
        words = np.flatnonzero(in_place >= len(compared) - edits)
        if len(words) > _MOST_NEAR_WORDS:
            uses = self._starts[words + 1] - self._starts[words]
            words = words[np.argsort(-uses, kind="stable")[:_MOST_NEAR_WORDS]]
        texts = self.words.take(words)

        def slips_to(length: int | None) -> Integers:
            starts = [text[:length] for text in texts]
            return cdist([typed], starts, scorer=OSA.distance, score_cutoff=edits).ravel()

        lengths = range(len(typed) - edits, len(typed) + edits + 1)
        slips = np.min([slips_to(length) for length in lengths], axis=0)
        close = slips <= edits
        return words[close], slips[close], (slips_to(None) == slips)[close]
