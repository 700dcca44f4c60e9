"""Searching texts for words and phrases.

The folded texts are scanned in memory. That needs no index, which would take longer to build than
many searches take, and could fall behind the project or keep a removed text.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from os.path import commonprefix
from typing import NamedTuple

from curator_app.corpus.model import Citation, Span
from curator_app.linking.text.spelling import normalized

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_TERM = re.compile(r'["“„]([^"“”„]+)["”“]|([^\s"“”„]+)')
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_YEARS = re.compile(r"(\d{4})[-–](\d{4})")
_LETTER = r"[^\W\d_]"
_BETWEEN_FIELDS = "\0"
_GAP = r"(?:[^\w\0]|_)"
_SHORTEST_NOUN = 3


class Term(NamedTuple):
    """A word or a phrase of a query."""

    core: str
    """What every match holds. Looking for it first is much quicker than the pattern."""
    pattern: re.Pattern[str]
    years: range = range(0)
    """For a range such as 2010-2015, which also matches the papers of those years."""


class WordIndex:
    """Texts by id, each with its citation."""

    def __init__(self, papers: Iterable[tuple[str, str, Citation]]) -> None:
        self._texts: dict[str, str] = {}
        self._years: dict[str, int | None] = {}
        for id, text, cited in papers:
            facts = (id, cited.title, cited.journal, cited.pmid, cited.pmcid, cited.doi)
            self._texts[id] = folded(_BETWEEN_FIELDS.join((text, *facts, str(cited.year or ""))))
            self._years[id] = cited.year

    def matching(self, terms: Iterable[Term]) -> set[str]:
        """Those that have every term."""
        texts: Mapping[str, str] = self._texts
        for core, pattern, years in sorted(terms, key=lambda term: -len(term.core)):
            search, in_years = pattern.search, self._of_years(years)
            texts = {
                id: text
                for id, text in texts.items()
                if (core in text and search(text)) or id in in_years
            }
        return set(texts)

    def _of_years(self, years: range) -> set[str]:
        return (
            {id for id, year in self._years.items() if year and year in years} if years else set()
        )


def terms_of(query: str) -> list[Term]:
    """Words, "phrases in quotes" and beginn*ings. No other character has a special meaning."""
    typed = (phrase or word for phrase, word in _TERM.findall(query))
    terms = [term for term in map(_term, typed) if term]
    if terms or not query.strip():
        return terms
    marks = folded(query).strip() or query.strip()
    return [Term(marks, re.compile(re.escape(marks)))]


def hits_in(text: str, terms: Iterable[Term]) -> list[Span]:
    """Where the terms stand in a text as it was written, in order."""
    plain = folded(text)
    spans = sorted(found.span() for term in terms for found in term.pattern.finditer(plain))
    if text.isascii() or not spans:
        return spans
    origins = [at for at, letter in enumerate(text) for _ in _folded_letter(letter)]
    return [(origins[start], origins[end - 1] + 1) for start, end in spans]


def folded(text: str) -> str:
    """In lower case, without accents or ligatures, and with Greek letters spelt out."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _folded_letter(found[0]), text)
    return text.lower()


@cache
def _folded_letter(letter: str) -> str:
    if letter.isascii():
        return letter
    kind = unicodedata.category(letter)
    if kind in ("Mn", "Cf"):  # an accent of its own, or a soft hyphen
        return ""
    if not letter.isalnum():
        return "-" if kind[0] in "PZ" else letter
    name = normalized(letter.casefold())
    return f" {name} " if len(name) > 1 and "GREEK" in _base_name(letter) else name


def _base_name(letter: str) -> str:
    return unicodedata.name(unicodedata.normalize("NFKD", letter)[0], "")


def _term(typed: str) -> Term | None:
    if not (tokens := _TOKEN.findall(folded(typed))):
        return None
    *before, last = tokens
    if typed.endswith("*"):
        start, ending = last, r"\d*" if last.isdigit() else f"{_LETTER}*"
    else:
        forms = _forms(last, is_acronym=typed[-2:].isupper())
        start = commonprefix(forms)  # noqa: RUF071 (these are words, not paths)
        ending = f"(?:{'|'.join(form[len(start) :] for form in forms)})(?!{_kind(last)})"
    first, *others = (*before, start)
    # A pattern that begins with plain letters is found far sooner than one that looks behind first.
    parts = [f"{first}(?<!{_kind(first)}{first})"]
    parts += (f"{_gap(left, right)}{right}" for left, right in zip(tokens, others, strict=False))
    span = _YEARS.fullmatch(typed)
    years = range(int(span[1]), int(span[2]) + 1) if span else range(0)
    return Term(max(first, *others, "", key=len), re.compile("".join(parts) + ending), years)


def _forms(word: str, is_acronym: bool) -> list[str]:
    """The singular and the plural. AIDS is no plural, but PCR has one."""
    if len(word) < _SHORTEST_NOUN or not (word.isascii() and word.isalpha()):
        return [word]
    forms = {word, re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"}
    if re.search(r"(?:[sxzo]|[cs]h)$", word):
        forms.add(f"{word}es")
    for plural, singular in (("(?<![su])s", ""), ("ies", "y"), ("([sxzo]|[cs]h)es", r"\1")):
        forms.add(word if is_acronym else re.sub(f"{plural}$", singular, word))
    return sorted(form for form in forms if len(form) >= _SHORTEST_NOUN)


def _kind(token: str) -> str:
    return r"\d" if token.isdigit() else _LETTER


def _gap(left: str, right: str) -> str:
    """IL-6 is also written IL6, but 1.5 is not 15."""
    return f"{_GAP}+" if left.isdigit() == right.isdigit() else f"{_GAP}*"
