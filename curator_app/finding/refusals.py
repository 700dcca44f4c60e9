"""How far "not an entity" reaches: to the same text in a like context, until papers agree."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from curator_app.corpus.model import Document, Span
from curator_app.finding.finder import SEVERAL_PAPERS, is_confirmed, is_refusal
from curator_app.finding.phrases import PhraseKey, phrase_key, word_key
from curator_app.finding.words import FUNCTION_WORDS

_NEXT_WORD = re.compile(r"[ \u00a0\-‐‑–]([^\W\d_]\w+)")
_LAST_WORD = re.compile(r"\b([^\W\d_]\w+)[ \u00a0\-‐‑–]\Z")
_LONGEST_WORD = 40

_Context = tuple[str, str]
"""The telling word before a text, and that after it. At most one is given."""
_NO_CONTEXT = "", ""


class Refusals:
    """Turning down "tumor" in "tumor necrosis factor" says nothing of "the tumor grew"."""

    def __init__(self, examples: Iterable[Document] = ()) -> None:
        self._balance: Counter[tuple[PhraseKey, _Context]] = Counter()
        """How much more often a text was refused than marked, in one context."""
        self._papers: dict[bool, dict[PhraseKey, set[int]]] = defaultdict(lambda: defaultdict(set))
        """The papers that refused a text (True), and those that marked it (False)."""
        for number, document in enumerate(examples):
            for mention in document.mentions:
                refused = is_refusal(mention)
                if len(mention.spans) == 1 and (refused or is_confirmed(mention)):
                    phrase = phrase_key(mention.text)
                    context = _context(document.text, mention.spans[0])
                    self._balance[phrase, context] += 1 if refused else -1
                    self._papers[refused][phrase].add(number)

    def cover(self, text: str, span: Span) -> bool:
        """Whether what a curator has turned down includes this stretch of a text."""
        if not self._papers[True]:
            return False
        phrase = phrase_key(text[slice(*span)])
        if phrase not in self._papers[True]:
            return False
        context = _context(text, span)
        if context != _NO_CONTEXT and (balance := self._balance[phrase, context]):
            return balance > 0
        refused, marked = (len(self._papers[kind].get(phrase, ())) for kind in (True, False))
        return refused >= marked + SEVERAL_PAPERS


def _context(text: str, span: Span) -> _Context:
    """A word that follows at once is likely to be what the phrase is about, so it comes first."""
    start, end = span
    after = _NEXT_WORD.match(text, end)
    if after and after[1].lower() not in FUNCTION_WORDS:
        return "", word_key(after[1])
    before = _LAST_WORD.search(text, max(0, start - _LONGEST_WORD), start)
    if before and before[1].lower() not in FUNCTION_WORDS:
        return word_key(before[1]), ""
    return _NO_CONTEXT
