"""A document as the ranker reads it: one sense for all mentions of a text with one meaning."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from curator_app.corpus.model import Document, Mention
from curator_app.linking.methods.combined.lookup import Lookup
from curator_app.linking.models.reranker import fingerprint
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.linking.text.preprocessing import Preprocessing
from curator_app.linking.text.spelling import loose_words, singular_key

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\]]{2}[.!?])\s+(?=[A-Z])|\n")
_BESIDE = 16
"""Characters between two mentions that name one thing, as in "E. coli strain K-12"."""


@dataclass(eq=False)
class Sense:
    text: str
    """What is looked up: the mention, spelt out."""
    written: str
    numbers: list[int] = field(default_factory=list)
    """The positions of its mentions in the document."""
    follows: Counter[Sense] = field(default_factory=Counter)
    """How often each other sense is the last one mentioned before it."""
    beside: set[Sense] = field(default_factory=set)

    @cached_property
    def key(self) -> str:
        return singular_key(self.text)

    @cached_property
    def written_key(self) -> str:
        return singular_key(self.written)


class Reading:
    """Holds no answers, so it lasts while they change."""

    def __init__(self, document: Document, steps: Preprocessing, lookup: Lookup) -> None:
        self.text = document.text
        self._starts = [mention.start for mention in document.mentions]
        self.sense_of: list[Sense] = []
        senses: dict[tuple[object, ...], Sense] = {}
        texts = steps.spelt_out(document)
        if (taxa := lookup.taxa) and steps.abbreviations:
            spelt = {text: taxa.spelt_out(text, document.text) for text in set(texts)}
            texts = [spelt[text] for text in texts]
        for number, (mention, text) in enumerate(zip(document.mentions, texts, strict=True)):
            own = Sense(text, mention.text)
            sense = senses.setdefault((own.key, looks_abbreviated(mention.text)), own)
            if lookup.tells_apart(text, sense.text):
                sense = senses.setdefault((text.lower(),), own)
            sense.numbers.append(number)
            self.sense_of.append(sense)
        self.senses = sorted(senses.values(), key=lambda each: self._starts[each.numbers[0]])
        self._note_neighbours(document.mentions)
        self._sentence_words: dict[int, frozenset[str]] = {}

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(loose_words(self.text))

    def sentence_words(self, number: int) -> frozenset[str]:
        """The words of the sentence around a mention."""
        sentence = bisect_right(self._sentence_starts, self._starts[number])
        if sentence not in self._sentence_words:
            start, end = [*self._sentence_starts, len(self.text)][sentence - 1 : sentence + 1]
            self._sentence_words[sentence] = frozenset(loose_words(self.text[start:end]))
        return self._sentence_words[sentence]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(found.end() for found in _SENTENCE_END.finditer(self.text))]

    def _note_neighbours(self, mentions: tuple[Mention, ...]) -> None:
        last: int | None = None  # the latest mention of another sense than the current one
        previous: int | None = None
        for number in sorted(range(len(mentions)), key=self._starts.__getitem__):
            sense = self.sense_of[number]
            if previous is not None and self.sense_of[previous] is not sense:
                last = previous
            if last is not None:
                sense.follows[self.sense_of[last]] += 1
                between = self.text[mentions[last].end : mentions[number].start]
                if len(between) <= _BESIDE and not re.search(r"[,;]|\b(?:and|or)\b", between):
                    sense.beside.add(self.sense_of[last])
            previous = number
