"""Spellings of a text that ignore more and more of its surface."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

import Stemmer

# One-letter tokens stay: they are the whole difference between hepatitis A and hepatitis B.
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b", re.IGNORECASE)
_GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in range(ord("α"), ord("ω") + 1)
}
_BRITISH = (
    (re.compile(r"(?<=\w\w)our(?=s?$|al|ed$|ig)"), "or"),
    (re.compile(r"ae(?=\w\w)"), "e"),
    (re.compile(r"^oe|oe(?=a$|al$|ia|tal|tus)"), "e"),
    (re.compile(r"(?<=\w\w\w)is(?=ed$|ation|ing$)"), "iz"),
)
_MAYBE_BRITISH = re.compile("our|ae|oe|is[eai]")
_PLURAL = re.compile(r"(?<=\w\w[^siu])s$")
_ROMAN = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8", "ix": "9"}
_STEMMER = Stemmer.Stemmer("english", 0)


def tokens(text: str) -> list[str]:
    """Lower-cased runs of letters or of digits."""
    return _TOKEN.findall(text.lower())


def normalized(text: str) -> str:
    """The tokens, without accents or possessives, and with Greek letters spelt out."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text).lower().translate(_GREEK)
        text = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    if "'" in text or "’" in text:
        text = _POSSESSIVE.sub("", text)
    return " ".join(tokens(text))


def stem_key(text: str) -> str:
    """The normalized text with each word stemmed, as Ferré and Langlais's exact match has it."""
    return " ".join(_STEMMER.stemWords(normalized(text).split()))


def loose_words(text: str) -> list[str]:
    """Stems that also ignore British spelling and Roman numerals."""
    return [_loose_word(word) for word in normalized(text).split()]


def singular_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation, number or British spelling.

    Unlike a stem it keeps "organ" from "organic", and "CD4+" from "CD4-".
    """
    words = normalized(text.replace("+", " plus ")).split()
    return " ".join(map(singular, words)) or text.strip()


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The Snowball stem of a lower-case word."""
    return str(_STEMMER.stemWord(word))


@lru_cache(maxsize=1 << 16)
def _loose_word(word: str) -> str:
    return _ROMAN.get(word) or str(_STEMMER.stemWord(american(word)))


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """A lower-case word without its regular plural ending, in American spelling."""
    word = american(word)
    return f"{word[:-3]}y" if len(word) > 5 and word.endswith("ies") else _PLURAL.sub("", word)


def american(word: str) -> str:
    """A lower-case word in American spelling."""
    if len(word) > 5 and _MAYBE_BRITISH.search(word):
        for british, american in _BRITISH:
            word = british.sub(american, word)
    return word
