"""An ontology's canonical names: whole, by their initials, by their trigrams and by their words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, islice

import numpy as np

from curator_app.linking.arrays import Groups, Ints
from curator_app.linking.retrieval.parts import derived_in_parts
from curator_app.linking.retrieval.postings import Postings, TermSets, build_postings
from curator_app.linking.text.canonical import CANONICAL_VERSION, canonical
from curator_app.linking.text.heads import head_position
from curator_app.linking.text.spelling import stem
from curator_app.ontology import Ontology
from curator_app.ontology.strings import Arrays, StringLookup, StringTable
from curator_app.progress import Progress, silent, tracked

TRIGRAMS = 64**3
_NAMES_PER_CHUNK = 50_000
_BETWEEN_TEXTS = 63
_SYMBOLS = np.full(128, _BETWEEN_TEXTS, np.int32)
_SYMBOLS[[ord(letter) for letter in " abcdefghijklmnopqrstuvwxyz0123456789"]] = range(37)
_WITHOUT_INITIAL = frozenset(("of", "the", "and", "in", "with", "for", "to"))


class NameIndex:
    """Finds names by number. Every text that it is asked about must be canonical."""

    def __init__(self, ontology: Ontology, progress: Progress = silent) -> None:
        self.canonical = names = canonical_names(ontology, progress)

        def derived(kind: str, build: Callable[[Iterator[list[str]]], Arrays]) -> Arrays:
            chunks = _chunks(names, f"Indexing {kind}", progress)
            key = f"{kind}-{3 if kind == 'words' else 2}-{CANONICAL_VERSION}"
            return ontology.derived(key, lambda: build(chunks), progress)

        self.trigrams = Postings(derived("spellings", lambda c: build_postings(map(_trigrams, c))))
        arrays = derived("words", _index_words)
        self.words = Postings(arrays)
        self.spelt_words = StringTable.from_arrays(arrays, "spelt_words")
        """Every word that a name has, before it is stemmed."""
        self.word_starts: Ints = arrays["word_starts"]
        self.name_words: Ints = arrays["name_words"]
        """The words of each name in their order, as positions in `spelt_words`."""
        self.spelt_terms: Ints = arrays["spelt_terms"]
        """The term of each of `spelt_words`."""
        self.heads: Ints = arrays["heads"]
        """The position of each name's head among its words."""
        self.head_terms: Ints = arrays["head_terms"]
        self.last_words: Ints = arrays["last_words"]
        """The terms of each name's head, and of its last word."""
        self._vocabulary = StringLookup.from_arrays(arrays, "vocabulary")
        self._whole = StringLookup.from_arrays(arrays, "whole")
        self._initials = StringLookup.from_arrays(derived("initials", _index_initials), "initials")
        self.term = lru_cache(1 << 16)(self._find_term)

    def exact(self, text: str) -> Ints:
        """The names with the same stems in the same order."""
        return self.with_stems(list(map(stem, text.split())))

    def with_stems(self, stems: Sequence[str]) -> Ints:
        """The names that have just these stems, in this order."""
        return self._whole.find(" ".join(stems))[: None if stems else 0]

    def in_runs(self, stems: Sequence[str], runs: Sequence[slice]) -> list[tuple[slice, Ints]]:
        """Those runs of the stems that are names, each with its names."""
        found = self._whole.find_each([" ".join(stems[run]) for run in runs])
        return [(runs[at], names) for at, names in found]

    def with_initials(self, letters: str) -> Ints:
        """The names of several words that have these initials."""
        return self._initials.find(letters)[: None if letters else 0]

    def has_word(self, word: str) -> bool:
        """Whether any name has a word with this one's stem."""
        return self.term(stem(word)) >= 0

    def word_terms(self, stems: Iterable[str]) -> Ints:
        """The term of each stem. Those that no name has get terms of their own."""
        unknown: dict[str, int] = {}
        terms = [
            term
            if (term := self.term(word)) >= 0
            else unknown.setdefault(word, self.words.term_count + len(unknown))
            for word in stems
        ]
        return np.array(terms, np.int64)

    def word_sets(self, texts: Sequence[Sequence[str]]) -> TermSets:
        """Texts, given as their stems, as `words` takes them."""
        terms = self.word_terms(chain.from_iterable(texts))
        return self.words.weighed(terms, np.array(list(map(len, texts)), np.intp))

    def trigram_sets(self, texts: Sequence[str]) -> TermSets:
        """Texts as `trigrams` takes them."""
        return self.trigrams.weighed(*_trigrams(texts))

    def _find_term(self, word: str) -> int:
        """-1 for a stem that no name has."""
        found = self._vocabulary.find(word)
        return int(found[0]) if len(found) else -1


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


def _trigrams(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Each trigram of each text as a number, and how many each text has."""
    points = np.frombuffer("".join(f" {text} \n" for text in texts).encode("utf-32-le"), np.int32)
    # Letters of other scripts share the 26 spare symbols.
    symbols = np.where(points < 128, _SYMBOLS[points & 127], 37 + points % 26)
    between = symbols == _BETWEEN_TEXTS
    inside = ~(between[:-2] | between[1:-1] | between[2:])
    terms = symbols[:-2] << 12 | symbols[1:-1] << 6 | symbols[2:]
    return terms[inside], np.array(list(map(len, texts)), np.intp)


def _chunks(names: StringTable, task: str, progress: Progress) -> Iterator[list[str]]:
    remaining = iter(names)
    for _ in tracked(range(0, len(names), _NAMES_PER_CHUNK), task, progress):
        yield list(islice(remaining, _NAMES_PER_CHUNK))


def _index_words(chunks: Iterator[list[str]]) -> Arrays:
    spelt: dict[str, int] = defaultdict(count().__next__)
    sequences, sizes, heads = [], [], []

    def stemmed(names: list[str]) -> Iterator[str]:
        split = list(map(str.split, names))
        words = list(chain.from_iterable(split))
        sequences.append(np.fromiter(map(spelt.__getitem__, words), np.int32, len(words)))
        sizes.append(np.array(list(map(len, split)), np.int32))
        heads.append(np.array(list(map(head_position, split)), np.int32))
        stems = {word: stem(word) for word in dict.fromkeys(words)}
        return (" ".join(map(stems.__getitem__, name)) for name in split)

    whole = StringLookup.from_strings(chain.from_iterable(map(stemmed, chunks)))
    vocabulary: dict[str, int] = defaultdict(count().__next__)
    terms = np.array([vocabulary[stem(word)] for word in spelt], np.int32)
    names, words = Groups(np.concatenate(sizes)), np.concatenate(sequences)
    in_order = np.append(terms[words], np.int32(-1))
    return {
        **build_postings(zip(map(terms.take, sequences), sizes, strict=True)),
        **whole.to_arrays("whole"),
        **StringLookup.from_strings(vocabulary).to_arrays("vocabulary"),
        **StringTable.from_strings(spelt).to_arrays("spelt_words"),
        "spelt_terms": terms,
        "name_words": words,
        "word_starts": names.starts.astype(np.int32),
        "heads": np.concatenate(heads),
        "head_terms": np.where(names.sizes, in_order[names.firsts + np.concatenate(heads)], -1),
        "last_words": np.where(names.sizes, in_order[names.starts[1:] - 1], -1),
    }


def _index_initials(chunks: Iterator[list[str]]) -> Arrays:
    split = map(str.split, chain.from_iterable(chunks))
    initials = (initials_of(words) if words[1:] else "" for words in split)
    return StringLookup.from_strings(initials).to_arrays("initials")
