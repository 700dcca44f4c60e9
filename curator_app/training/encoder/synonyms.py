"""Batches of texts that name the same concept, for training the static encoder."""

from __future__ import annotations

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from curator_app.linking.text.canonical import canonical
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.linking.text.spelling import singular
from curator_app.ontology import NameKind, Ontology
from curator_app.training.made_up import made_up_value
from curator_app.training.request import TrainingSource

SynonymPair = tuple[int, int, int]
"""The numbers of a query text and of the name that it should find, and that name's concept."""

_RESERVED_ONE_IN = 12
_MOST_NAMES, _MOST_WORDS, _DEFINITION_WORDS = 24, 10, 16
_PAIRS_PER_CONCEPT = 3
"""A source too large to give each concept this many pairs is sampled."""
_LOOKALIKES_IN_A_ROW = 8
_SHARE_OF_CHILDREN, _SHARE_OF_DEFINITIONS, _SHARE_TO_LABELS = 0.12, 0.12, 0.5
_SHARE_MADE_UP = 0.12
"""From these it learns that a dose, a code or "unspecified" says little."""
_FIRST_CLAUSE = re.compile(r"[^.;]*")


def is_reserved(label: str) -> bool:
    """A first encoder never sees these concepts, so that their synonyms can test it."""
    return zlib.crc32(canonical(label).encode()) % _RESERVED_ONE_IN == 0


class SynonymSets:
    """One source's concepts with their names, definitions and mentions, as numbered texts."""

    def __init__(
        self, source: TrainingSource, texts: dict[str, int], reserve: bool, rng: random.Random
    ) -> None:
        self._texts, self._rng = texts, rng
        self._ontology = ontology = source.ontology
        self._mentions: dict[int, list[int]] = {}
        for document in source.documents:
            spelt_out = Preprocessing().spelt_out(document)
            for mention, text in zip(document.mentions, spelt_out, strict=True):
                row = ontology.row(mention.concepts[0]) if len(mention.concepts) == 1 else None
                if row is not None:
                    self._mentions.setdefault(row, []).append(self._number(canonical(text)))
        for value in source.values:
            for row in map(ontology.row, value.mentions[0].concepts):
                if row is not None:
                    self._mentions.setdefault(row, []).append(self._number(canonical(value.text)))
        self._mentions = {row: _dampened(texts) for row, texts in self._mentions.items()}
        rows = _worth_learning(ontology)
        rows = rng.sample(rows, min(len(rows), source.synonyms // _PAIRS_PER_CONCEPT))
        self._names: dict[int, list[int]] = {}
        self._definitions: dict[int, int] = {}
        self._made_up: dict[int, int] = {}
        self._label_words: dict[int, list[str]] = {}
        for row in dict.fromkeys([*rows, *self._mentions]):
            if not (reserve and is_reserved(ontology.label_of(row))):
                self._read(row)

    def batches(self, size: int) -> Iterator[list[SynonymPair]]:
        """Endless batches, in which siblings and concepts that share a word stand together."""
        rng, rows = self._rng, list(self._names)
        rows += [row for row in rows for _ in self._mentions.get(row, ())]
        while rows:
            rng.shuffle(rows)
            by_parent = rng.random() < 0.4
            rows.sort(key=self._a_parent if by_parent else self._a_word)
            step = _LOOKALIKES_IN_A_ROW
            runs = [rows[first : first + step] for first in range(0, len(rows), step)]
            rng.shuffle(runs)
            pairs = list(map(self._pair, chain.from_iterable(runs)))
            pairs = [pair for pair in pairs if pair[0] != pair[1] or rng.random() < 0.3] or pairs
            yield from (pairs[first : first + size] for first in range(0, len(pairs), size))

    def _a_parent(self, row: int) -> str:
        return str(self._rng.choice(self._ontology.parent_rows(row).tolist() or [row]))

    def _a_word(self, row: int) -> str:
        return self._rng.choice(self._label_words[row])

    def _pair(self, row: int) -> SynonymPair:
        rng, names = self._rng, self._names[row]
        if row in self._mentions and rng.randrange(len(self._mentions[row]) + 1):
            name = names[0] if rng.random() < _SHARE_TO_LABELS else rng.choice(names)
            return rng.choice(self._mentions[row]), name, row
        if rng.random() < _SHARE_MADE_UP:
            return self._made_up[row], names[0], row
        # A concept with one name has only its definition and its parents to teach with.
        draw = rng.random() / (1 if len(names) > 1 else 2)
        if draw < _SHARE_OF_CHILDREN:
            parent = int(self._a_parent(row))
            if parent in self._names:
                return rng.choice(names), self._names[parent][0], parent
        elif draw < _SHARE_OF_CHILDREN + _SHARE_OF_DEFINITIONS and row in self._definitions:
            return self._definitions[row], names[0], row
        query, name = rng.sample(names, 2) if len(names) > 1 else names * 2
        return query, name, row

    def _read(self, row: int) -> None:
        concept = self._ontology.concept(self._ontology.ids[row])
        by_bag: dict[frozenset[str], str] = {}  # "Injury, Skin" adds nothing to "Skin Injuries"
        for name in map(canonical, (concept.label, *concept.synonyms)):
            if 0 < len(words := name.split()) <= _MOST_WORDS:
                by_bag.setdefault(frozenset(map(singular, words)), name)
        if names := list(by_bag.values())[:_MOST_NAMES]:
            self._names[row] = list(map(self._number, names))
            self._label_words[row] = names[0].split()
            value = made_up_value(self._ontology, row, concept.label, self._rng)
            self._made_up[row] = self._number(canonical(value))
            clause = _FIRST_CLAUSE.match(concept.definition)
            if clause and (words := canonical(clause[0]).split()[:_DEFINITION_WORDS]):
                self._definitions[row] = self._number(" ".join(words))

    def _number(self, text: str) -> int:
        return self._texts.setdefault(text, len(self._texts))


def _dampened(texts: list[int]) -> list[int]:
    """A text that is written a hundred times stands seven times."""
    return [text for text, count in Counter(texts).items() for _ in range(count.bit_length())]


def _worth_learning(ontology: Ontology) -> list[int]:
    """In a taxonomy only the taxa with common names, as Latin ones are told by their letters."""
    if not ontology.is_taxonomy:
        return list(range(len(ontology)))
    return sorted(set(ontology.name_rows[ontology.name_kinds == NameKind.COMMON].tolist()))
