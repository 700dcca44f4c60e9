"""Text as sentences of words, and mentions as one tag for each word."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from curator_app.corpus.model import Span

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
TAGS = "OBIES"
LONGEST_SENTENCE = 100

WordRange = tuple[int, int]
"""The first word's number, and the number after the last word's."""

_WORD = re.compile(r"[^\W_]+|\S")
_SHORT_FORMS = frozenset(
    ["al", "approx", "ca", "cf", "cv", "Dr", "Fig", "Figs", "no", "No", "pv", "sp", "spp", "St"]
) | {"str", "subsp", "var", "vs"}
FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also an and any are as at be been but by can could did do each for
        from had has have here how however if in into is it its many may more most much no none
        nor not of on one only or other our out per same so some such than that the their then
        there these they this those thus to two under use used very via was we were when where
        which while who will with would""",
    )
)


@dataclass(frozen=True)
class Words:
    """A text's words, with each punctuation mark as a word of its own."""

    text: str
    strings: list[str]
    starts: list[int]
    ends: list[int]
    sentences: list[WordRange]

    def __len__(self) -> int:
        return len(self.strings)

    def touching(self, span: Span) -> WordRange:
        """The words that share a character with `span`."""
        return bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1])

    def span(self, words: WordRange) -> Span:
        """Where a range of words lies in the text."""
        return self.starts[words[0]], self.ends[words[1] - 1]

    def under(self, words: WordRange) -> str:
        """The text of a range of words."""
        return self.text[slice(*self.span(words))]

    def is_glued(self, at: int) -> bool:
        """Whether no space parts a word from the one before it."""
        return at > 0 and self.ends[at - 1] == self.starts[at]


def split_words(text: str, stretches: Iterable[Span] | None = None) -> Words:
    """The words of `text`, or of some stretches of it. No sentence runs over a stretch's end."""
    words = Words(text, [], [], [], [])
    for start, end in [(0, len(text))] if stretches is None else stretches:
        first = len(words)
        for match in _WORD.finditer(text, start, end):
            at = len(words)
            words.strings.append(match[0])
            words.starts.append(match.start())
            words.ends.append(match.end())
            if at > first and (at - first == LONGEST_SENTENCE or _opens_sentence(words, at)):
                words.sentences.append((first, at))
                first = at
        if len(words) > first:
            words.sentences.append((first, len(words)))
    return words


def _opens_sentence(words: Words, at: int) -> bool:
    gap = words.text[words.ends[at - 1] : words.starts[at]]
    if "\t" in gap and "\n" not in gap:  # a table's next cell
        return True
    if not gap or words.strings[at].islower():
        return gap.count("\n") > 1
    if "\n" in gap:
        return True
    if words.strings[at - 1] not in ".?!" or not words.strings[at][0].isalnum():
        return False
    return words.strings[at - 2] not in _SHORT_FORMS


def tags_of(ranges: Sequence[WordRange], length: int) -> list[int]:
    """A tag for each of `length` words. Of ranges that overlap, the longest is kept."""
    tags = [OUTSIDE] * length
    for first, last in sorted(ranges, key=lambda each: each[0] - each[1]):
        if last > first and not any(tags[first:last]):
            inner = [INSIDE] * (last - first - 2)
            tags[first:last] = [SINGLE] if last - first == 1 else [BEGIN, *inner, END]
    return tags
