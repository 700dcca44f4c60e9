"""A text's sentences, and the one around a stretch of it, to show as an example or evidence."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from curator_app.corpus.model import Span

_REACH = 400
"""A sentence goes at most this many characters to either side."""
_SHORT_FORMS = r"al approx ca cf cv Dr Fig Figs pv sp spp St str subsp var vs e\.g i\.e"
_SENTENCE_END = re.compile(
    "[.!?]"
    + "".join(rf"(?<!\b{form}\.)" for form in _SHORT_FORMS.split())
    # A lone capital is an initial, but in "vitamin D. The".
    + r"(?:(?<!\b[A-Z]\.)|(?= (?:The|These|This|We|In|A|It|Our|However)\b))"
    # A small letter goes on with the sentence, but "p53" and "mRNA" begin one.
    + r"[)\]”\"]?(?=\s+(?:[^\sa-z]|[a-z]+[A-Z0-9]))"
    # A line that was wrapped goes on. A heading and a table's row do not.
    + r"|\n\s*\n|(?=[\r\n])(?<![ ,\r])"
    + r"(?:(?<![a-z])\r?\n(?! )|\r?\n(?! |[a-z][^\n\t]*(?:\n|$)))"
)


def sentence_spans(text: str, breaks: Iterable[int] = (), whole: Sequence[Span] = ()) -> list[Span]:
    """Without white space at the ends. One ends at each of `breaks`, and none inside `whole`.

    `whole` is in reading order.
    """
    starts, reaches = [start for start, _ in whole], list(accumulate((e for _, e in whole), max))
    cuts = {found.end() for found in _SENTENCE_END.finditer(text)}.union(breaks)
    kept = [cut for cut in cuts if not (at := bisect_left(starts, cut)) or reaches[at - 1] <= cut]
    spans = []
    for start, end in pairwise(sorted({0, *kept, len(text)})):
        if sentence := text[start:end].lstrip():
            spans.append((end - len(sentence), end - len(sentence) + len(sentence.rstrip())))
    return spans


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
