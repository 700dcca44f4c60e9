"""Whether a sentence seems to deny what it says of two mentions."""

from __future__ import annotations

import re

from curator_app.corpus.model import Span

_CUE = re.compile(
    r"\b(?:no|not(?! (?:only|just|yet|known|clear|well|previously|been (?:previously )?report))"
    r"|none|never|neither|nor|cannot|without|absent|absence of|fail(?:s|ed)? to|unable to"
    r"|negative for|free (?:of|from)|undetect\w+|unrelated|unaffected)\b(?![-.])|n['’]t\b",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(
    r";|\b(?:but|whereas|while|although|though|however|except|which|who|because)\b", re.IGNORECASE
)
# These deny only the words that come after them, as in "no growth".
_LOOKS_AHEAD = re.compile(r"no|none|nor|neither|without|.* (?:of|for|from)", re.IGNORECASE)
_WORDS_AHEAD = 4
_WORDS_BEHIND = 3


def seems_denied(text: str, sentence: Span, first: Span, second: Span) -> bool:
    """Whether a word of denial lies between the mentions, or close by, in the same clause."""
    for cue in _CUE.finditer(text, *sentence):
        if any(start <= cue.start() < end for start, end in (first, second)):
            continue
        if cue.end() <= first[0]:
            gap, reach = text[cue.end() : first[0]], _WORDS_AHEAD
        elif cue.end() <= second[0]:
            gap, reach = text[cue.end() : second[0]], 3 * _WORDS_AHEAD
        elif _LOOKS_AHEAD.fullmatch(cue[0]):
            continue
        else:
            gap, reach = text[second[1] : cue.start()], _WORDS_BEHIND
        if len(gap.split()) <= reach and not _NEW_CLAUSE.search(gap):
            return True
    return False
