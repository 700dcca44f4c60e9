"""A text's sentences."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from curator_app.corpus.model import Span

_SHORT_FORMS = r"al approx ca cf cv Dr Fig Figs pv sp spp St str subsp var vs e\.g i\.e"
_SENTENCE_END = re.compile(
    "[.!?]"
    + "".join(rf"(?<!\b{form}\.)" for form in _SHORT_FORMS.split())
    # A small letter goes on with the sentence, as in "E. coli", but "p53" and "mRNA" begin one.
    + r"[)\]”\"]?(?=\s+(?:[^\sa-z]|[a-z]+[A-Z0-9]))|\n(?![a-z])"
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
