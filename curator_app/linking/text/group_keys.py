"""The key under which mentions are grouped, so that one key press decides them all.

Two groups that mean the same cost a key press; one group with two meanings is a wrong decision.
So the key ignores only what is known to mean nothing, and keeps every other mark.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from curator_app.linking.text.canonical import MINUS, ROMAN, plain_marks
from curator_app.linking.text.spelling import normalized, singular

_LONGEST_SYMBOL = 3
_LONGEST_ACRONYM = 6
_SUPERSCRIPT_DIGITS = re.compile("[⁰¹²³⁴-⁹]+(?![⁺⁻])")
_POSSESSIVE = re.compile(r"(?<=[^\W\d]{2})'[sS]\b")
_MEANINGLESS = re.compile(
    r"(?<=[^\W\d]{2})'|(?<![\w'])'|[\"“”‘®™_()\[\]{}\u00ad\u200b\ufeff]"
    r"|(?<!\d)[,;:]|[,;:](?!\d)|\.(?!\d)"
    r"|(?<=[^\W\d])-|-(?!\.?\d)"  # a hyphen stays only in a range or before a negative number
)
_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_UNPRONOUNCEABLE = re.compile(r"^[^aeiouy]{4}|^[^aeiouy]*$")


@lru_cache(maxsize=1 << 14)
def group_key(text: str, in_prose: bool = True) -> str:
    """Equal for texts that differ only in case, number, spelling or idle punctuation.

    Symbols keep their case. In prose, "FISH" is written so on purpose; in a sheet it is a fish.
    """
    marked = plain_marks(_SUPERSCRIPT_DIGITS.sub(r"^\g<0>", text))
    marked = MINUS.sub(" − ", _POSSESSIVE.sub("", marked))
    marked = re.sub(r"(?<=[^\W\d]{2})-(?=\s|$)(?! *(?:and|or|to)\b)", " − ", marked)
    marked = marked.replace("<=", "≤").replace(">=", "≥")
    tokens = _TOKEN.findall(_MEANINGLESS.sub(" ", marked))
    longest = _LONGEST_ACRONYM if in_prose else _LONGEST_SYMBOL
    shouted = text.isupper() and any(len(token) > longest and _is_word(token) for token in tokens)
    words = [
        re.sub(r"(?<=[A-Z]{2})s$", "", token)
        if not shouted and _is_symbol(token, longest)
        else _folded(token)
        for token in tokens
    ]
    return " ".join(words) or text.strip()


def _is_word(capitals: str) -> bool:
    return capitals.isalpha() and not _UNPRONOUNCEABLE.search(normalized(capitals))


def _is_symbol(token: str, longest: int) -> bool:
    """As NO, mM and cAMP are, and No, II and SOIL are not."""
    if token[1:] == token[1:].lower() or (token.isupper() and token.lower() in ROMAN):
        return False
    return len(token) <= (longest if token.isupper() and _is_word(token) else _LONGEST_ACRONYM)


@lru_cache(maxsize=1 << 16)
def _folded(token: str) -> str:
    if not token.isalpha():
        return token
    # Accents are idle on Latin and Greek letters alone.
    latin = token.isascii() or unicodedata.name(token[0], "").startswith(("LATIN", "GREEK"))
    return " ".join(map(singular, normalized(token).split())) if latin else token.lower()
