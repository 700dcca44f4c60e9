"""A text to look up, in the forms that evidence is gathered from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.heads import head_position
from curator_app.linking.text.pieces import Role, pieces
from curator_app.linking.text.spelling import stem

MOST_WORDS = 24
"""Words past these are ignored; no concept's name needs them."""
_MOST_LETTERS = 1000

WordBits = int
"""Some of a phrase's words: bit i stands for word i."""


@dataclass(frozen=True, eq=False, slots=True)
class Phrase:
    """A text's words and stems, and the part that each plays."""

    text: str
    canonical: str
    plain: tuple[str, ...]
    """The canonical words."""
    words: tuple[str, ...]
    """Their stems."""
    word_set: frozenset[str]
    head: int
    """The position of the word that says what kind of thing this is; -1 if there are no words."""
    pieces: tuple[tuple[WordBits, Role], ...]
    core: WordBits
    """The words that are no dose, no remark and no step on the way."""

    @property
    def head_word(self) -> str:
        return self.words[self.head] if self.words else ""

    @property
    def head_as_written(self) -> str:
        return self.plain[self.head] if self.plain else ""

    @property
    def core_text(self) -> str:
        if len(self.pieces) < 2:
            return self.canonical
        return " ".join(word for at, word in enumerate(self.plain) if self.core >> at & 1)

    def having_role(self, role: Role) -> WordBits:
        return sum(bits for bits, own in self.pieces if own == role)


@lru_cache(maxsize=1 << 15)
def phrase(text: str) -> Phrase:
    """The text in all its forms."""
    plain = tuple(canonical(text).split()[:MOST_WORDS])
    found: list[tuple[WordBits, Role]] = []
    start = 0
    for offset, role in pieces(text[:_MOST_LETTERS]):
        end = len(plain if offset == len(text) else canonical(text[:offset]).split()[: len(plain)])
        if end > start:
            found.append((run_bits(start, end), role))
            start = end
    core = sum(bits for bits, role in found if role == "name") or run_bits(0, len(plain))
    places = [at for at in range(len(plain)) if core >> at & 1]
    head = places[head_position([plain[at] for at in places])] if places else -1
    stems = tuple(map(stem, plain))
    return Phrase(text, " ".join(plain), plain, stems, frozenset(stems), head, tuple(found), core)


def run_bits(start: int, end: int) -> WordBits:
    """The words from `start` up to `end`."""
    return (1 << end) - (1 << start)
