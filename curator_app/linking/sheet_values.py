"""Ranking a sheet by its distinct values, so that the work does not grow with its rows.

A row's other cells matter only where they complete a proposal's name, as "bovine" does for
"mastitis", spell out the value's abbreviation, or name a concept that the value narrows down, as
"Serous" does "Endometrial Carcinoma". Only those rows are ranked again, once for each such context.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from curator_app.corpus.model import Document, Mention
from curator_app.corpus.sheets.model import BETWEEN_CELLS
from curator_app.corpus.sheets.values import is_missing_value
from curator_app.linking.method import MentionsToRank, Method, Ranking
from curator_app.linking.retrieval.exact import ExactNames
from curator_app.linking.text.spelling import normalized, singular
from curator_app.progress import Progress, silent

_IDLE_WORDS = frozenset(("a", "an", "and", "from", "in", "of", "or", "the", "to", "with"))
_SHORTEST_WORD = 3
_WORDY_CELL = re.compile(r"(?<![^\t])[^\t]*?[^\W\d_]{3}(?![\w.-]*\d)[^\t]*")
_PROPOSALS_CONSULTED = 10
_LEFT_OVER = "left over"
_NOTHING_LEFT = Ranking(confidence=0.99)
"""For a field whose cell the other fields have used up."""


class _Value(NamedTuple):
    type: str
    text: str
    context: str = ""
    unsaid: bool = False


class SheetValues(Method):
    """Wraps a method, which ranks a sheet's value once, and any other document as it is."""

    def __init__(self, method: Method) -> None:
        super().__init__(method.ontology, method.settings, method.context)
        self.name = method.name  # type: ignore[misc]
        self.method = method
        self._linked: dict[str, set[str]] = {}
        """By row, the values that were given a concept."""
        self._rankings: dict[tuple[_Value, int], Ranking] = {}
        self._named = lru_cache(1 << 16)(self._concepts_named)
        self._names_in = lru_cache(1)(self._cells_that_are_names)
        self._completions = lru_cache(None)(self._completions_of)

    @property
    def version(self) -> str:
        return self.method.version

    def remember(self, documents: Iterable[Document]) -> None:
        lessons = list(documents)
        for row in (document for document in lessons if document.cells):
            self._linked.pop(row.id, None)
            if linked := {m.text for m in row.mentions if m.concepts}:
                self._linked[row.id] = linked
        self.method.remember(
            document for document in lessons if document.text or not document.cells
        )
        self._forget_rankings()

    def refit(self, progress: Progress = silent) -> None:
        self.method.refit(progress)
        self._forget_rankings()

    def rank(self, document: Document, k: int = 10) -> list[Ranking]:
        return self.rank_all([document], k)[0]

    def rank_some(self, document: Document, numbers: Iterable[int], k: int = 10) -> list[Ranking]:
        return self.rank_batch([(document, list(numbers))], k)[0]

    def rank_batch(
        self, batch: Sequence[MentionsToRank], k: int = 10, progress: Progress = silent
    ) -> list[list[Ranking]]:
        texts = [(document, numbers) for document, numbers in batch if not document.cells]
        of_texts = iter(self.method.rank_batch(texts, k, progress) if texts else ())
        cells = [(row, row.mentions[n]) for row, numbers in batch if row.cells for n in numbers]
        of_cells = iter(self._rank_cells(cells, k, progress))
        return [
            [next(of_cells) for _ in numbers] if document.cells else next(of_texts)
            for document, numbers in batch
        ]

    def _forget_rankings(self) -> None:
        self._rankings = {}
        self._completions.cache_clear()

    def _rank_cells(
        self, cells: Sequence[tuple[Document, Mention]], k: int, progress: Progress
    ) -> list[Ranking]:
        values = [_Value(m.type, m.text, unsaid=_LEFT_OVER in row.cells) for row, m in cells]
        consulted = max(k, _PROPOSALS_CONSULTED)
        rankings = self._ranked(values, consulted, progress)
        placed = [
            value._replace(context=context)
            if (context := _context(row, mention, self._completions(value, consulted)))
            else value
            for (row, mention), value in zip(cells, values, strict=True)
        ]
        rankings |= self._ranked([value for value in placed if value.context], consulted, progress)
        linked = set().union(*self._linked.values())
        neighbours = [
            () if value.text in linked else self._neighbours(row, value)
            for (row, _), value in zip(cells, values, strict=True)
        ]
        joined = {
            pair: _Value(pair[0].type, f"{pair[0].text} {pair[1]}")
            for pairs in neighbours
            for pair in pairs
        }
        together = self._ranked(joined.values(), consulted, progress)
        narrowed = {
            value: ranking
            for pair, value in joined.items()
            if (ranking := self._narrowed(*pair, together[value]))
        }
        # "Endometrial Carcinoma" tells more than "Tumor" does.
        depths = {v: len(self.ontology.ancestors(r.predicted[0])) for v, r in narrowed.items()}
        for number, pairs in enumerate(neighbours) if narrowed else ():
            if fitting := [joined[pair] for pair in pairs if joined[pair] in narrowed]:
                best = max(fitting, key=lambda value: (depths[value], len(value.text)))
                placed[number] = best._replace(context=best.text)
                rankings[placed[number]] = narrowed[best]
        if k < consulted:
            rankings = {v: replace(r, proposals=r.proposals[:k]) for v, r in rankings.items()}
        return [rankings[value] for value in placed]

    def _ranked(
        self, values: Iterable[_Value], k: int, progress: Progress
    ) -> dict[_Value, Ranking]:
        known, distinct = self._rankings, dict.fromkeys(values)
        known.update(((value, k), _NOTHING_LEFT) for value in distinct if not value.text)
        if new := [value for value in distinct if (value, k) not in known]:
            ranked = self.method.rank_all((value_document(*v[:3]) for v in new), k, progress)
            # NA may be sodium, but it gets that answer only once somebody has said so.
            linked = set().union(*self._linked.values())
            for value, (ranking,) in zip(new, ranked, strict=True):
                unsaid = value.unsaid or (is_missing_value(value.text) and value.text not in linked)
                known[value, k] = (
                    _without_answer(ranking) if unsaid and ranking.predicted else ranking
                )
        return {value: known[value, k] for value in distinct}

    def _neighbours(self, row: Document, value: _Value) -> list[tuple[_Value, str]]:
        """A value that is no name itself, with each other cell of its row that is one."""
        if BETWEEN_CELLS not in row.text or is_missing_value(value.text) or self._named(value.text):
            return []
        return [(value, cell) for cell in self._names_in(row.text)]

    def _cells_that_are_names(self, row: str) -> list[str]:
        return list(dict.fromkeys(filter(self._named, _WORDY_CELL.findall(row))))

    def _concepts_named(self, text: str) -> set[str]:
        ontology = self.ontology
        return {ontology.ids[int(ontology.name_rows[name])] for name in self._names.find(text)}

    @cached_property
    def _names(self) -> ExactNames:
        return ExactNames(self.ontology, self.context.progress, stemmed=False)

    def _narrowed(self, value: _Value, cell: str, together: Ranking) -> Ranking | None:
        """Their ranking together, if its best proposal but the cell itself is a kind of both."""
        above, said, beside = self._named(cell), _words(value.text), _words(cell)
        best = next((proposal for proposal in together.proposals if proposal.id not in above), None)
        if best is None or best.id not in self.ontology or said <= beside or not together.predicted:
            return None
        names = [name for name in self.ontology.exact_names(best.id) if said <= _words(name)]
        # Ontologies lack many links, so a name counts too: an adenocarcinoma is a carcinoma.
        is_named_so = any(all(w in " ".join(_words(name)) for w in beside) for name in names)
        if not is_named_so and not (names and above & self.ontology.ancestors(best.id).keys()):
            return None
        if together.predicted == (best.id,):
            return together
        chance = together.confidence and round(min(together.confidence, 1 - together.confidence), 4)
        others = (proposal for proposal in together.proposals if proposal is not best)
        return replace(together, proposals=(best, *others), predicted=(best.id,), confidence=chance)

    def _completions_of(self, value: _Value, k: int) -> list[frozenset[str]]:
        """For each proposal whose name holds some of the value, the words that it has besides."""
        said, proposals = _words(value.text), self._ranked([value], k, silent)[value].proposals
        names = {
            _words(name) for proposal in proposals for name in (proposal.matched, proposal.label)
        }
        rests = {name - said for name in names if name & said}
        return [rest for rest in rests if any(len(word) >= _SHORTEST_WORD for word in rest)]


def value_document(type: str, text: str, context: str = "") -> Document:
    """A row that holds one value, and perhaps other cells."""
    cells = {"value": text} | ({"context": context} if context else {})
    mention = Mention(((0, len(text)),), text, type)
    return Document(f"{type}: {text}", BETWEEN_CELLS.join(cells.values()), (mention,), cells=cells)


def field_document(type: str, words: str, ranked: str) -> Document:
    """For one field of a cell. With no `words` it has no answer, and `ranked` is the leftover."""
    document = value_document(type, ranked)
    return document if words else replace(document, cells={_LEFT_OVER: ranked})


def as_values(documents: Iterable[Document]) -> list[Document]:
    """Unlabelled documents, with each distinct value once in place of a sheet's rows."""
    texts: list[Document] = []
    values: dict[tuple[str, str], None] = {}
    for document in documents:
        if document.cells:
            values.update(
                dict.fromkeys((mention.type, mention.text) for mention in document.mentions)
            )
        else:
            texts.append(document)
    return [*texts, *(value_document(*value) for value in values)]


def _without_answer(ranking: Ranking) -> Ranking:
    """The answer is then that nothing fits, which is as likely as that the method's was wrong."""
    confidence = None if ranking.confidence is None else round(1 - ranking.confidence, 4)
    return replace(ranking, predicted=(), confidence=confidence)


def _context(row: Document, mention: Mention, completions: Sequence[frozenset[str]]) -> str:
    """What the rest of the row says that bears on this value."""
    if f"({mention.text})" in row.text:
        return next(cell for cell in row.text.split(BETWEEN_CELLS) if f"({mention.text})" in cell)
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
