"""What a paper says that its words mean, as in "elk (Cervus canadensis)"."""

from __future__ import annotations

import re
from collections import Counter, defaultdict

from curator_app.linking.methods.combined.phrase import phrase
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.name_rules.plain import CapitalizedWords
from curator_app.linking.text.abbreviations import looks_abbreviated

_BRACKET = re.compile(r"(?<=\w)\s?[(\[]([^\W\d][^()\[\];,]{2,60})[)\];,]")
_BINOMIAL_AFTER_COMMA = re.compile(r"(?<=[a-z]{3}), ([A-Z][a-z]{2,} [a-z]{3,})(?=[,.;:]| \(|$)")
_WORDS_BEFORE = 5
_LOOK_BACK = 80


class Glosses:
    """The names that a document puts in brackets, by the words that they follow."""

    def __init__(self, text: str, retriever: NameRetriever, capitalized: CapitalizedWords) -> None:
        self._retriever, self._capitalized = retriever, capitalized
        self._by_last_word: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        scientific = retriever.rules.has_scientific_names
        for pattern in (_BRACKET, _BINOMIAL_AFTER_COMMA) if scientific else (_BRACKET,):
            for found in pattern.finditer(text):
                before = text[max(0, found.start() - _LOOK_BACK) : found.start()].split()
                if not looks_abbreviated(found[1]):
                    self._add(" ".join(before[-_WORDS_BEFORE:]), found[1])
                    if scientific and found[1][1:].islower():  # Cervus canadensis (elk)
                        self._add(found[1], " ".join(before[-2:]))

    def of(self, written: str, text: str) -> list[int]:
        """The concepts given for a mention, as written or spelt out, or for a text ending in it.

        The one that is given most often comes first.
        """
        retriever = self._retriever
        names = Counter(
            name
            for words in (phrase(written).words, phrase(text).words)
            if words
            for before, name in self._by_last_word.get(words[-1], ())
            if before[-len(words) :] == words
        )
        fitting = (
            retriever.rules.glossed_by(text, name, self._capitalized)
            for name, _ in names.most_common()
        )
        named = (retriever.rows_of(retriever.exact(name)) for name in fitting if name)
        return list(dict.fromkeys(row for rows in named for row in rows))

    def _add(self, glossed: str, name: str) -> None:
        if words := phrase(glossed).words:
            self._by_last_word[words[-1]].append((words, name))
