"""Whether two titles can be one paper's, as different databases and a PDF would spell it."""

from __future__ import annotations

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache

ABOUT_A_PAPER = re.compile(
    r"\b(comment(ary|s)? (on|to|in)|repl(y|ies)|respon(se|d)s? to (the )?(letter|comment)\w*"
    r"|authors?'? ?s? respon\w+|correction|errat(um|a)|corrigend(um|a)|addendum|retraction"
    r"|expression of concern|letter|editorial|supplement(ary|al)?|supporting information"
    r"|appendix)\b|^(re|comment(ary)?|response)\b",
    re.IGNORECASE,
)
"""What a notice, a comment or a supplement adds to the title of the paper that it is about."""

_SUBTITLE = re.compile(r"[:.?;] | [-–—] ")
_PART = re.compile(r"\b(part|study|trial) ([ivx]+|[0-9]+)\b")
_GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(0x3B1, 0x3CA)
}
_FEWEST_SHARED_WORDS = 3


def titles_differ(first: str, second: str) -> bool:
    """False if either is unknown, or is PubMed's translation, which stands in square brackets."""
    ours, theirs = _words(first), _words(second)
    if not ours or not theirs or "".join(ours) == "".join(theirs):
        return False
    if _is_translated(first) != _is_translated(second):
        return False
    shorter, longer = sorted((first, second), key=len)
    if _words(shorter) != _words(_SUBTITLE.split(longer)[0]) and (
        len(set(ours) & set(theirs)) < min(_FEWEST_SHARED_WORDS, max(len(ours), len(theirs)) - 1)
    ):
        return True
    changes = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    if {changes[0][0], changes[-1][0]} == {"insert", "delete"}:  # one ends as the other begins
        return True
    for change, a, b, c, d in changes:
        is_at_end = (a, c) == (0, 0) or (b, d) == (len(ours), len(theirs))
        if change != "equal" and not _is_respelt(ours[a:b], theirs[c:d], is_at_end):
            return True
    return False


def _is_respelt(ours: tuple[str, ...], theirs: tuple[str, ...], is_at_end: bool) -> bool:
    shorter, longer = sorted((" ".join(ours), " ".join(theirs)), key=len)
    if not shorter:  # a subtitle, or a sign that was lost
        if ABOUT_A_PAPER.search(longer) or _PART.search(longer):
            return False
        return is_at_end or longer in (*_GREEK.values(), "a", "an", "and", "the", "s")
    shorter, longer = shorter.replace(" ", ""), longer.replace(" ", "")
    if shorter == longer:
        return True
    if len(shorter) < 4:  # as "b" for "beta"
        return longer in _GREEK.values() and longer.startswith(shorter)
    if is_at_end and longer.startswith(shorter):  # cut short, or with a footnote's mark
        return not ABOUT_A_PAPER.search(" ".join((*ours, *theirs)))
    is_numbered_alike = re.findall(r"\d", shorter) == re.findall(r"\d", longer)
    is_alike = shorter[0] == longer[0] and SequenceMatcher(None, shorter, longer).ratio() > 0.85
    return is_numbered_alike and is_alike


def _is_translated(title: str) -> bool:
    return title.startswith("[") and title.rstrip(".").endswith("]")


@lru_cache(maxsize=4096)
def _words(title: str) -> tuple[str, ...]:
    letters = unicodedata.normalize("NFKD", title).casefold()
    spelt = (f" {_GREEK[letter]} " if letter in _GREEK else letter for letter in letters)
    unaccented = "".join(letter for letter in spelt if not unicodedata.combining(letter[0]))
    return tuple(re.findall(r"[^\W_]+", unaccented))
