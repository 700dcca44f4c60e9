"""The abbreviations that a document defines, found after Schwartz and Hearst (2003)."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence

from curator_app.corpus.model import Document, Mention
from curator_app.linking.text.spelling import tokens

LONGEST_SHORT_FORM = 12
_LOOK_BACK = 200
_BRACKET = re.compile(r"[(\[]\s*([^()\[\];,]{2,80}?)\s*(?=[)\];]|,\s)")
_CLAUSE_END = re.compile(r"[.;:!?]\s|[\n()\[\]]")
_GLOSSARY_ENTRY = re.compile(
    r"(?:^|[;:.] )(\w[\w/+-]{1,11})(?:[,:] | ?= ?| [-–—] |\t)"
    r"([^\W_][^;.:=\n()]{3,80}?)(?=[;.(]| \(|, |$)",
    re.MULTILINE,
)
"""As in "Abbreviations: CI, confidence interval; OR, odds ratio"."""
_PIECE_START = re.compile(r"(?<![^\W_])\S")
_WORD = re.compile(r"\w+")


def looks_abbreviated(text: str) -> bool:
    """True of DNA, IL-2, cAMP and mRNAs; false of Wilson and of cheese."""
    return (
        2 <= len(text) <= LONGEST_SHORT_FORM
        and text.count(" ") <= 1
        and any(letter.isupper() for letter in text[1:])
        and not any(
            word.isalpha() and word[1:].islower() and len(word) > 4 for word in text.split()
        )
    )


def defined_abbreviations(document: Document) -> dict[str, str]:
    """Short form to long form. The first definition holds."""
    by_end = sorted(document.mentions, key=lambda mention: (mention.end, mention.start))
    ends = [mention.end for mention in by_end]
    found: dict[str, str] = {}
    for bracket in _BRACKET.finditer(document.text):
        inside = bracket[1]
        lead = document.text[max(0, bracket.start() - _LOOK_BACK) : bracket.start()]
        end = bracket.start() - (len(lead) - len(lead.rstrip()))
        before = _CLAUSE_END.split(lead.rstrip())[-1]
        after = bisect_right(ends, end)
        adjacent = by_end[bisect_right(ends, end - 1) : after]
        marked = any(mention.text == inside for mention in by_end[after : after + 3])
        for short, long in _definitions(inside, before, adjacent, marked):
            found.setdefault(short, long)
            if short.endswith("s") and looks_abbreviated(short[:-1]):
                found.setdefault(short[:-1], long)
    for short, long in _GLOSSARY_ENTRY.findall(document.text):
        if looks_abbreviated(short) and _long_form(short, long) == long and short not in long:
            found.setdefault(short, long)
    return found


def expand(text: str, abbreviations: Mapping[str, str]) -> str:
    """Spell out the short forms in `text`, and those in their long forms."""
    used: set[str] = set()
    for _ in range(2):
        for short in _short_forms_in(text, abbreviations):
            if short in used:
                continue
            used.add(short)
            form, long = re.escape(short), abbreviations[short]
            text = re.sub(rf"\s*[(\[]\s*{form}\s*(?:[)\]]|$)", "", text) or text
            text = long.join(re.split(rf"(?<![^\W_]){form}s?(?![^\W_])", text))
    return text


def texts_by_initials(texts: Iterable[str]) -> dict[str, str]:
    """Initials to the one text that has them, for abbreviations that are never defined."""
    longs: dict[str, dict[str, str]] = {}
    for text in texts:
        if len(words := tokens(text)) > 1 and not looks_abbreviated(text):
            longs.setdefault("".join(word[0] for word in words), {})[" ".join(words)] = text
    return {
        initials: long_forms.popitem()[1]
        for initials, long_forms in longs.items()
        if len(long_forms) == 1
    }


def _short_forms_in(text: str, abbreviations: Mapping[str, str]) -> list[str]:
    """The longest first. The text's pieces are looked up, as a paper may define thousands."""
    pieces = (
        text[start.start() : start.start() + length]
        for length in range(LONGEST_SHORT_FORM, 1, -1)
        for start in _PIECE_START.finditer(text, 0, len(text) - length + 1)
    )
    return [piece for piece in pieces if piece in abbreviations] if abbreviations else []


def _definitions(
    inside: str, before: str, adjacent: Sequence[Mention], marked: bool
) -> Iterator[tuple[str, str]]:
    if looks_abbreviated(inside) or (marked and len(inside) <= 4):
        longs = [mention.text for mention in adjacent if len(mention.text) > len(inside)]
        spelt = [long for long in longs if _long_form(inside, long) == long]
        # A marked mention before the bracket counts even in another order: myotonic dystrophy (DM).
        loose = [long for long in longs if marked or _shares_initials(inside, long)]
        long = next(filter(None, (*spelt, _long_form(inside, before), *loose)), None)
        if long and inside not in _WORD.findall(long):
            yield inside, long
    elif (
        before
        and looks_abbreviated(short := before.split()[-1])
        and _long_form(short, inside) == inside
    ):
        yield short, inside


def _shares_initials(short: str, long: str) -> bool:
    return sorted("".join(tokens(short))) == sorted(word[0] for word in tokens(long))


def _long_form(short: str, before: str) -> str | None:
    """The end of `before` with the short form's letters in order, the first at a word start."""
    letters = "".join(tokens(short))
    words = list(_WORD.finditer(before))[-min(len(letters) + 5, 2 * len(letters)) :]
    if not letters or not words:
        return None
    by_initials = words[-len(letters) :]
    if "".join(word[0][0] for word in by_initials).lower() == letters:
        return before[by_initials[0].start() :]
    for word in reversed(words):
        long = before[word.start() :]
        rest = iter(long[1:].lower())
        if long[0].lower() == letters[0] and all(letter in rest for letter in letters[1:]):
            return long if len(long) > len(short) else None
    return None
