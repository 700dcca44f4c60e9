"""A document as the ranker reads it: one query for all mentions of a text with one meaning."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from curator_app.corpus.model import Document, Mention
from curator_app.linking.methods.combined.glosses import Glosses
from curator_app.linking.methods.combined.retriever import NameRetriever
from curator_app.linking.models.reranker import fingerprint
from curator_app.linking.name_rules.plain import CapitalizedWords
from curator_app.linking.text.abbreviations import looks_abbreviated
from curator_app.linking.text.canonical import stems
from curator_app.linking.text.group_keys import group_key
from curator_app.linking.text.meaning import is_prose
from curator_app.linking.text.preprocessing import Preprocessing

_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\]]{2}[.!?])\s+(?=[A-Z])|\n")
_BESIDE = 16
"""Characters between two mentions that name one thing, as in "E. coli strain K-12"."""


@dataclass(eq=False)
class Query:
    """The mentions of one document that have the same text and meaning."""

    text: str
    """What is looked up: the mention, spelt out."""
    written: str
    stated: dict[int, str] = field(default_factory=dict)
    """The concept that it states outright, if any, and how it does."""
    numbers: list[int] = field(default_factory=list)
    """The positions of its mentions in the document."""
    place: int = 0
    """Its position among the document's queries, by first mention."""
    follows: Counter[Query] = field(default_factory=Counter)
    """How often each other query is the last one mentioned before it."""
    beside: set[Query] = field(default_factory=set)
    glosses: list[int] = field(default_factory=list)
    """The concepts that the document names in brackets beside it."""
    key: str = field(init=False)
    written_key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = group_key(self.text, False)
        self.written_key = group_key(self.written, False)


class ParsedDocument:
    """Holds no answers, so it lasts while they change."""

    def __init__(self, document: Document, steps: Preprocessing, retriever: NameRetriever) -> None:
        self.text = document.text
        self._cells = " ".join(document.cells.values())
        self._starts = [mention.start for mention in document.mentions]
        self.query_of: list[Query] = []
        queries: dict[tuple[object, ...], Query] = {}
        texts = steps.spelt_out(document)
        capitalized = CapitalizedWords(f"{document.text} {self._cells}")
        if steps.abbreviations:
            spelt = {text: retriever.rules.spelt_out(text, capitalized) for text in set(texts)}
            texts = [spelt[text] for text in texts]
        in_prose = is_prose(document)
        by_text: dict[tuple[str, str], Query] = {}
        for number, (mention, text) in enumerate(zip(document.mentions, texts, strict=True)):
            if (mention.text, text) not in by_text:
                stated = retriever.stated(mention.text.strip(), in_prose)
                own = Query(retriever.as_listed(text), mention.text, stated)
                query = queries.setdefault((own.key, looks_abbreviated(mention.text), *stated), own)
                if retriever.tells_apart(own.text, query.text):
                    query = queries.setdefault((own.text.lower(),), own)
                by_text[mention.text, text] = query
            query = by_text[mention.text, text]
            query.numbers.append(number)
            self.query_of.append(query)
        self.queries = sorted(queries.values(), key=lambda query: self._starts[query.numbers[0]])
        for place, query in enumerate(self.queries):
            query.place = place
        self.most_frequent = sorted(self.queries, key=lambda query: -len(query.numbers))
        self._note_neighbours(document.mentions)
        self._sentence_words: dict[int, frozenset[str]] = {}
        self.has_context = in_prose or bool(self._cells) or len(document.mentions) > 1
        """Whether it says more than its one mention does."""
        if in_prose:
            self._note_glosses(Glosses(document.text, retriever, capitalized))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*map(self._words_of, range(1, len(self._sentence_starts))))

    def sentence_words(self, number: int) -> frozenset[str]:
        """The words of the sentence around a mention, or of its row in a sheet."""
        return self._words_of(bisect_right(self._sentence_starts, self._starts[number]))

    def _words_of(self, sentence: int) -> frozenset[str]:
        if sentence not in self._sentence_words:
            start, end = self._sentence_starts[sentence - 1 : sentence + 1]
            self._sentence_words[sentence] = frozenset(
                stems(f"{self.text[start:end]} {self._cells}")
            )
        return self._sentence_words[sentence]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [
            0,
            *(found.end() for found in _SENTENCE_END.finditer(self.text)),
            len(self.text) + 1,
        ]

    def _note_glosses(self, glosses: Glosses) -> None:
        for query in self.queries:
            query.glosses = glosses.of(query.written, query.text)

    def _note_neighbours(self, mentions: tuple[Mention, ...]) -> None:
        last: int | None = None  # the latest mention of another query than the current one
        previous: int | None = None
        for number in sorted(range(len(mentions)), key=self._starts.__getitem__):
            query = self.query_of[number]
            if previous is not None and self.query_of[previous] is not query:
                last = previous
            if last is not None:
                query.follows[self.query_of[last]] += 1
                start = mentions[last].end
                between = self.text[start : min(mentions[number].start, start + _BESIDE + 1)]
                if len(between) <= _BESIDE and not re.search(r"[,;]|\b(?:and|or)\b", between):
                    query.beside.add(self.query_of[last])
            previous = number
