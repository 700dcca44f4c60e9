"""Finding names whose words a line's end, or a hyphen that nobody sees, has broken."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, wraps
from itertools import tee
from typing import TypeVar

from curator_app.corpus.literature.pdf.hyphens import LineJoiner
from curator_app.corpus.model import Document, Span, text_under
from curator_app.finding.finder import Finder, ScoredSpan

AnyFinder = TypeVar("AnyFinder", bound=Finder)
_Find = Callable[[AnyFinder, Iterable[Document]], Iterator[list[ScoredSpan]]]

_BREAK = re.compile(
    r"[-‐‑\xad\u200b\u2060](?<=[^\W\d_].)"
    r"(?:(?P<line_end>[^\S\r\n]*(?:\r\n?|\n)[^\S\r\n]*)|(?<![-‐‑]))(?=[^\W\d_])"
)
_AROUND = 60


def with_words_mended(find: _Find[AnyFinder]) -> _Find[AnyFinder]:
    """Let a finder read the words whole. Its finds are given as places in the untouched text."""

    @wraps(find)
    def finding(finder: AnyFinder, documents: Iterable[Document]) -> Iterator[list[ScoredSpan]]:
        texts, again = tee(map(_MendedText, documents))
        for finds, text in zip(find(finder, (text.document for text in texts)), again, strict=True):
            yield [text.in_original(found) for found in finds]

    return finding


def mended(document: Document) -> Document:
    """As the finders read it, and so as they must learn from it."""
    return _MendedText(document).document


class _MendedText:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._cut_starts: list[int] = []
        self._mended_starts: list[int] = []
        self._removed = [0]
        pieces, done = [], 0
        for start, end in _cuts(document.text):
            pieces.append(document.text[done:start])
            self._cut_starts.append(start)
            self._mended_starts.append(start - self._removed[-1])
            self._removed.append(self._removed[-1] + end - start)
            done = end
        if pieces:
            move, text = self._in_mended, "".join([*pieces, document.text[done:]])
            places = (tuple((move(a), move(b)) for a, b in m.spans) for m in document.mentions)
            self.document = replace(
                document,
                text=text,
                mentions=tuple(
                    replace(mention, spans=spans, text=text_under(text, spans))
                    for mention, spans in zip(document.mentions, places, strict=True)
                ),
                sections=tuple(
                    replace(section, start=move(section.start), end=move(section.end))
                    for section in document.sections
                ),
            )

    def in_original(self, found: ScoredSpan) -> ScoredSpan:
        start, end = found.span
        start += self._removed[bisect_right(self._mended_starts, start)]
        end += self._removed[bisect_left(self._mended_starts, end)]
        return found._replace(span=(start, end))

    def _in_mended(self, offset: int) -> int:
        cuts = bisect_left(self._cut_starts, offset)
        return max(offset - self._removed[cuts], self._mended_starts[cuts - 1] if cuts else 0)


@lru_cache(maxsize=4096)  # the examples come again after every decision
def _cuts(text: str) -> list[Span]:
    """A hyphen at a line's end stays where it belongs to the word, as in "insulin-dependent"."""
    joiner, cuts = None, []
    for found in _BREAK.finditer(text):
        if found[0][0] not in "-‐‑":
            cuts.append(found.span())
            continue
        joiner = joiner or LineJoiner([line.strip() for line in text.splitlines() if line.strip()])
        line = text[max(found.start() - _AROUND, 0) : found.start() + 1]
        ending = joiner.ending(line, text[found.end() : found.end() + _AROUND])
        if len(ending) <= len(line):
            cuts.append((found.start() + (len(ending) == len(line)), found.end()))
    return cuts
