"""Splitting a coordination such as "breast and ovarian cancer" into the mentions it stands for."""

from __future__ import annotations

import re

MOST_PARTS = 6
_CONJUNCTION = re.compile(
    r",?\s+(?:and\s*/\s*or|and|or|as well as)\s+|(?<=[a-z]{3})\s*/\s*(?=[a-z]{3})", re.IGNORECASE
)
_SEPARATOR = re.compile(rf"{_CONJUNCTION.pattern}|,\s+", re.IGNORECASE)
_PREPOSITION = re.compile(r"(.*\b(?:of|in|from|with)(?: the)? )\S", re.IGNORECASE)
_LABEL = re.compile(r"[IVX]+[a-z]?|[A-Z]?\d+[A-Za-z]?|[A-Z]")


def split_composite(text: str) -> tuple[str, ...]:
    """The likeliest parts, or the text alone where it coordinates nothing."""
    return next(iter(readings(text)), (text,))


def readings(text: str) -> list[tuple[str, ...]]:
    """The ways to share words among the conjuncts, likeliest first."""
    if not _CONJUNCTION.search(text):
        return []
    conjuncts = [words for part in _SEPARATOR.split(text) if (words := part.strip("- ").split())]
    if not 2 <= len(conjuncts) <= MOST_PARTS:
        return []
    first, last = conjuncts[0], conjuncts[-1]
    shares: list[tuple[int, int]] = []  # words lent by the first conjunct, and by the last
    if preposition := _PREPOSITION.match(" ".join(first)):  # cancer of the breast and ovary
        shares.append((len(preposition[1].split()), 0))
    elif len(first) > 1 and _LABEL.fullmatch(first[-1]) and _LABEL.fullmatch(last[0]):
        shares.append((len(first) - 1, len(last) - 1))  # type I and II diabetes
    if len(last) > 1 and first[-1].lower() != last[-1].lower():
        shares += [(0, len(last) - 1), (0, 1), (len(first) - 1, len(last) - 1)]
    if len(last) == 1:
        shares.append((len(first) - 1, 0))  # cleft lip and palate
    shares.append((0, 0))
    return list(dict.fromkeys(_shared(conjuncts, lead, tail) for lead, tail in shares))


def _shared(conjuncts: list[list[str]], lead: int, tail: int) -> tuple[str, ...]:
    opening = conjuncts[0][:lead]
    closing = conjuncts[-1][-tail:] if tail else []
    return tuple(
        " ".join([*(opening if at else []), *words, *(closing if at < len(conjuncts) - 1 else [])])
        for at, words in enumerate(conjuncts)
    )
