"""The sentence around a stretch of text, for showing it as an example or as evidence."""

from __future__ import annotations

import re

from curator_app.corpus.model import Span

_REACH = 400
"""A sentence goes at most this many characters to either side."""
# Not after an initial, as in "E. coli", nor after the short forms that papers are full of.
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\bal)(?<!\bFig)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)[.!?][)\]”\"]?(?=\s+[^\sa-z])|\n"
)


def sentence_span(text: str, span: Span) -> Span:
    """Of the sentences that `span` lies in, without white space at the ends."""
    start, end, _, _ = _bounds(text, span)
    sentence = text[start:end]
    return end - len(sentence.lstrip()), start + len(sentence.rstrip())


def sentence_around(text: str, span: Span) -> str:
    """On one line. Where a sentence is very long, "…" stands for the rest of it."""
    start, end, before, after = _bounds(text, span)
    return f"{before}{' '.join(text[start:end].split())}{after}"


def _bounds(text: str, span: Span) -> tuple[int, int, str, str]:
    first, last = max(span[0] - _REACH, 0), min(span[1] + _REACH, len(text))
    ends = [found.end() for found in _SENTENCE_END.finditer(text, first, last)]
    start = max((end for end in ends if end <= span[0]), default=first)
    end = min((end for end in ends if end >= span[1]), default=last)
    return start, end, "" if start in (0, *ends) else "…", "" if end in (*ends, len(text)) else "…"
