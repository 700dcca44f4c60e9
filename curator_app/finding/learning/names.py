"""What an ontology's names say of a text, through the indexes that the linker searches."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from curator_app.finding.dictionary import NameMatcher
from curator_app.linking.arrays import Flags
from curator_app.linking.name_rules import rules_for
from curator_app.linking.retrieval.name_index import NameIndex
from curator_app.linking.text.canonical import stems
from curator_app.ontology import Ontology
from curator_app.progress import Progress

_CACHED = 50_000
_NAMES_SCANNED = 2_000


class NameOpinion:
    """Only the `allowed` rows count as names of the type."""

    def __init__(self, ontology: Ontology, allowed: Flags | None, progress: Progress) -> None:
        self.ontology = ontology
        self.matcher = NameMatcher(ontology, allowed, progress)
        self._allowed = allowed
        self._rules = rules_for(ontology)
        self._index = NameIndex(ontology, progress)
        self._last_words = np.bincount(self._index.last_words[self._index.last_words >= 0])
        self.likeness = lru_cache(_CACHED)(self._likeness)
        self.name_of = lru_cache(_CACHED)(self._name_of)
        self.word_use = lru_cache(_CACHED)(self._word_use)

    def is_allowed(self, name: int) -> bool:
        return self._allowed is None or bool(self._allowed[self.ontology.name_rows[name]])

    def is_listed(self, text: str) -> bool:
        """Whether an allowed concept has a name that is spelt so."""
        return (name := self.name_of(text)) is not None and self.is_allowed(name)

    def everyday_words(self, text: str) -> list[str]:
        """What a paper may go on to call the concept that has this name."""
        name = self.name_of(text) if " " in text else None
        return (
            [] if name is None else self._rules.everyday_words(int(self.ontology.name_rows[name]))
        )

    def _name_of(self, text: str) -> int | None:
        """The number of the best name spelt like `text`: an allowed one, and a label, if any."""
        names: list[int] = self.matcher.names_spelt_like(text).tolist()
        kinds = self.ontology.name_kinds
        return min(names, key=lambda name: (not self.is_allowed(name), kinds[name]), default=None)

    def _likeness(self, text: str) -> float:
        """From 0 to 1: the cosine between the text's words and those of the nearest name."""
        postings = self._index.words
        asked = self._index.word_sets([stems(text)])
        lists = sorted(filter(len, map(postings.names_with, asked.terms.tolist())), key=len)
        if not lists:
            return 0.0
        names = np.concatenate(lists[:2])  # the nearest name has one of the rarest words
        if self._allowed is not None:
            names = names[self._allowed[self.ontology.name_rows[names]]]
        if len(names) > _NAMES_SCANNED:
            names = names[np.argpartition(postings.norms[names], _NAMES_SCANNED)[:_NAMES_SCANNED]]
        shared = postings.shared(asked, np.zeros_like(names), names) / postings.norms[names]
        return float(shared.max(initial=0) / np.sqrt(asked.totals()[0]))

    def _word_use(self, word: str) -> tuple[int, int]:
        """How many names hold the word, and how many end with it."""
        terms = self._index.word_terms(stems(word)[:1]).tolist()
        if not terms:
            return 0, 0
        ending = self._last_words[terms[0]] if terms[0] < len(self._last_words) else 0
        return len(self._index.words.names_with(terms[0])), int(ending)
