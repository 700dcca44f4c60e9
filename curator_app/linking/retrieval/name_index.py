"""An ontology's canonical names: whole, by their initials, by their trigrams and by their words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice

import numpy as np

from curator_app.linking.arrays import Ints
from curator_app.linking.retrieval.parts import derived_in_parts
from curator_app.linking.retrieval.postings import Postings, build_postings
from curator_app.linking.text.canonical import CANONICAL_VERSION, canonical
from curator_app.linking.text.spelling import stem
from curator_app.ontology import Ontology
from curator_app.ontology.strings import Arrays, StringLookup, StringTable
from curator_app.progress import Progress, silent, tracked

TRIGRAMS = 64**3
_NAMES_PER_CHUNK = 50_000
_BETWEEN_TEXTS = 63
_UNKNOWN_WORD = 1 << 30
_SYMBOLS = np.full(128, _BETWEEN_TEXTS, np.int32)
_SYMBOLS[[ord(letter) for letter in " abcdefghijklmnopqrstuvwxyz0123456789"]] = range(37)
_WITHOUT_INITIAL = frozenset(("of", "the", "and", "in", "with", "for", "to"))


class NameIndex:
    """Finds names by number. Every text that it is asked about must be canonical."""

    def __init__(self, ontology: Ontology, progress: Progress = silent) -> None:
        self.canonical = names = canonical_names(ontology, progress)

        def derived(kind: str, build: Callable[[Iterator[list[str]]], Arrays]) -> Arrays:
            chunks = _chunks(names, f"Indexing {kind}", progress)
            key = f"{kind}-2-{CANONICAL_VERSION}"
            return ontology.derived(key, lambda: build(chunks), progress)

        self.trigrams = Postings(derived("spellings", lambda c: build_postings(map(_trigrams, c))))
        arrays = derived("words", _index_words)
        self.words = Postings(arrays)
        self.last_words: Ints = arrays["last_words"]
        self._vocabulary = StringLookup.from_arrays(arrays, "vocabulary")
        self._whole = StringLookup.from_arrays(arrays, "whole")
        self._initials = StringLookup.from_arrays(derived("initials", _index_initials), "initials")
        self._term = lru_cache(1 << 16)(self._find_term)

    def exact(self, text: str) -> Ints:
        """The names with the same stems in the same order."""
        key = " ".join(map(stem, text.split()))
        return self._whole.find(key)[: None if key else 0]

    def with_initials(self, letters: str) -> Ints:
        """The names of several words that have these initials."""
        return self._initials.find(letters)[: None if letters else 0]

    def has_word(self, word: str) -> bool:
        """Whether any name has a word with this one's stem."""
        return self._term(stem(word)) != _UNKNOWN_WORD

    def word_terms(self, stems: Sequence[str]) -> Ints:
        """The term of each stem."""
        return np.array(list(map(self._term, stems)), np.int64)

    def _find_term(self, word: str) -> int:
        found = self._vocabulary.find(word)
        return int(found[0]) if len(found) else _UNKNOWN_WORD


def canonical_names(ontology: Ontology, progress: Progress = silent) -> StringTable:
    """Each of the ontology's names in its canonical spelling."""

    def spelt(first: int) -> Arrays:
        numbers = np.arange(first, min(first + _NAMES_PER_CHUNK, len(ontology.names)))
        names = map(canonical, ontology.names.take(numbers))
        return StringTable.from_strings(names).to_arrays("names")

    def joined(parts: list[Arrays]) -> Arrays:
        names = chain.from_iterable(StringTable.from_arrays(part, "names") for part in parts)
        return StringTable.from_strings(names).to_arrays("names")

    firsts = range(0, len(ontology.names), _NAMES_PER_CHUNK)
    key = f"canonical-{CANONICAL_VERSION}"
    arrays = derived_in_parts(ontology, key, firsts, spelt, joined, "Reading names", progress)
    return StringTable.from_arrays(arrays, "names")


def initials_of(words: Sequence[str]) -> str:
    """The first letters of the words that count, with numbers left whole."""
    return "".join([w if w.isdigit() else w[0] for w in words if w not in _WITHOUT_INITIAL])


def trigram_terms(text: str) -> Ints:
    """A text's distinct trigrams, as numbers."""
    return np.unique(_trigrams([canonical(text)])[0])


def _trigrams(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Each trigram of each text as a number, and how many each text has."""
    points = np.frombuffer("".join(f" {text} \n" for text in texts).encode("utf-32-le"), np.int32)
    # Letters of other scripts share the 26 spare symbols.
    symbols = np.where(points < 128, _SYMBOLS[points & 127], 37 + points % 26)
    between = symbols == _BETWEEN_TEXTS
    inside = ~(between[:-2] | between[1:-1] | between[2:])
    terms = symbols[:-2] << 12 | symbols[1:-1] << 6 | symbols[2:]
    return terms[inside], np.array(list(map(len, texts)))


def _chunks(names: StringTable, task: str, progress: Progress) -> Iterator[list[str]]:
    remaining = iter(names)
    for _ in tracked(range(0, len(names), _NAMES_PER_CHUNK), task, progress):
        yield list(islice(remaining, _NAMES_PER_CHUNK))


def _index_words(chunks: Iterator[list[str]]) -> Arrays:
    vocabulary: dict[str, int] = {}
    indexed, last_words = [], []

    def stemmed(names: list[str]) -> Iterator[str]:
        words = " ".join(names).split()
        stems = {word: stem(word) for word in dict.fromkeys(words)}
        numbers = {w: vocabulary.setdefault(each, len(vocabulary)) for w, each in stems.items()}
        terms = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
        counts = np.array([name.count(" ") + bool(name) for name in names])
        indexed.append((terms, counts))
        last_words.append(
            np.where(counts, np.append(terms, terms.dtype.type(-1))[counts.cumsum() - 1], -1)
        )
        return (" ".join(map(stems.__getitem__, name.split())) for name in names)

    whole = StringLookup.from_strings(chain.from_iterable(map(stemmed, chunks)))
    return {
        **build_postings(indexed),
        **whole.to_arrays("whole"),
        **StringLookup.from_strings(vocabulary).to_arrays("vocabulary"),
        "last_words": np.concatenate(last_words),
    }


def _index_initials(chunks: Iterator[list[str]]) -> Arrays:
    split = map(str.split, chain.from_iterable(chunks))
    initials = (initials_of(words) if words[1:] else "" for words in split)
    return StringLookup.from_strings(initials).to_arrays("initials")
