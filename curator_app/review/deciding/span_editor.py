"""Moves a span through a text by words or characters."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from curator_app.corpus.model import Span

_WITHIN_A_WORD = re.compile(r"\w\w")


class SpanEditor:
    """Edits the last part of a span; earlier parts of a discontinuous one stay as they are."""

    def __init__(self, text: str, spans: Sequence[Span], near: int = 0) -> None:
        """With no spans, it starts at the first word from `near` on."""
        self._text = text
        self.kept = list(spans[:-1])
        self.start, self.end = spans[-1] if spans else (near, near)
        if not spans:
            self.jump(1)

    def spans(self) -> tuple[Span, ...]:
        """In order, without white space at their edges, and joined where they overlap."""
        joined: list[Span] = []
        for start, end in sorted([*self.kept, (self.start, self.end)]):
            part = self._text[start:end]
            start, end = end - len(part.lstrip()), start + len(part.rstrip())
            if joined and start <= joined[-1][1]:
                joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
            elif start < end:
                joined.append((start, end))
        return tuple(joined)

    def move_end(self, by: int, *, words: bool) -> None:
        end = self._next(self._ends_word, self.end, by) if words else self.end + by
        if self.start < end <= len(self._text):
            self.end = end

    def move_start(self, by: int, *, words: bool) -> None:
        start = self._next(self._starts_word, self.start, by) if words else self.start + by
        if 0 <= start < self.end:
            self.start = start

    def jump(self, by: int) -> None:
        """Cover just the word after, or before, the span. No mention starts as punctuation."""
        places = range(self.end, len(self._text)) if by > 0 else range(self.start - 1, -1, -1)
        for start in places:
            if self._text[start].isalnum() and self._starts_word(start):
                end = self._next(self._ends_word, start, 1)
                if by > 0 or end <= self.start:
                    self.start, self.end = start, end
                    return

    def start_another_part(self) -> None:
        self.kept.append((self.start, self.end))
        self.jump(1)

    def drop_part(self) -> None:
        if self.kept:
            self.start, self.end = self.kept.pop()

    def _next(self, is_edge: Callable[[int], bool], place: int, by: int) -> int:
        places = range(place + 1, len(self._text) + 1) if by > 0 else range(place - 1, -1, -1)
        return next(filter(is_edge, places), place)

    def _starts_word(self, place: int) -> bool:
        """Each punctuation mark counts as a word."""
        return bool(self._text[place : place + 1].strip()) and not self._splits_word(place)

    def _ends_word(self, place: int) -> bool:
        return place > 0 and not self._text[place - 1].isspace() and not self._splits_word(place)

    def _splits_word(self, place: int) -> bool:
        return place > 0 and bool(_WITHIN_A_WORD.match(self._text, place - 1))
