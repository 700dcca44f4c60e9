"""Moves a span through a text by words or characters."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from curator_app.corpus.model import Span

_WORD = re.compile(r"\w+|[^\w\s]")


class SpanEditor:
    """Edits the last part of a span; earlier parts of a discontinuous one stay as they are."""

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self._text = text
        words = [found.span() for found in _WORD.finditer(text)]
        self._starts = [start for start, _ in words]
        self._ends = [end for _, end in words]
        self.kept = list(spans[:-1])
        self.start, self.end = spans[-1] if spans else words[0] if words else (0, 0)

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
        end = _next(self._ends, self.end, by) if words else self.end + by
        if self.start < end <= len(self._text):
            self.end = end

    def move_start(self, by: int, *, words: bool) -> None:
        start = _next(self._starts, self.start, by) if words else self.start + by
        if 0 <= start < self.end:
            self.start = start

    def jump(self, by: int) -> None:
        """Cover just the word after, or before, the span. No mention starts as punctuation."""
        after, before = bisect_left(self._starts, self.end), bisect_right(self._ends, self.start)
        word = after if by > 0 else before - 1
        while 0 <= word < len(self._starts):
            if self._text[self._starts[word]].isalnum():
                self.start, self.end = self._starts[word], self._ends[word]
                return
            word += by

    def start_another_part(self) -> None:
        self.kept.append((self.start, self.end))
        self.jump(1)

    def drop_part(self) -> None:
        if self.kept:
            self.start, self.end = self.kept.pop()


def _next(edges: list[int], place: int, by: int) -> int:
    number = bisect_right(edges, place) if by > 0 else bisect_left(edges, place) - 1
    return edges[number] if 0 <= number < len(edges) else place
