"""Mentions carried from one copy of a paper's text to another, by the words around them."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left
from dataclasses import replace
from functools import cache

from curator_app.corpus.model import Document, Mention, Span, text_under

# Letters of context before and after a mention, tried in turn.
_CONTEXTS = ((40, 40), (40, 0), (0, 40), (12, 12), (20, 0), (0, 20))
_SAME_OPENING, _LONGEST_TITLE = 20, 400


def moved_mentions(annotated: Document, text: str) -> tuple[list[Mention], int]:
    """The mentions of `annotated` at their places in `text`, and how many have no sure place.

    The copies may differ in spacing, punctuation, accents, Greek letters and whole passages.
    """
    theirs, ours = _Letters(annotated.text), _Letters(text)
    moved: dict[tuple[tuple[Span, ...], str], Mention] = {}
    lost = 0
    for mention in annotated.mentions:
        spans = tuple(filter(None, (_place(span, theirs, ours) for span in mention.spans)))
        if len(spans) == len(mention.spans):
            quote = text_under(text, spans)
            moved[spans, mention.type] = replace(mention, spans=spans, text=quote, extras={})
        else:
            lost += 1
    return [moved[key] for key in sorted(moved)], lost


class _Letters:
    """A text's letters and digits, and the offset that each came from."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.letters = "".join(map(_plain, text))
        self.offsets = [offset for offset, character in enumerate(text) for _ in _plain(character)]

    def places(self, needle: str) -> list[int]:
        found = [self.letters.find(needle)]
        while found[-1] >= 0:
            found.append(self.letters.find(needle, found[-1] + 1))
        return found[:-1]


@cache
def _plain(character: str) -> str:
    """PubTator3 writes β as beta, and drops accents."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKD", character).casefold())
    return "".join(
        name.split()[-1].lower().replace("lamda", "lambda")
        if (name := unicodedata.name(character, "")).startswith("GREEK")
        else character
        for character in letters
    )


def _place(span: Span, theirs: _Letters, ours: _Letters) -> Span | None:
    start, end = (bisect_left(theirs.offsets, offset) for offset in span)
    if start == end or (at := _first_letter(start, end, theirs, ours)) is None:
        return None
    left, right = ours.offsets[at], ours.offsets[at + end - start - 1] + 1
    opening = theirs.text[span[0] : theirs.offsets[start]]
    closing = theirs.text[theirs.offsets[end - 1] + 1 : span[1]]
    return _widened(ours.text, left, right, opening, closing)


def _first_letter(start: int, end: int, theirs: _Letters, ours: _Letters) -> int | None:
    # A PDF repeats its title, as where it says how to cite it. The one at its head is meant.
    if end <= _LONGEST_TITLE and ours.letters.startswith(theirs.letters[: max(end, _SAME_OPENING)]):
        return start
    for before, after in _CONTEXTS:
        first = max(start - before, 0)
        needle = theirs.letters[first : end + after]
        if not (found := ours.places(needle)):
            continue
        # A phrase that comes several times is told apart by its turn.
        turns = theirs.places(needle)
        if len(found) == len(turns):
            return found[turns.index(first)] + start - first
    return None


def _widened(text: str, left: int, right: int, opening: str, closing: str) -> Span:
    """With the marks that a mention begins or ends with, as in CD4+ and Ca(2+)."""
    if text.endswith(opening, 0, left):
        left -= len(opening)
    for mark in closing:
        right += text.startswith(mark, right) and (mark != ")" or "(" in text[left:right])
    return left, right
