"""Finding a text's candidates among the ontology's names. Nothing here depends on decisions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.linking.methods.combined.phrase import Phrase, phrase
from curator_app.linking.methods.combined.taxa import Taxa
from curator_app.linking.retrieval.bm25_index import Bm25Index
from curator_app.linking.retrieval.exact import ExactNames
from curator_app.linking.retrieval.name_index import NameIndex
from curator_app.linking.retrieval.name_vectors import NameVectors
from curator_app.ontology import Ontology
from curator_app.progress import Progress

_CACHED_TEXTS = 20_000
_LONGEST_PART = 8
_NAMES_SCANNED = 80
_MOST_HOMONYMS = 12
_STEPS_UP = 6
_FROM_SPELLING, _FROM_WORDS, _FROM_BM25, _FROM_MEANING, _FROM_HEAD = 12, 10, 6, 16, 5
_WITH_PARENTS = 3


@dataclass(frozen=True, eq=False)
class Retrieved:
    """What the ontology's indexes return for one text."""

    phrase: Phrase
    sources: dict[int, str]
    """Each candidate's row, with the stage that found it first."""
    bm25: dict[int, float]
    """Scores as shares of the best one."""
    binomials: Ints


class NameRetriever:
    """An ontology's indexes, with recent results cached."""

    def __init__(self, ontology: Ontology, allowed: Flags | None, progress: Progress) -> None:
        self.ontology = ontology
        self.allowed = allowed
        self.exact = ExactNames(ontology, progress)
        self.names = NameIndex(ontology, progress)
        self.taxa = Taxa(ontology, self.exact, self.names) if ontology.is_taxonomy else None
        self.vectors: NameVectors | None = None
        self._bm25 = Bm25Index(ontology, progress)
        self.find = lru_cache(_CACHED_TEXTS)(self._find)
        self._vector = lru_cache(_CACHED_TEXTS)(self._embed)
        self._meaning_alike = lru_cache(_CACHED_TEXTS)(self._nearest_in_meaning)
        self.names_within = lru_cache(_CACHED_TEXTS)(self._names_within)
        self.ancestors = lru_cache(_CACHED_TEXTS)(self._ancestors)

    def use_vectors(self, vectors: NameVectors) -> None:
        self.vectors = vectors
        for cache in (self.find, self._vector, self._meaning_alike):
            cache.cache_clear()

    def permitted(self, rows: Iterable[int]) -> list[int]:
        """The distinct rows that are of an allowed rank."""
        return [row for row in dict.fromkeys(rows) if self.allowed is None or self.allowed[row]]

    def rows_of(self, names: Ints, most: int = _MOST_HOMONYMS) -> list[int]:
        return self.permitted(self.ontology.name_rows[names].tolist())[:most]

    def tells_apart(self, one: str, other: str) -> bool:
        """They are names of different concepts, though they may differ only as plurals do."""
        # A taxonomy gives "horses" to the family, where a text means the species.
        if self.taxa or one.lower() == other.lower():
            return False
        ones, others = self._spelt_so(one), self._spelt_so(other)
        return bool(ones and others) and ones.isdisjoint(others)

    def _spelt_so(self, text: str) -> set[int]:
        names = self.exact.find(text)
        same = [name.lower() == text.lower() for name in self.ontology.names.take(names)]
        return set(self.rows_of(names[same]))

    def vector(self, text: str) -> Floats | None:
        return self._vector(" ".join(phrase(text).plain))

    def _embed(self, text: str) -> Floats | None:
        return self.vectors.embed(text) if self.vectors else None

    def _names_within(self, text: str) -> dict[int, tuple[int, int]]:
        """Concepts named by a run of the text's words, with the longest such run, longest first."""
        words = phrase(text).plain
        found: dict[int, tuple[int, int]] = {}
        lengths = dict.fromkeys([len(words), *range(min(len(words), _LONGEST_PART), 0, -1)])
        for length in lengths:
            for start in range(len(words) - length + 1):
                part = " ".join(words[start : start + length])
                if len(part) > 2 or length == len(words):
                    for row in self.rows_of(self.exact.find(part)):
                        found.setdefault(row, (start, start + length))
        return found

    def _ancestors(self, row: int) -> dict[int, int]:
        """Steps up to each near ancestor, and 0 to the concept itself."""
        steps, queue = {row: 0}, [row]
        for below in queue:
            for parent in self.ontology.parent_rows(below).tolist():
                if parent not in steps and steps[below] < _STEPS_UP:
                    steps[parent] = steps[below] + 1
                    queue.append(parent)
        return steps

    def _find(self, text: str) -> Retrieved:
        asked = phrase(text)
        within = self.names_within(text)
        bm25_rows, scores = self._bm25.top(" ".join(asked.plain), 10, self.allowed)
        binomials = self.taxa.binomials(text) if self.taxa else np.zeros(0, np.int32)
        words = np.unique(self.names.word_terms(asked.words))
        head = self.names.word_terms([asked.head_word])
        stages = {
            "exact name": [row for row, run in within.items() if run == (0, len(asked.plain))],
            "genus initial": self.rows_of(binomials),
            "spelling": self.rows_of(
                self.names.trigrams.nearest(asked.trigrams, _NAMES_SCANNED), _FROM_SPELLING
            ),
            "words": self.rows_of(self.names.words.nearest(words, _NAMES_SCANNED), _FROM_WORDS),
            "embedding": self._meaning_alike(" ".join(asked.plain)),
            "BM25": bm25_rows[:_FROM_BM25].tolist(),
            "part of the text": list(islice(within, _MOST_HOMONYMS)),
            "head word": self.rows_of(self.names.words.nearest(head, 12), _FROM_HEAD),
            "head word's embedding": self._meaning_alike(asked.head_as_written)[:_FROM_HEAD],
        }
        leaders = chain.from_iterable(rows[:_WITH_PARENTS] for rows in stages.values())
        stages["hierarchy"] = self.permitted(chain.from_iterable(map(self._above, leaders)))
        sources = {row: name for name, rows in reversed(stages.items()) for row in rows}
        shares = scores / scores[0] if len(scores) and scores[0] > 0 else np.ones(len(scores))
        bm25 = dict(zip(bm25_rows.tolist(), shares.tolist(), strict=True))
        return Retrieved(asked, sources, bm25, binomials)

    def _nearest_in_meaning(self, text: str) -> list[int]:
        vector = self.vector(text)
        if self.vectors is None or vector is None or not text:
            return []
        return self.rows_of(self.vectors.nearest(vector, _NAMES_SCANNED), _FROM_MEANING)

    def _above(self, row: int) -> list[int]:
        parents: list[int] = self.ontology.parent_rows(row)[:3].tolist()
        return [*parents, *self.taxa.species_above(row)] if self.taxa else parents
