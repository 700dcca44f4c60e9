"""Where a text occurs again, whatever its letter case, number or spacing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from curator_app.corpus.model import Span
from curator_app.finding.words import WordRange, split_words
from curator_app.linking.text.spelling import singular_key

PhraseKey = tuple[str, ...]
"""One `word_key` for each word."""

_LIKE_MARKS = str.maketrans("‐‑–’", "---'")


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """Short forms keep their case, since "AS" is not "as"."""
    if len(word) <= 2 or (len(word) <= 6 and word[1:] != word[1:].lower()):
        plural = len(word) > 2 and word[-2].isupper()
        return word.removesuffix("s") if plural else word.translate(_LIKE_MARKS)
    return singular_key(word)


def phrase_key(text: str) -> PhraseKey:
    """Equal for texts that count as the same."""
    return tuple(map(word_key, split_words(text).strings))


def places_of(phrase: str, text: str) -> Iterator[Span]:
    """Where `phrase` stands in a text. For one phrase, this is quicker than splitting the text."""
    pattern, key = _pattern(phrase), phrase_key(phrase)
    return (match.span() for match in pattern.finditer(text) if phrase_key(match[0]) == key)


@lru_cache(maxsize=1 << 10)
def _pattern(phrase: str) -> re.Pattern[str]:
    """Matches a little more than the phrase: any ending, and any mark for a mark."""
    parts = [
        rf"(?<![^\W_]){re.escape(word[: max(2, len(word) - 3)])}[^\W_]*"
        if word.isalnum()
        else r"\S"
        for word in split_words(phrase).strings
    ]
    return re.compile(r"\s*".join(parts), re.IGNORECASE)


class PhraseSet:
    """Phrases to look for."""

    def __init__(self, phrases: Iterable[PhraseKey]) -> None:
        self._phrases = set(filter(None, phrases))
        self._lengths: dict[str, set[int]] = {}
        for phrase in self._phrases:
            self._lengths.setdefault(phrase[0], set()).add(len(phrase))

    def spans_in(self, text: str) -> list[Span]:
        """The `occurrences` in a text that has not been split into words."""
        words = split_words(text if self._phrases else "")
        places = self.occurrences(list(map(word_key, words.strings)), words.sentences)
        return [words.span(place) for place, _ in places]

    def occurrences(
        self, keys: Sequence[str], sentences: Iterable[WordRange]
    ) -> Iterator[tuple[WordRange, PhraseKey]]:
        """Each place where one stands among a text's word keys, also within another."""
        for first, last in sentences:
            for at in range(first, last):
                for length in self._lengths.get(keys[at], ()):
                    phrase = tuple(keys[at : at + length])
                    if at + length <= last and phrase in self._phrases:
                        yield (at, at + length), phrase
