"""Mention-candidate pairs for the cross-encoder, from labelled documents and from an ontology."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from rapidfuzz import fuzz

from curator_app.corpus.model import Document
from curator_app.linking.models.reranker import worded_pair
from curator_app.linking.retrieval.bm25_index import Bm25Index
from curator_app.linking.retrieval.name_index import NameIndex, trigram_terms
from curator_app.linking.text.meaning import meanings
from curator_app.linking.text.spelling import normalized
from curator_app.ontology import Ontology
from curator_app.ontology.concept import NameKind
from curator_app.progress import Progress, tracked

_LONGEST_SYNONYM = 36
"""Longer names, such as a chemical's systematic one, are not what people write in texts."""
_LEAST_LIKENESS = 50
_SHARE_AS_WRITTEN, _SHARE_LEFT_OUT = 0.1, 0.45


@dataclass(frozen=True)
class CandidatePairs:
    """A mention with its right and wrong candidates, as the cross-encoder reads them."""

    mention: str
    right: tuple[str, ...]
    wrong: tuple[str, ...]
    """Those that retrieval ranks highest come first."""


class PairMaker:
    """Makes right and wrong pairs of a mention and a concept for the cross-encoder."""

    def __init__(self, ontology: Ontology, progress: Progress) -> None:
        self._ontology = ontology
        self._progress = progress
        self._bm25 = Bm25Index(ontology, progress)
        self._names = NameIndex(ontology, progress)

    def from_documents(self, documents: Iterable[Document]) -> Iterator[CandidatePairs]:
        """One group per distinct text, as written and as spelt out, with its commonest answer."""
        answers: dict[str, Counter[tuple[int, ...]]] = defaultdict(Counter)
        short_forms = set()
        for document in documents:
            for mention, meaning in zip(document.mentions, meanings(document), strict=True):
                rows = [row for row in map(self._ontology.row, mention.concepts) if row is not None]
                if rows:
                    for text in dict.fromkeys([mention.text.lower(), meaning.text.lower()]):
                        answers[text][tuple(rows)] += 1
                    if meaning.doubtful or meaning.text != mention.text:
                        short_forms.add(mention.text.lower())
        for text in tracked(list(answers), "Pairing mentions", self._progress):
            right = answers[text].most_common(1)[0][0]
            retrieved = self._retrieve(text)
            # A short form that shares nothing with its concept could only be learned by heart.
            if text not in short_forms or not set(right).isdisjoint(retrieved):
                others = set(chain.from_iterable(answers[text]))
                yield from self._group(text, right, [r for r in retrieved if r not in others])

    def from_synonyms(self, count: int, chance: random.Random) -> Iterator[CandidatePairs]:
        """Up to `count` groups in which one of the ontology's own names plays the mention."""
        groups = (self._from_name(number, chance) for number in self._shuffled_names(chance))
        for done, group in enumerate(islice(chain.from_iterable(groups), count)):
            self._progress("Pairing synonyms", done, count)
            yield group

    def _shuffled_names(self, chance: random.Random) -> Iterator[int]:
        ontology = self._ontology
        weights = np.ones(len(ontology.names))
        if ontology.is_taxonomy:
            # Most taxa are one catalogue entry; those with many names are the ones written about.
            weights = np.minimum(np.diff(ontology.name_starts), 6)[ontology.name_rows] ** 3.0
            weights[ontology.name_kinds == NameKind.COMMON] *= 6
        draws = np.random.default_rng(chance.getrandbits(32)).exponential(1 / weights)
        for number in np.argsort(draws):
            if len(ontology.names[number]) <= _LONGEST_SYNONYM:
                yield int(number)

    def _from_name(self, number: int, chance: random.Random) -> Iterator[CandidatePairs]:
        ontology = self._ontology
        name, row = ontology.names[number], int(ontology.name_rows[number])
        if 3 * sum(map(str.isalpha, name)) < 2 * len(name):
            return  # a formula or a code
        retrieved = self._retrieve(name)
        wrong = [other for other in retrieved if other != row]
        parents = ontology.parent_rows(row).tolist()
        draw = chance.random()
        if draw < _SHARE_AS_WRITTEN:
            yield from self._group(name, [row], wrong)
        elif draw < _SHARE_AS_WRITTEN + _SHARE_LEFT_OUT:
            # Mentions are often finer than the ontology; then the answer is the nearest parent.
            if found := [parent for parent in parents if parent in retrieved]:
                finer = {row, *parents, *ontology.child_rows(row).tolist()}
                yield from self._group(name, found, [r for r in wrong if r not in finer], [row])
        elif not (ontology.is_taxonomy and any(map(str.isdigit, name))):
            for group in self._group(name, [row], wrong, hidden=normalized(name)):
                # A trade name shares nothing with its concept, and could only be learned by heart.
                if fuzz.partial_ratio(name.lower(), group.right[0].lower()) >= _LEAST_LIKENESS:
                    yield group

    def _retrieve(self, text: str) -> list[int]:
        by_words = self._bm25.top(text, 10)[0].tolist()
        spelt_alike = self._names.trigrams.nearest(trigram_terms(text), 30)
        by_letters = list(dict.fromkeys(self._ontology.name_rows[spelt_alike].tolist()))[:8]
        ranked = sorted(chain(enumerate(by_letters), enumerate(by_words)))
        return list(dict.fromkeys(row for _, row in ranked))

    def _group(
        self,
        text: str,
        right: Sequence[int],
        wrong: Sequence[int],
        absent: Collection[int] = (),
        hidden: str | None = None,
    ) -> Iterator[CandidatePairs]:
        def texts(rows: Iterable[int]) -> Iterator[str]:
            for row in rows:
                names = [n for n in self._ontology.names_of(row) if normalized(n) != hidden]
                if names:
                    yield worded_pair(text, names)[1]

        relatives = chain(
            self._ontology.parent_rows(right[0])[:1].tolist(),
            self._ontology.child_rows(right[0])[:1].tolist(),
        )
        others = dict.fromkeys(chain(wrong, relatives))
        fitting = tuple(texts(right))
        unfitting = texts(row for row in others if row not in right and row not in absent)
        group = CandidatePairs(
            text, fitting, tuple(each for each in unfitting if each not in fitting)
        )
        if group.right and group.wrong:
            yield group
