"""Finding a text's candidates among the ontology's names. Nothing here depends on decisions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.linking.methods.combined.phrase import Phrase, phrase
from curator_app.linking.methods.combined.taxa import Taxa
from curator_app.linking.models.static_encoder import StaticEncoder
from curator_app.linking.retrieval.name_index import NameIndex, initials_of
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.linking.text.canonical import canonical, plain_marks
from curator_app.linking.text.details import details, nouns_of, other_numbers, with_greek_letters
from curator_app.linking.text.formulas import formula_names
from curator_app.ontology import Ontology
from curator_app.progress import Progress

_CACHED_TEXTS = 20_000
_LONGEST_PART = 8
_NAMES_SCANNED = 80
_MOST_HOMONYMS, _MOST_WITH_INITIALS = 12, 500
_STEPS_UP = 6
_FROM_SPELLING, _FROM_WORDS, _FROM_MEANING, _FROM_HEAD, _FROM_INITIALS = 10, 10, 16, 4, 8
_WITH_PARENTS = 2
_ID = re.compile(r"\S+[:_] ?\w*\d\w*|[A-Za-z]{0,12}\d{4,}")
_LOWER_CASE_ENDING = re.compile(r"\b[A-Za-z][a-z]{2,}\b")


@dataclass(frozen=True, eq=False)
class Retrieved:
    """What the ontology's indexes return for one text."""

    phrase: Phrase
    sources: dict[int, str]
    """Each candidate's row, with the stage that found it first."""
    exact: Ints
    binomials: Ints
    initials: Ints
    nouns: Ints
    """The numbers of the names that the text equals, may be short for, or is the adjective of."""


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
        self.taxa = Taxa(ontology, self.names) if ontology.is_taxonomy else None
        self.vectors = NameVectors(ontology, words, progress)
        self.find = lru_cache(_CACHED_TEXTS)(self._find)
        self.exact = lru_cache(_CACHED_TEXTS)(self._exact)
        self.as_listed = lru_cache(_CACHED_TEXTS)(self._as_listed)
        self._vector = lru_cache(_CACHED_TEXTS)(self._embed)
        self._like_the_head = lru_cache(_CACHED_TEXTS)(self._find_head)
        self.names_within = lru_cache(_CACHED_TEXTS)(self._names_within)
        self.ancestors = lru_cache(_CACHED_TEXTS)(self._ancestors)

    def use_vectors(self, vectors: NameVectors) -> None:
        """Change to another encoder's vectors."""
        self.vectors = vectors
        for cache in (self.find, self._vector, self._like_the_head):
            cache.cache_clear()

    def permitted(self, rows: Iterable[int]) -> list[int]:
        """The distinct rows that are of an allowed rank."""
        distinct = dict.fromkeys(rows)
        return list(distinct if self.allowed is None else filter(self.allowed.item, distinct))

    def rows_of(self, names: Ints, most: int = _MOST_HOMONYMS) -> list[int]:
        """The first distinct concepts of these names."""
        return self.permitted(self.ontology.name_rows[names].tolist())[:most] if len(names) else []

    def stated(self, text: str, in_prose: bool) -> dict[int, str]:
        """The concept that a text states outright, by its id or its author, and which it is."""
        # In prose a bare number is a strain or a dose, not an id.
        if _ID.fullmatch(text) and not (in_prose and text.isdigit()) and not len(self.exact(text)):
            row, how = self.ontology.row(text), "its id"
        else:
            row, how = self.taxa.by_author(text) if self.taxa else None, "its name and author"
        return dict.fromkeys(self.permitted([] if row is None else [row]), how)

    def tells_apart(self, one: str, other: str) -> bool:
        """They are names of different concepts, though they may differ only as plurals do."""
        # A taxonomy gives "horses" to the family, where a text means the species.
        if self.taxa or one.lower() == other.lower():
            return False
        ones, others = self._spelt_so(one), self._spelt_so(other)
        return bool(ones and others) and ones.isdisjoint(others)

    def vector(self, text: str) -> Floats:
        """The text's embedding."""
        return self._vector(phrase(text).canonical)

    def _exact(self, text: str) -> Ints:
        return self.names.exact(canonical(text))

    def _spelt_so(self, text: str) -> set[int]:
        names = self.exact(text)
        same = [name.lower() == text.lower() for name in self.ontology.names.take(names)]
        return set(self.rows_of(names[same]))

    def _as_listed(self, text: str) -> str:
        """The text as the names have it, where it is written like "ova", "b-pinene" or "NaCl"."""
        if self.taxa:
            return text
        exact = self.exact(text)
        name = next((each for each in formula_names(text) if len(self.exact(each))), None)
        if name and plain_marks(text) not in self.ontology.names.take(exact):
            return name
        if len(exact):
            return text
        if len(self.exact(greek := with_greek_letters(text))):
            return greek
        known = text
        for word in reversed(list(islice(_LOWER_CASE_ENDING.finditer(text), _LONGEST_PART))):
            for other in filter(self.names.has_word, other_numbers(word[0])):
                changed = text[: word.start()] + other + text[word.end() :]
                if len(self.exact(changed)):
                    return changed
                if known is text and not self.names.has_word(canonical(word[0])):
                    known = changed
        return known

    def _embed(self, text: str) -> Floats:
        return self.vectors.embed(text)

    def _names_within(self, text: str) -> dict[int, tuple[int, int]]:
        """Concepts named by a run of the text's words, with the longest such run, longest first."""
        words = phrase(text).plain
        found: dict[int, tuple[int, int]] = {}
        lengths = dict.fromkeys([len(words), *range(min(len(words), _LONGEST_PART), 0, -1)])
        for length in lengths:
            for start in range(len(words) - length + 1):
                part = " ".join(words[start : start + length])
                if len(part) > 2 or length == len(words):
                    for row in self.rows_of(self.names.exact(part)):
                        found.setdefault(row, (start, start + length))
        return found

    def _ancestors(self, row: int) -> dict[int, int]:
        """Steps up to each near ancestor, and 0 to the concept itself."""
        starts, targets = self.ontology.parent_starts.data, self.ontology.parent_targets.data
        steps, queue = {row: 0}, [row]
        for below in queue:
            if steps[below] < _STEPS_UP:
                for parent in targets[starts[below] : starts[below + 1]]:
                    if parent not in steps:
                        steps[parent] = steps[below] + 1
                        queue.append(parent)
        return steps

    def _find(self, text: str) -> Retrieved:
        asked, exact, index = phrase(text), self.exact(text), self.names
        binomials = self.taxa.binomials(text) if self.taxa else exact[:0]
        initials, nouns = self._by_initials(text), self._by_noun(asked)
        words = np.unique(index.word_terms(asked.words))
        same_case = [name == text for name in self.ontology.names.take(exact)]
        stages = {
            "exact name": self.rows_of(np.concatenate([exact[same_case], exact])),
            "genus initial": self.rows_of(binomials),
            "noun": self.rows_of(nouns),
            "spelling": self.rows_of(
                index.trigrams.nearest(asked.trigrams, _NAMES_SCANNED), _FROM_SPELLING
            ),
            "words": self.rows_of(index.words.nearest(words, _NAMES_SCANNED), _FROM_WORDS),
            "embedding": self._nearest_in_meaning(asked.canonical),
            "part of the text": list(islice(self.names_within(text), _MOST_HOMONYMS)),
            "initials": self.rows_of(initials, _FROM_INITIALS),
            "head word": self._like_the_head(asked.head_as_written) if asked.plain[1:] else [],
        }
        leaders = chain.from_iterable(rows[:_WITH_PARENTS] for rows in stages.values())
        stages["hierarchy"] = self.permitted(chain.from_iterable(map(self._above, leaders)))
        sources = {row: name for name, rows in reversed(stages.items()) for row in rows}
        return Retrieved(asked, sources, exact, binomials, initials, nouns)

    def _by_noun(self, asked: Phrase) -> Ints:
        """The names that the text would equal with a noun in place of its last word."""
        *first, last = asked.plain or [""]
        nouns = filter(self.names.has_word, dict.fromkeys(map(canonical, nouns_of(last))))
        found = [self.names.exact(" ".join([*first, noun])) for noun in nouns]
        return np.concatenate([self.names.exact(""), *found])

    def _by_initials(self, text: str) -> Ints:
        """The names that "T2DM" or "ES cells" may be short for, those of richer concepts first."""
        pieces = [re.sub(r"(?<=[A-Z])s$", "", piece) for piece in text.split()[:_LONGEST_PART]]
        short = list(map(looks_abbreviated, pieces))
        if self.taxa or not any(short):
            return self.names.exact("")
        letters, spelt_out = "", set[str]()
        for piece, is_short in zip(map(canonical, pieces), short, strict=True):
            letters += piece.replace(" ", "") if is_short else initials_of(piece.split())
            spelt_out |= set() if is_short else details(piece).stems
        names = self.names.with_initials(letters)
        if spelt_out:
            names = names[:_MOST_WITH_INITIALS]
            said = [spelt_out <= details(each).stems for each in self.names.canonical.take(names)]
            names = names[np.array(said, bool)]
        rows, starts = self.ontology.name_rows[names], self.ontology.name_starts
        return names[np.argsort(starts[rows] - starts[rows + 1], kind="stable")]

    def _find_head(self, word: str) -> list[int]:
        by_word = self.names.words.nearest(self.names.word_terms(phrase(word).words), 12)
        return self.rows_of(by_word, _FROM_HEAD) + self._nearest_in_meaning(word)[:_FROM_HEAD]

    def _nearest_in_meaning(self, text: str) -> list[int]:
        if not text:
            return []
        return self.rows_of(self.vectors.nearest(self._vector(text), _NAMES_SCANNED), _FROM_MEANING)

    def _above(self, row: int) -> list[int]:
        parents: list[int] = self.ontology.parent_rows(row)[:3].tolist()
        return [*parents, *self.taxa.species_above(row)] if self.taxa else parents
