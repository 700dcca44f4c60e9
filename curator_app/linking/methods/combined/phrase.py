"""A text to look up, in the forms that evidence is gathered from."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from curator_app.linking.arrays import Ints
from curator_app.linking.retrieval.name_index import trigram_terms
from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.spelling import stem

MOST_WORDS = 24
"""Words past these are ignored; no concept's name needs them."""

_AFTER_THE_HEAD = {
    "of", "in", "from", "with", "without", "on", "at", "for", "by", "to", "under", "over", "after",
    "during", "due", "than", "the", "who", "that", "which", "containing", "using", "undergoing",
    "receiving",
}  # fmt: skip
_PARTICIPLE = re.compile(r"\w{2,}[^e]ed|\w{4,}ing")


@dataclass(frozen=True, eq=False)
class Phrase:
    """A text's words, stems, head word and trigrams."""

    text: str
    plain: tuple[str, ...]
    """The canonical words."""
    words: tuple[str, ...]
    """Their stems."""
    head: int
    """The position of the word that says what kind of thing this is; -1 if there are no words."""

    @cached_property
    def canonical(self) -> str:
        return " ".join(self.plain)

    @cached_property
    def unspaced(self) -> str:
        return "".join(self.plain)

    @cached_property
    def trigrams(self) -> Ints:
        return trigram_terms(self.canonical)

    @cached_property
    def word_set(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def head_word(self) -> str:
        return self.words[self.head] if self.words else ""

    @property
    def head_as_written(self) -> str:
        return self.plain[self.head] if self.plain else ""


@lru_cache(maxsize=1 << 15)
def phrase(text: str) -> Phrase:
    """The text in all its forms."""
    plain = tuple(canonical(text).split()[:MOST_WORDS])
    return Phrase(text, plain, tuple(map(stem, plain)), head_position(plain))


@lru_cache(maxsize=1 << 16)
def head_position(plain: tuple[str, ...]) -> int:
    """Where the word stands that says what kind of thing a phrase is."""
    end = next((at for at, word in enumerate(plain) if at and word in _AFTER_THE_HEAD), len(plain))
    if 1 < end < len(plain):
        # "persons infected with", "infants younger than"
        end -= plain[end] == "than" or bool(_PARTICIPLE.fullmatch(plain[end - 1]))
    nouns = (at for at in reversed(range(end)) if len(plain[at]) > 2 and plain[at].isalpha())
    return next(nouns, end - 1)
