"""Search as you type: a pasted id, then exact names, then names by their words, then typos."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from curator_app.ontology.concept import NameKind, SearchHit
from curator_app.ontology.concept_table import ConceptTable
from curator_app.ontology.graph import Integers
from curator_app.ontology.ids import prefixed_spellings
from curator_app.ontology.search.word_index import WordIndex, spelling_key, word_arrays
from curator_app.ontology.strings import Arrays
from curator_app.ontology.words import words_of
from curator_app.progress import Progress

MOST_WORDS = 12
MOST_CHARACTERS = 1000

# A name's cost is the sum of these, and the cheapest name is shown first.
_EACH_WORD = 12
_EACH_LETTER = 0.5
_FAME = -6  # for each doubling of a concept's names and children: people seek what is well known
_KIND_COSTS = {
    NameKind.LABEL: 0,
    NameKind.COMMON: 0,
    NameKind.MISSPELLING: 30,
    NameKind.INCLUDES: 30,
}
_OTHER_KIND = 6
_IMPORTED = 24
_STARTS_OTHERWISE = 20
_WORD_UNFINISHED = 30
_LAST_WORD_UNFINISHED = 6
_EACH_SLIP = 50
_WORD_MISSING = 2500  # above any sum of the others, and small enough for 16 bits

NameMatch = tuple[int, str]
"""A concept's row, and the name or id that matched."""


class NameSearch:
    """The search of one ontology, which lists its own terms before those that it imports."""

    def __init__(self, ontology: ConceptTable, arrays: Arrays) -> None:
        self._ontology = ontology
        self._index = WordIndex(arrays)
        # The earlier words of a query come again with each keystroke.
        self._near = lru_cache(4 * MOST_WORDS)(self._index.near)
        self._costs = arrays["costs"]
        self._id_order = arrays["id_order"]

    def find(self, query: str, limit: int, allowed: NDArray[np.bool_] | None) -> list[SearchHit]:
        """The best concepts among the `allowed` rows, each once."""
        ontology = self._ontology
        hits: dict[int, SearchHit] = {}
        for row, matched in self._matches(" ".join(query[:MOST_CHARACTERS].split()), allowed):
            if row not in hits and (allowed is None or allowed[row]):
                label, rank = ontology.label_of(row), ontology.rank_of(row)
                hits[row] = SearchHit(
                    ontology.ids[row], label, matched, rank, ontology.organism_of(row)
                )
                if len(hits) >= limit:
                    break
        return list(hits.values())[: max(limit, 0)]

    def _matches(self, query: str, allowed: NDArray[np.bool_] | None) -> Iterator[NameMatch]:
        """Best first, and lazily: the slower steps run only if the list is not yet full."""
        if not query:
            return
        words = words_of(query)
        typed = list(dict.fromkeys(words))[:MOST_WORDS]
        found = False
        for match in chain(
            self._by_id(query),
            self._by_spelling(query, words, allowed),
            self._by_id_start(query, allowed) if ":" in query else (),
            self._by_words(typed, allowed, with_slips=False),
            self._by_id_start(query, allowed) if any(map(str.isdigit, query)) else (),
        ):
            found = True
            yield match
        yield from self._by_words(typed, allowed, with_slips=True, need_all=found)

    def _by_id(self, query: str) -> Iterator[NameMatch]:
        """The concept itself, or those that succeed an old id."""
        ontology = self._ontology
        for concept_id in ontology.fate(query).successors or [query]:
            if (row := ontology.row(concept_id)) is not None:
                yield row, ontology.ids[row] if concept_id == query else query

    def _by_id_start(self, query: str, allowed: NDArray[np.bool_] | None) -> Iterator[NameMatch]:
        ids = self._ontology.ids
        spellings = chain([query], prefixed_spellings(query, self._ontology.id_prefixes))
        for start in dict.fromkeys(map(str.lower, spellings)):
            first, last = (
                bisect_left(self._id_order, bound, key=lambda row: ids[row].lower())
                for bound in (start, f"{start}\U0010ffff")
            )
            rows = self._id_order[first:last]
            for row in rows if allowed is None else rows[allowed[rows]]:
                yield int(row), ids[row]

    def _by_spelling(
        self, query: str, words: list[str], allowed: NDArray[np.bool_] | None
    ) -> Iterable[NameMatch]:
        names = self._among(self._index.spellings.find(spelling_key(query, words)), allowed)
        matches = self._matches_of(names[np.argsort(self._costs[names], kind="stable")])
        # "mouse" means the animal before it means a taxon that merely spells it "MOUSE".
        imported = self._ontology.imported
        return sorted(matches, key=lambda match: (_difference(match[1], query), imported[match[0]]))

    def _by_words(
        self,
        typed: list[str],
        allowed: NDArray[np.bool_] | None,
        with_slips: bool,
        need_all: bool = True,
    ) -> Iterator[NameMatch]:
        if not typed:
            return
        costs = self._costs.astype(np.int16)
        for word in typed:
            unfinished = _LAST_WORD_UNFINISHED if word == typed[-1] else _WORD_UNFINISHED
            costs += self._word_costs(word, unfinished, _slips_allowed(word) * with_slips)
        # When nothing else is found, up to half of the words may be missing.
        for missing in range(1 if need_all else (len(typed) + 2) // 2):
            names = self._among(np.flatnonzero(costs < (missing + 1) * _WORD_MISSING), allowed)
            if len(names):
                opening, first = self._index.starting_with(typed[0]), self._index.first_words[names]
                elsewhere = (first < opening.start) | (first >= opening.stop)
                yield from self._cheapest_first(names, costs[names] + elsewhere * _STARTS_OTHERWISE)
                return

    def _word_costs(self, word: str, unfinished: int, slips_allowed: int) -> Integers:
        """What each name costs for one typed word. Cheaper ways to match overwrite dearer ones."""
        index = self._index
        costs = np.full(len(self._costs), _WORD_MISSING, np.int16)
        if slips_allowed:
            near, slips, ends = self._near(word, slips_allowed)
            near_costs = slips * _EACH_SLIP + ~ends * unfinished
            for cost in np.unique(near_costs[slips > 0])[::-1]:
                costs[index.names_holding(near[near_costs == cost])] = cost
        longer = index.starting_with(word)
        costs[index.names_holding(longer)] = unfinished
        if longer and index.words[longer.start] == word:
            costs[index.names_holding(longer[:1])] = 0
        return costs

    def _cheapest_first(self, names: Integers, costs: Integers) -> Iterator[NameMatch]:
        keys = costs.astype(np.int64) << 32 | names
        batch = 64
        while len(keys):
            if len(keys) > batch:
                keys.partition(batch)
            yield from self._matches_of(np.sort(keys[:batch]) & 0xFFFFFFFF)
            keys, batch = keys[batch:], batch * 4

    def _among(self, names: Integers, allowed: NDArray[np.bool_] | None) -> Integers:
        return names if allowed is None else names[allowed[self._ontology.name_rows[names]]]

    def _matches_of(self, names: Integers) -> list[NameMatch]:
        rows = self._ontology.name_rows[names].tolist()
        return list(zip(rows, self._ontology.names.take(names), strict=True))


def _slips_allowed(word: str) -> int:
    return 0 if word.isdigit() or len(word) < 4 else 1 if len(word) < 8 else 2


def _difference(name: str, query: str) -> int:
    """0 for the same text, whatever its first letter's case; 1 for another case; else 2."""
    return 2 if name.lower() != query.lower() else int(name[1:] != query[1:])


def search_arrays(ontology: ConceptTable, progress: Progress) -> Arrays:
    """What a `NameSearch` needs, to be kept in the cache."""
    arrays = word_arrays(ontology.names, progress)
    fame = np.log2(np.diff(ontology.name_starts) + np.diff(ontology.child_starts))
    kind_costs = np.array([_KIND_COSTS.get(kind, _OTHER_KIND) for kind in NameKind])
    costs = (
        arrays.pop("word_counts") * _EACH_WORD
        + np.diff(ontology.names.starts) * _EACH_LETTER
        + np.minimum(fame, 6)[ontology.name_rows] * _FAME
        + kind_costs[ontology.name_kinds]
        + ontology.imported[ontology.name_rows] * _IMPORTED
    )
    ids = [concept_id.lower() for concept_id in ontology.ids]
    return arrays | {
        "costs": np.minimum(costs - costs.min(), 255).astype(np.uint8),
        "id_order": np.array(sorted(range(len(ids)), key=ids.__getitem__), np.int32),
    }
