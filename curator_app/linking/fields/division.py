"""Giving each field of a column the words of a cell that are its own. No word serves two."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from curator_app.linking.fields.field import Claim, Field, Strength
from curator_app.linking.fields.wordings import FODDER_WORDS, IDLE_WORDS

LONGEST_NAME = 7
LONGEST_GUESS = 2
"""In words. More that are left over say too much to be the name of what a curator chose."""

_WORD = re.compile(r"[^\W_]+(?:['’]s\b|\++)?")
_BREAK = re.compile(r"[,;:()\[\]/|\n]|\s-|-\s")


class Part(NamedTuple):
    """What one field takes from a cell."""

    words: str = ""
    """As the cell spells them. Empty where it says nothing of the field."""
    name: str = ""
    """What is ranked for them, if that is not the words themselves."""


class Division(NamedTuple):
    parts: Mapping[str, Part]
    """By type."""
    leftover: str

    def ranked_for(self, type: str) -> str:
        """A field with no words gets those left over, unless they only describe the rest."""
        words, name = self.parts[type]
        is_idle = any(part.words for part in self.parts.values()) and not says_more(self.leftover)
        return name or words or ("" if is_idle else self.leftover)


class _Stretch(NamedTuple):
    type: str
    words: range
    claim: Claim


def divide(
    text: str, fields: Mapping[str, Field], answers: Mapping[str, Sequence[str]] | None = None
) -> Division:
    """`answers` has the concepts that a curator gave this very text, or none, for some types."""
    cell, answers = _Cell(text), answers or {}
    known = [
        _Stretch(type, words, claim)
        for words in cell.stretches()
        for type, field in fields.items()
        if (claim := field.claim(cell.spelt(words))) and (type not in answers or answers[type])
        if not (field.is_taxonomy and cell.is_eater(words) and not answers.get(type))
    ]
    # The sort is stable, so of two fields with an equal right, the first takes the words.
    known.sort(key=lambda s: (not _answers(s, answers), -_weight(s), -s.claim.strength))
    owned = _without_overlaps(known, set())
    served = {stretch.type for stretch in owned}
    sought = {s.words for s in known if s.type not in served and s.claim.strength >= Strength.NAME}
    chosen = {type: best for type in fields if (best := _best(owned, type, answers, sought))}
    # "bovine" and "calf" say one thing, but beside "human" a calf is free for another field.
    owned = [s for s in owned if _akin(s.claim, chosen[s.type].claim)]
    taken = {number for stretch in owned for number in stretch.words}
    for type in fields:
        second_chances = (
            s
            for s in known
            if s.type == type and type not in chosen and s.claim.strength > Strength.BORROWED
        )
        if best := _best(_without_overlaps(list(second_chances), set(taken)), type, answers):
            chosen[type] = best
            taken.update(best.words)
    parts = dict.fromkeys(fields, Part())
    for type, stretch in chosen.items():
        _, words, claim = stretch
        wider = (
            words if claim.strength == Strength.TAUGHT else cell.widened(words, fields[type], taken)
        )
        if answers.get(type) and not _answers(stretch, answers):
            # "tuna fish" as Thunnus says nothing of "fish" alone.
            wider = cell.with_free_neighbours(wider, taken | set(wider))
        parts[type] = Part(cell.spelt(wider), claim.name if wider == words else "")
        taken.update(wider)
    unexplained = [type for type in fields if answers.get(type) and type not in chosen]
    runs = cell.runs(taken)
    if len(unexplained) == len(runs) == 1 and len(runs[0]) <= LONGEST_GUESS:
        parts[unexplained[0]] = Part(cell.spelt(runs[0]))
        taken.update(runs[0])
    left = (word[0] for number, word in enumerate(cell.words) if number not in taken)
    return Division(parts, " ".join(left))


def says_more(leftover: str) -> bool:
    """Whether the words that no field took may change what the others mean."""
    return not IDLE_WORDS.issuperset(leftover.casefold().split())


class _Cell:
    def __init__(self, text: str) -> None:
        self._text = text
        self.words = list(_WORD.finditer(text))

    def spelt(self, words: range) -> str:
        return self._text[self.words[words[0]].start() : self.words[words[-1]].end()]

    def stretches(self) -> Iterator[range]:
        """Those that could be one name: no comma or bracket divides them."""
        for first in range(len(self.words)):
            for end in range(first + 1, min(first + LONGEST_NAME, len(self.words)) + 1):
                if _BREAK.search(self.spelt(range(first, end))):
                    break
                yield range(first, end)

    def widened(self, words: range, field: Field, taken: set[int]) -> range:
        """With the free words beside them that one of the field's names has too."""
        for wider, new in (
            (range(words.start - 1, words.stop), words.start - 1),
            (range(words.start, words.stop + 1), words.stop),
        ):
            is_free = 0 <= new < len(self.words) and new not in taken and not self._is_idle(new)
            if is_free and not _BREAK.search(spelt := self.spelt(wider)) and field.has_all(spelt):
                return self.widened(wider, field, taken)
        return words

    def with_free_neighbours(self, words: range, taken: set[int]) -> range:
        """With the runs on either side that no field has taken."""
        runs = self.runs(taken)
        start = next((run.start for run in runs if run.stop == words.start), words.start)
        stop = next((run.stop for run in runs if run.start == words.stop), words.stop)
        return range(start, stop)

    def is_eater(self, words: range) -> bool:
        """As in "chicken feed", and in "treats for dogs"."""
        before, after = (
            self.words[number][0].casefold() if 0 <= number < len(self.words) else ""
            for number in (words.start - 1, words.stop)
        )
        joined = after and not _BREAK.search(self.spelt(range(words.start, words.stop + 1)))
        return before == "for" or bool(joined and after in FODDER_WORDS)

    def runs(self, taken: set[int]) -> list[range]:
        """The stretches of words that are neither taken nor idle."""
        free = groupby(range(len(self.words)), lambda n: n not in taken and not self._is_idle(n))
        runs = (list(numbers) for is_free, numbers in free if is_free)
        return [range(numbers[0], numbers[-1] + 1) for numbers in runs]

    def _is_idle(self, number: int) -> bool:
        return self.words[number][0].casefold() in IDLE_WORDS


def _weight(stretch: _Stretch) -> int:
    """A longer name comes first, unless it is a loose one that would take two fields' words."""
    return len(stretch.words) if stretch.claim.strength > Strength.BORROWED else 1


def _answers(stretch: _Stretch, answers: Mapping[str, Sequence[str]]) -> bool:
    return not set(stretch.claim.lineage[-1:]).isdisjoint(answers.get(stretch.type, ()))


def _without_overlaps(stretches: Sequence[_Stretch], taken: set[int]) -> list[_Stretch]:
    kept = []
    for stretch in stretches:
        if taken.isdisjoint(stretch.words):
            kept.append(stretch)
            taken.update(stretch.words)
    return kept


def _best(
    stretches: Sequence[_Stretch],
    type: str,
    answers: Mapping[str, Sequence[str]],
    sought: Collection[range] = (),
) -> _Stretch | None:
    """The most specific of a field's: the pigeon of "avian, pigeon", and else the last noun.

    Words that are `sought` by a field with no others are left to that one, if there is a choice.
    """
    own = [stretch for stretch in stretches if stretch.type == type]

    def merit(stretch: _Stretch) -> tuple[object, ...]:
        lineage, strength = stretch.claim.lineage, stretch.claim.strength
        is_above = any(lineage[-1] in other.claim.lineage[:-1] for other in own)
        sure = min(strength, Strength.NAME)
        words = stretch.words
        return (
            _answers(stretch, answers),
            not is_above,
            sure,
            len(words),
            words not in sought,
            words[0],
        )

    return max(own, key=merit, default=None)


def _akin(one: Claim, other: Claim) -> bool:
    return one.lineage[-1] in other.lineage or other.lineage[-1] in one.lineage
