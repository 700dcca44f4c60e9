"""Spellings of a text that ignore more and more of its surface.

    tokens          case and punctuation, as the published methods have it
    normalized      also accents, possessives and how a Greek letter is written
    singular_key    also number and British spelling

`canonical.py` goes on from `normalized` to what the default method compares, and `group_keys.py`
has the one spelling that keeps every mark that could mean something.
"""

from __future__ import annotations

import re
from functools import lru_cache

import Stemmer

from curator_app.ontology.words import WORD, words_of

_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b", re.IGNORECASE)
_BRITISH = (
    (re.compile(r"(?<=\w\w)our(?=s?$|al|ed$|ig)"), "or"),
    (re.compile(r"ae(?=\w\w)"), "e"),
    (re.compile(r"^oe|oe(?=a$|al$|ia|tal|tus)"), "e"),
    (re.compile(r"(?<=\w\w\w)is(?=ed$|ation|ing$)"), "iz"),
)
_MAYBE_BRITISH = re.compile("our|ae|oe|is[eai]")
_PLURAL = re.compile(r"(?<=\w\w[^siu])s$")
_STEMMER = Stemmer.Stemmer("english", 0)


def tokens(text: str) -> list[str]:
    """Lower-cased runs of letters or of digits."""
    return WORD.findall(text.lower())


def normalized(text: str) -> str:
    """The tokens, without accents or possessives, and with Greek letters spelt out."""
    if "'" in text or "’" in text:
        text = _POSSESSIVE.sub("", text)
    return " ".join(words_of(text))


def stem_key(text: str) -> str:
    """The normalized text with each word stemmed, as Ferré and Langlais's exact match has it."""
    return " ".join(map(stem, normalized(text).split()))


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
