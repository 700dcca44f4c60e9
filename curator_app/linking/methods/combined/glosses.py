"""What a paper says that its words mean, as in "elk (Cervus canadensis)"."""

from __future__ import annotations

import re
from collections import defaultdict

from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.methods.combined.taxa import CapitalizedWords
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.ontology.concept import NameKind

_BRACKET = re.compile(r"(?<=\w)\s?[(\[]([^\W\d][^()\[\];,]{2,60})[)\];,]")
_BINOMIAL_AFTER_COMMA = re.compile(r"(?<=[a-z]{3}), ([A-Z][a-z]{2,} [a-z]{3,})(?=[,.;:]| \(|$)")
_WORDS_BEFORE = 5
_LOOK_BACK = 80


class Glosses:
    """The names that a document puts in brackets, by the words that they follow."""

    def __init__(self, text: str, retriever: NameRetriever, capitalized: CapitalizedWords) -> None:
        self._retriever, self._capitalized = retriever, capitalized
        self._by_last_word: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        for pattern in (_BRACKET, _BINOMIAL_AFTER_COMMA) if retriever.taxa else (_BRACKET,):
            for found in pattern.finditer(text):
                before = text[max(0, found.start() - _LOOK_BACK) : found.start()].split()
                if not looks_abbreviated(found[1]):
                    self._add(" ".join(before[-_WORDS_BEFORE:]), found[1])
                    if retriever.taxa and found[1][1:].islower():  # Cervus canadensis (elk)
                        self._add(found[1], " ".join(before[-2:]))

    def of(self, written: str, text: str) -> list[int]:
        """The concepts given for a mention, as written or spelt out, or for a text ending in it."""
        retriever = self._retriever
        names = dict.fromkeys(
            name
            for words in (phrase(written).words, phrase(text).words)
            if words
            for before, name in self._by_last_word.get(words[-1], ())
            if before[-len(words) :] == words
        )
        rows = list(dict.fromkeys(row for name in names for row in self._rows_named(name)))
        if not rows or not (taxa := retriever.taxa):
            return rows
        # A parasite in brackets after its host is no gloss.
        classes = set(map(taxa.class_of, retriever.rows_of(retriever.exact(text))))
        akin = [row for row in rows if not classes or taxa.class_of(row) in classes]
        return [] if self._is_binomial(text) else akin

    def _add(self, glossed: str, name: str) -> None:
        if words := phrase(glossed).words:
            self._by_last_word[words[-1]].append((words, name))

    def _rows_named(self, name: str) -> list[int]:
        retriever = self._retriever
        if retriever.taxa:
            name = retriever.taxa.binomial_in(name, self._capitalized)
            if not self._is_binomial(name):
                return []
        return retriever.rows_of(retriever.exact(name))

    def _is_binomial(self, text: str) -> bool:
        """A scientific name needs no gloss, and only such a name is one."""
        retriever = self._retriever
        kinds = retriever.ontology.name_kinds[retriever.exact(text)].tolist()
        return " " in text and text[0].isupper() and any(kind <= NameKind.SYNONYM for kind in kinds)
