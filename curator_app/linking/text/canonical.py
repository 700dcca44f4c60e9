"""One spelling for each detail that turns a meaning: numerals, signs, negation, Greek letters."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from curator_app.linking.text.spelling import american, normalized, stem

CANONICAL_VERSION = 1
"""Raise it when `canonical` changes, so that the indexes are built again."""

_MARKS = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("’′´`", "'") | {"″": "''", "×": " x "}
)
_SHARP_S_FOR_BETA = re.compile(r"(?<![a-zäöü])ß|ß(?=[-\d])")
_SIGNED = re.compile(r"[+<>≤≥]|-(?![a-z0-9]{3})|\d'")
MINUS = re.compile(
    r"(?:(?<=[A-Z0-9])|(?<=\b[A-Z][a-z])|(?<=\b[A-Z][a-z]{2})|(?<=\b[Gg]ram))"
    r"-(?=$|[\s,;/)])(?!,? (?:(?:and|or|to) )\w+-\w)"  # HIV- patients, but not T- and B-cells
    r"|(?<=\d)-(?=CD\d)|(?<=\()-(?=\))|(?<=/)-(?!\w)|(?<=\w)-(?=/)|-ve\b"
)
"""A hyphen that is a sign."""
_SIGNS = (
    (MINUS, " negative "),
    (re.compile(r"\+\+"), " 2 positive "),
    (re.compile(r"\+(?:ve\b)?"), " positive "),
    (re.compile(r"[<≤]"), " below "),
    (re.compile(r"[>≥]"), " above "),
    (re.compile(r"(?<=\d)'(?!s\b)"), " prime "),
)
_NEGATION = re.compile(r"\b(?:non|not) (?=[a-z])(?!otherwise|elsewhere)")
_ORDINAL_ENDING = re.compile(r"(?<=\d) (?:st|nd|rd|th)\b")
_LONE_NUMERAL = re.compile(r"(?<= )[ivx]\b(?! (?:linked|rays?|chromosom))(?<!fragile x)")
_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMAN = {"x" * (number // 10) + _UNITS[number % 10]: str(number) for number in range(1, 30)}
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
)
_RESPELT = {
    **{word: str(at) for words in _COUNTING for at, word in enumerate(words.split(), 1)},
    **{
        roman + letter: f"{number} {letter}".strip()
        for roman, number in ROMAN.items()
        for letter in ("", *"abcd")
        if roman + letter not in ("i", "v", "x", "via", "id", "vc")
    },
    **{
        f"{stem}re{plural}": f"{stem}er{plural}"
        for stem in ("goit", "fib", "cent", "lit", "met", "tit")
        for plural in ("", "s")
    },
    "pos": "positive",
    "neg": "negative",
}
del _RESPELT["one"]  # far more often a ketone's ending


def canonical(text: str) -> str:
    """The normalized text, so spelt that "CD16- type II" equals "CD16-negative type 2"."""
    text = plain_marks(text)
    if _SIGNED.search(text):
        for sign, word in _SIGNS:
            text = sign.sub(word, text)
    text = normalized(text)
    if "no" in text:
        text = _NEGATION.sub("non", text)
    text = _LONE_NUMERAL.sub(lambda numeral: ROMAN[numeral[0]], _ORDINAL_ENDING.sub("", text))
    return " ".join(map(_respelt, text.split()))


def stems(text: str) -> list[str]:
    """The stems of the canonical words."""
    return list(map(stem, canonical(text).split()))


def plain_marks(text: str) -> str:
    """The text with plain hyphens, primes and digits, and with β where a PDF has put ß for it."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text.translate(_MARKS)).translate(_MARKS)
    return _SHARP_S_FOR_BETA.sub("β", text).replace("ß", "ss")


@lru_cache(maxsize=1 << 18)
def _respelt(word: str) -> str:
    return _RESPELT.get(word) or american(word)
