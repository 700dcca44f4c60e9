"""Looking a text up among genes' names. Nothing here depends on a document or a decision."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.retrieval.name_index import NameIndex
from curator_app.linking.retrieval.postings import Postings, TermSets
from curator_app.linking.text.canonical import CANONICAL_VERSION, canonical, stems
from curator_app.linking.text.gene_symbols import key_of, symbol_key, words_key
from curator_app.ontology import NameKind, Ontology
from curator_app.ontology.strings import Arrays, StringLookup
from curator_app.progress import Progress, tracked

_CACHED_TEXTS = 20_000
_MOST_HOMONYMS, _NEAREST = 60, 40
_KIND_OF_MATCH = {NameKind.LABEL: "symbol", NameKind.SYNONYM: "name", NameKind.ACRONYM: "alias"}
KINDS_OF_MATCH = ("symbol", "name", "alias", "other name", "words")


class Match(NamedTuple):
    """A gene's name that a text spells."""

    row: int
    name: str
    kind: str
    """One of `KINDS_OF_MATCH`."""


class Likeness(NamedTuple):
    """A gene's name that a text resembles, with the cosine between them."""

    row: int
    name: str
    cosine: float


class GeneLookup:
    """A family is the genes that have one symbol, in whichever species and letter case."""

    def __init__(self, ontology: Ontology, progress: Progress) -> None:
        self.ontology = ontology
        self._index = NameIndex(ontology, progress)
        arrays = ontology.derived(
            f"genes 1 {CANONICAL_VERSION}", lambda: self._build(progress), progress
        )
        self._symbols = StringLookup.from_arrays(arrays, "symbols")
        self._words = StringLookup.from_arrays(arrays, "words")
        self.families: Ints = arrays["families"]
        """For each row, the first row with its symbol."""
        self.matches = lru_cache(_CACHED_TEXTS)(self._matches)
        self.by_words = lru_cache(_CACHED_TEXTS)(self._by_words)
        self.by_spelling = lru_cache(_CACHED_TEXTS)(self._by_spelling)
        self.family_rows = lru_cache(_CACHED_TEXTS)(self._family_rows)
        self.name_stems = lru_cache(_CACHED_TEXTS)(self._name_stems)

    def is_name(self, text: str) -> bool:
        return any(match.kind != "words" for match in self.matches(text))

    def with_symbol(self, key: str) -> list[int]:
        """The rows whose symbol has this `key_of`."""
        names = self._symbols.find(key)
        labels = names[self.ontology.name_kinds[names] == NameKind.LABEL]
        rows: list[int] = self.ontology.name_rows[labels[:_MOST_HOMONYMS]].tolist()
        return rows

    def _matches(self, text: str) -> list[Match]:
        if not (key := key_of(text)):
            return []
        kinds, same = self.ontology.name_kinds, self._symbols.find(key)
        same = same[np.argsort(kinds[same], kind="stable")][:_MOST_HOMONYMS]
        found = [(name, _KIND_OF_MATCH.get(kinds[name], "other name")) for name in same.tolist()]
        if words := words_key(canonical(text)):
            alike = self._words.find(words)[:_MOST_HOMONYMS].tolist()
            found += [(name, "words") for name in alike if name not in same]
        rows, names = self.ontology.name_rows, self.ontology.names
        return [Match(int(rows[name]), names[name], kind) for name, kind in found]

    def _by_words(self, text: str) -> list[Likeness]:
        return self._nearest(self._index.words, self._index.word_sets([stems(text)]))

    def _by_spelling(self, text: str) -> list[Likeness]:
        return self._nearest(self._index.trigrams, self._index.trigram_sets([canonical(text)]))

    def _nearest(self, postings: Postings, asked: TermSets) -> list[Likeness]:
        names = postings.nearest(asked, _NEAREST).names[:_NEAREST]
        shared = postings.shared(asked, np.zeros_like(names), names)
        cosines = shared / postings.norms[names] / np.sqrt(asked.totals()[0])
        rows, texts = self.ontology.name_rows[names].tolist(), self.ontology.names.take(names)
        return list(map(Likeness, rows, texts, cosines.tolist()))

    def _family_rows(self, row: int) -> list[int]:
        return self.with_symbol(key_of(self.ontology.label_of(row)))

    def _name_stems(self, row: int) -> frozenset[str]:
        return frozenset(word for word in stems(self.ontology.definition_of(row)) if word[2:])

    def _build(self, progress: Progress) -> Arrays:
        names = list(self._index.canonical)
        keys = list(map(symbol_key, tracked(names, "Indexing symbols", progress)))
        first: dict[str, int] = {}
        labels = map(keys.__getitem__, self.ontology.name_starts[:-1].tolist())
        families = [first.setdefault(label, row) for row, label in enumerate(labels)]
        return {
            **StringLookup.from_strings(keys).to_arrays("symbols"),
            **StringLookup.from_strings(map(words_key, names)).to_arrays("words"),
            "families": np.array(families, np.int32),
        }
