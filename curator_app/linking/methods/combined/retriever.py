"""Looking a text up among the ontology's names. Nothing here depends on decisions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice

import numpy as np

from curator_app.linking.arrays import Flags, Ints
from curator_app.linking.methods.combined.name_vectors import NameVectors
from curator_app.linking.methods.combined.phrase import Phrase, WordBits, phrase, run_bits
from curator_app.linking.models.static_encoder import StaticEncoder
from curator_app.linking.name_rules import rules_for
from curator_app.linking.retrieval.name_index import NameIndex, initials_of
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.linking.text.canonical import canonical, plain_marks
from curator_app.linking.text.details import (
    denied_by_without,
    nouns_of,
    other_numbers,
    with_and_without,
    with_greek_letters,
    with_years,
)
from curator_app.linking.text.formulas import formula_names
from curator_app.linking.text.pieces import beside_a_dose
from curator_app.linking.text.spelling import stem
from curator_app.ontology import Ontology
from curator_app.progress import Progress

MOST_HOMONYMS = 12
_CACHED_TEXTS = 20_000
_LONGEST_PART = 8
_MOST_WITH_INITIALS = 500
_ID = re.compile(r"\S+[:_] ?\w*\d\w*|[A-Za-z]{0,12}\d{4,}")
_ID_BESIDE_A_NAME = re.compile(r"(?<![^\s(\[])(?:https?://[^\s)\]]+|[A-Za-z]+[:_][A-Z]*\d+\b)")
_CAPITALS = re.compile(r"(?<![^\W_])([A-Z]{2,5})s?(?![^\W_]|[+-])")
_LOWER_CASE_ENDING = re.compile(r"\b[A-Za-z][a-z]{2,}\b")


class NameRetriever:
    """An ontology's indexes, with recent results cached."""

    def __init__(
        self, ontology: Ontology, words: StaticEncoder, allowed: Flags | None, progress: Progress
    ) -> None:
        self.ontology = ontology
        self.words = words
        """Compares single words, whichever encoder embeds the names."""
        self.allowed = allowed
        self.names = NameIndex(ontology, progress)
        self.rules = rules_for(ontology)
        self.vectors = NameVectors(ontology, words, progress)
        self.no_names = self.names.exact("")
        self.exact = lru_cache(_CACHED_TEXTS)(self._exact)
        self.as_listed = lru_cache(_CACHED_TEXTS)(self._as_listed)
        self.names_within = lru_cache(_CACHED_TEXTS)(self._names_within)
        self._other_numbers = lru_cache(_CACHED_TEXTS)(self._known_other_numbers)
        self._nouns = lru_cache(_CACHED_TEXTS)(self._known_nouns)

    def permitted(self, rows: Iterable[int]) -> list[int]:
        """The distinct rows that are of an allowed rank."""
        distinct = dict.fromkeys(rows)
        return list(distinct if self.allowed is None else filter(self.allowed.item, distinct))

    def rows_of(self, names: Ints) -> list[int]:
        """The first distinct concepts of these names."""
        if not len(names):
            return []
        return self.permitted(self.ontology.name_rows[names].tolist())[:MOST_HOMONYMS]

    def stated(self, text: str, in_prose: bool) -> dict[int, str]:
        """The concept that a text states outright, by its id or its author, and which it is."""
        # In prose a bare number is a strain or a dose, not an id.
        if _ID.fullmatch(text) and not (in_prose and text.isdigit()) and not len(self.exact(text)):
            row, how = self.ontology.row(text), "its id"
        elif len(rows := {*map(self.ontology.row, _ID_BESIDE_A_NAME.findall(text))} - {None}) == 1:
            row, how = rows.pop(), "its id"
        else:
            row, how = self.rules.cited(text), "its name and author"
        return dict.fromkeys(self.permitted([] if row is None else [row]), how)

    def tells_apart(self, one: str, other: str) -> bool:
        """They are names of different concepts, though they may differ only as plurals do."""
        # A taxonomy gives "horses" to the family, where a text means the species.
        if not self.rules.in_english or one.lower() == other.lower():
            return False
        ones, others = self._spelt_so(one), self._spelt_so(other)
        return bool(ones and others) and ones.isdisjoint(others)

    def by_noun(self, asked: Phrase) -> Ints:
        """The names that the text would equal with a noun in place of its last word."""
        nouns = self._nouns(asked.plain[-1]) if asked.plain else ()
        found = [self.names.with_stems([*asked.words[:-1], *noun]) for noun in nouns]
        return np.concatenate(found) if found else self.no_names

    def by_initials(self, text: str) -> Ints:
        """The names that "T2DM" or "ES cells" may be short for, those of richer concepts first."""
        if not self.rules.in_english or text[1:].islower():
            return self.no_names
        pieces = [re.sub(r"(?<=[A-Z])s$", "", piece) for piece in text.split()[:_LONGEST_PART]]
        short = list(map(looks_abbreviated, pieces))
        if not any(short):
            return self.no_names
        letters, spelt_out = "", set[str]()
        for piece, is_short in zip(map(canonical, pieces), short, strict=True):
            letters += piece.replace(" ", "") if is_short else initials_of(piece.split())
            spelt_out |= set() if is_short else phrase(piece).word_set
        names = self.names.with_initials(letters)
        if spelt_out:
            names = names[:_MOST_WITH_INITIALS]
            spelt = self.names.canonical.take(names)
            said = [spelt_out <= set(map(stem, name.split())) for name in spelt]
            names = names[np.array(said, bool)]
        rows, starts = self.ontology.name_rows[names], self.ontology.name_starts
        return names[np.argsort(starts[rows] - starts[rows + 1], kind="stable")]

    def by_inner_initials(self, text: str) -> Ints:
        """The names that the last short form among other words may be for, as in "Venous EC"."""
        shorts = _CAPITALS.findall(text) if " " in text or "_" in text else ()
        return self.by_initials(shorts[-1]) if shorts else self.no_names

    def _exact(self, text: str) -> Ints:
        """The names that equal the text, those with its very capitals first."""
        names = self.names.exact(canonical(text))
        if len(names) < 2:
            return names
        differs = [name != text for name in self.ontology.names.take(names)]
        return names[np.argsort(differs, kind="stable")]

    def _spelt_so(self, text: str) -> set[int]:
        names = self.exact(text)
        same = [name.lower() == text.lower() for name in self.ontology.names.take(names)]
        return set(self.rows_of(names[same]))

    def _as_listed(self, text: str) -> str:
        """The text as the names have it, where it is written like "ova", "b-pinene" or "NaCl"."""
        if not self.rules.in_english:
            return text
        exact = self.exact(text)
        name = next((name for name in formula_names(text) if len(self.exact(name))), None)
        if name and plain_marks(text) not in self.ontology.names.take(exact):
            return name
        if len(exact):
            return text
        if bare := beside_a_dose(text):
            return text.replace(bare, self.as_listed(bare), 1)
        for respelt in (with_greek_letters(text), denied_by_without(text)):
            if respelt != text and len(self.exact(respelt)):
                return respelt
        text = with_years(with_and_without(text))
        known = text
        for word in reversed(list(islice(_LOWER_CASE_ENDING.finditer(text), _LONGEST_PART))):
            for other in self._other_numbers(word[0]):
                changed = text[: word.start()] + other + text[word.end() :]
                if len(self.exact(changed)):
                    return changed
                if known is text and not self.names.has_word(canonical(word[0])):
                    known = changed
        return known

    def _known_other_numbers(self, word: str) -> list[str]:
        return list(filter(self.names.has_word, other_numbers(word)))

    def _known_nouns(self, word: str) -> list[tuple[str, ...]]:
        nouns = filter(self.names.has_word, dict.fromkeys(map(canonical, nouns_of(word))))
        return [phrase(noun).words for noun in nouns]

    def _names_within(self, text: str) -> dict[int, WordBits]:
        """Concepts named by a run of the text's words, with the longest such run, longest first."""
        asked = phrase(text)
        found: dict[int, WordBits] = {}
        for run, names in self.names.in_runs(asked.words, _runs(len(asked.words))):
            words = asked.plain[run]
            if words == asked.plain or words[1:] or _may_be_a_name(words[0], text):
                for row in self.rows_of(names):
                    found.setdefault(row, run_bits(run.start, run.stop))
        return found


@cache
def _runs(count: int) -> list[slice]:
    """The runs of so many words that may be names, the longest first."""
    lengths = dict.fromkeys(filter(None, [count, *range(min(count, _LONGEST_PART), 0, -1)]))
    return [slice(at, at + length) for length in lengths for at in range(count - length + 1)]


def _may_be_a_name(word: str, text: str) -> bool:
    """Among other words, "EC" may be one, and "of" and "2" are not."""
    return len(word) > 2 or (len(word) == 2 and word.upper() in _CAPITALS.findall(text))
