"""Ranking a sheet by its distinct values, so that the work does not grow with its rows.

A row's other cells matter only where they complete a proposal's name, as "bovine" does for
"mastitis", or spell out the value's abbreviation. Only those rows are ranked again, once for
each such context.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from curator_app.corpus.model import Document, Mention
from curator_app.corpus.sheets.model import BETWEEN_CELLS
from curator_app.corpus.sheets.values import is_missing_value
from curator_app.linking.method import Method, Ranking
from curator_app.linking.text.spelling import normalized, singular
from curator_app.progress import Progress, silent

_IDLE_WORDS = frozenset(("a", "an", "and", "from", "in", "of", "or", "the", "to", "with"))
_SHORTEST_WORD = 3
_WORDY_CELL = re.compile(r"(?<![^\t])[^\t]*?[^\W\d_]{3}(?![\w.-]*\d)[^\t]*")
_PROPOSALS_CONSULTED = 10


class _Value(NamedTuple):
    type: str
    text: str
    context: str = ""


class SheetValues(Method):
    """Wraps a method, which sees a sheet's value once, and any other document as it is."""

    def __init__(self, method: Method) -> None:
        super().__init__(method.ontology, method.settings, method.context)
        self.name = method.name  # type: ignore[misc]
        self.method = method
        self._answers_by_row: dict[tuple[str, int], tuple[Mention, ...]] = {}
        self._answers: dict[_Value, Counter[Mention]] = {}
        self._taught: dict[_Value, tuple[Mention, ...]] = {}
        self._rankings: dict[tuple[_Value, int], Ranking] = {}
        self._completions: dict[_Value, list[frozenset[str]]] = {}

    @property
    def version(self) -> str:
        return self.method.version

    def remember(self, documents: Iterable[Document]) -> None:
        lessons: list[Document] = []
        touched: dict[_Value, None] = {}
        for document in documents:
            if document.cells:
                touched.update(dict.fromkeys(self._count(document)))
            else:
                lessons.append(document)
        for value in touched:
            if (answers := self._answers_to_teach(value)) != self._taught.get(value):
                self._taught[value] = answers
                lessons.append(replace(value_document(*value), mentions=answers))
        if lessons:
            self.method.remember(lessons)
            self._forget_rankings()

    def refit(self, progress: Progress = silent) -> None:
        self.method.refit(progress)
        self._forget_rankings()

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_some(document, range(len(document.mentions)), k)

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        if not document.cells:
            return self.method.rank_some(document, numbers, k)
        return self._rank_cells([(document, document.mentions[n]) for n in numbers], k, silent)

    def rank_all(
        self, documents: Iterable[Document], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        listed = list(documents)
        texts = [each for each in listed if not each.cells]
        of_texts = iter(self.method.rank_all(texts, k, progress) if texts else ())
        cells = [(each, mention) for each in listed if each.cells for mention in each.mentions]
        of_cells = iter(self._rank_cells(cells, k, progress))
        return [
            [next(of_cells) for _ in each.mentions] if each.cells else next(of_texts)
            for each in listed
        ]

    def _count(self, row: Document) -> list[_Value]:
        """Take a row's answers in place of its earlier ones. Returns the values concerned."""
        key = row.id, hash(row.text)
        old = self._answers_by_row.pop(key, ())
        new = tuple(_alone(each) for each in row.mentions if each.labelled or each.rejected)
        if new:
            self._answers_by_row[key] = new
        for answers, sign in ((old, -1), (new, 1)):
            for each in answers:
                self._answers.setdefault(_Value(each.type, each.text), Counter())[each] += sign
        return [_Value(each.type, each.text) for each in (*old, *row.mentions)]

    def _answers_to_teach(self, value: _Value) -> tuple[Mention, ...]:
        """Each answer once, and the commonest twice where the rows disagree."""
        counts = (+self._answers[value]).most_common() if value in self._answers else []
        answers = tuple(answer for answer, _ in counts)
        prevails = len(counts) > 1 and counts[0][1] > counts[1][1]
        return (answers[0], *answers) if prevails else answers or value_document(*value).mentions

    def _forget_rankings(self) -> None:
        self._rankings, self._completions = {}, {}

    def _rank_cells(
        self, cells: Sequence[tuple[Document, Mention]], k: int, progress: Progress
    ) -> list[Ranking]:
        values = [_Value(mention.type, mention.text) for _, mention in cells]
        consulted = max(k, _PROPOSALS_CONSULTED)
        rankings = self._ranked(values, consulted, progress)
        for value, ranking in rankings.items():
            if value not in self._completions:
                self._completions[value] = _completions(value.text, ranking)
        placed = [
            value._replace(context=context)
            if (context := _context(row, mention, self._completions[value]))
            else value
            for (row, mention), value in zip(cells, values, strict=True)
        ]
        rankings |= self._ranked([each for each in placed if each.context], consulted, progress)
        if k < consulted:
            rankings = {v: replace(r, proposals=r.proposals[:k]) for v, r in rankings.items()}
        return [rankings[value] for value in placed]

    def _ranked(
        self, values: Iterable[_Value], k: int, progress: Progress
    ) -> dict[_Value, Ranking]:
        known, distinct = self._rankings, dict.fromkeys(values)
        if new := [value for value in distinct if (value, k) not in known]:
            ranked = self.method.rank_all((value_document(*each) for each in new), k, progress)
            for value, (ranking,) in zip(new, ranked, strict=True):
                known[value, k] = self._unless_missing(value, ranking)
        return {value: known[value, k] for value in distinct}

    def _unless_missing(self, value: _Value, ranking: Ranking) -> Ranking:
        """NA may be sodium, but it gets that answer only once somebody has said so."""
        if not is_missing_value(value.text):
            return ranking
        chosen = any(each.concepts for each in self._taught.get(value._replace(context=""), ()))
        return ranking if chosen or not ranking.predicted else Ranking(ranking.proposals)


def _alone(mention: Mention) -> Mention:
    spans, text = ((0, len(mention.text)),), mention.text
    return Mention(
        spans, text, mention.type, mention.concepts, mention.no_concept, mention.rejected
    )


def value_document(type: str, text: str, context: str = "") -> Document:
    """A row that holds one value, and perhaps one more cell."""
    cells = {"value": text} | ({"context": context} if context else {})
    mention = Mention(((0, len(text)),), text, type)
    return Document(f"{type}: {text}", BETWEEN_CELLS.join(cells.values()), (mention,), cells=cells)


def _completions(text: str, ranking: Ranking) -> list[frozenset[str]]:
    """For each proposal whose name holds some of the value, the words that it has besides."""
    said = _words(text)
    names = {_words(name) for each in ranking.proposals for name in (each.matched, each.label)}
    rests = {name - said for name in names if name & said}
    return [rest for rest in rests if any(len(word) >= _SHORTEST_WORD for word in rest)]


def _context(row: Document, mention: Mention, completions: Sequence[frozenset[str]]) -> str:
    """What the rest of the row says that bears on this value."""
    if f"({mention.text})" in row.text:
        return next(each for each in row.text.split(BETWEEN_CELLS) if f"({mention.text})" in each)
    if not completions:
        return ""
    words = _row_words(row.text)
    return " ".join(sorted({word for rest in completions if rest <= words for word in rest}))


@lru_cache(maxsize=1)
def _row_words(text: str) -> frozenset[str]:
    return frozenset().union(*(_words(cell) for cell in _WORDY_CELL.findall(text)))


@lru_cache(maxsize=1 << 16)
def _words(text: str) -> frozenset[str]:
    return frozenset(map(singular, normalized(text).split())) - _IDLE_WORDS
