"""Pooling the candidates of a batch from all the indexes, each of which is asked once."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from itertools import chain

import numpy as np

from curator_app.linking.arrays import Floats, Groups, Ints, gather, pair_keys, positions_in
from curator_app.linking.methods.combined.retriever import MOST_HOMONYMS, NameRetriever
from curator_app.linking.methods.combined.text_batch import TextBatch
from curator_app.linking.retrieval.postings import Hits
from curator_app.linking.text.spelling import stem

_NAMES_SCANNED, _SPELLINGS_SCANNED = 50, 28
_WITH_PARENTS = 2


class Stage(IntEnum):
    """What put a candidate forward. Where several did, the first gets the credit."""

    EXACT_NAME = 0
    GENUS_INITIAL = 1
    NOUN = 2
    SPELLING = 3
    WORDS = 4
    EMBEDDING = 5
    PART_OF_THE_TEXT = 6
    INITIALS = 7
    INITIALS_OF_A_PART = 8
    HEAD_WORD = 9
    HIERARCHY = 10
    DECISIONS = 11
    DOCUMENT = 12

    @property
    def title(self) -> str:
        return self.name.lower().replace("_", " ")


class Pool:
    """A list of candidates for each query of a batch, as flat arrays in the order of rows.

    A query that nothing resembles has no list.
    """

    def __init__(
        self,
        retriever: NameRetriever,
        batch: TextBatch,
        texts: Ints,
        offered: Sequence[Mapping[int, Stage]],
    ) -> None:
        """For each query, `texts` has its place in the batch, and `offered` its own candidates."""
        self.retriever, self.batch = retriever, batch
        found_for, names, stages, is_candidate = _search(retriever, batch)
        by_text = Groups(np.bincount(found_for, minlength=len(batch.phrases)))
        taken, _ = gather(by_text.starts, texts)
        names, stages, is_candidate = names[taken], stages[taken], is_candidate[taken]
        asking = Groups(by_text.sizes[texts]).owners
        hits = pair_keys(asking, retriever.ontology.name_rows[names])
        own = pair_keys(Groups(list(map(len, offered))).owners, _flat(offered))
        credits = np.concatenate([stages[is_candidate], _flat(map(dict.values, offered))])  # type: ignore[arg-type]
        keys, pooled = np.unique(np.concatenate([hits[is_candidate], own]), return_inverse=True)
        self.stages = np.full(len(keys), len(Stage))
        np.minimum.at(self.stages, pooled, credits)
        self.rows: Ints = keys & 0xFFFFFFFF
        self.queries, sizes = np.unique(keys >> 32, return_counts=True)
        """The position of each list's query."""
        self.lists = Groups(sizes)
        self.list_texts: Ints = texts[self.queries]
        self.texts: Ints = self.lists.repeat(self.list_texts)
        """Each candidate's text in the batch."""
        self.keys = pair_keys(self.lists.owners, self.rows)
        self.list_rows: list[list[int]] = [self.rows[part].tolist() for part in self.lists.slices]
        at, listed = positions_in(keys, hits) if len(keys) else (hits, hits < 0)
        self.hit_candidates, self.hit_names = at[listed], names[listed]
        self.hit_stages = stages[listed]
        """Each name of a candidate that a stage found, though another stage may have offered it."""

    def spread(self, values: Sequence[Mapping[int, float]]) -> Floats:
        """Each candidate's value in its list's mapping of rows; 0 where it has none."""
        spread = np.zeros(len(self.rows), np.float32)
        for part, rows, by_row in zip(self.lists.slices, self.list_rows, values, strict=True):
            if by_row:
                spread[part] = [by_row.get(row, 0.0) for row in rows]
        return spread


def _search(retriever: NameRetriever, batch: TextBatch) -> tuple[Ints, Ints, Ints, Ints]:
    """All hits, text by text: the text, the name, the stage, and whether it makes a candidate."""
    ontology, searches = retriever.ontology, list(_searches(retriever, batch))
    by_search = Groups([len(hits.names) for _, hits, _ in searches])
    texts = np.concatenate([hits.texts for _, hits, _ in searches])
    names = np.concatenate([hits.names for _, hits, _ in searches])
    stages = by_search.repeat(np.array([stage for stage, _, _ in searches]))
    rows = ontology.name_rows[names]
    places = _places(retriever, by_search.owners * len(batch.phrases) + texts, rows)
    is_candidate = places < by_search.repeat(np.array([most for _, _, most in searches]))
    leaders = np.flatnonzero(places < _WITH_PARENTS)
    below, above = _above(retriever, rows[leaders])
    texts = np.concatenate([texts, texts[leaders[below]]])
    order = np.argsort(texts, kind="stable")
    return (
        texts[order],
        np.concatenate([names, ontology.name_starts[above]])[order],
        np.concatenate([stages, np.full(len(above), Stage.HIERARCHY)])[order],
        np.concatenate([is_candidate, np.ones(len(above), bool)])[order],
    )


def _searches(retriever: NameRetriever, batch: TextBatch) -> Iterable[tuple[Stage, Hits, int]]:
    """What each stage finds, and how many of its concepts become candidates."""
    index, phrases = retriever.names, batch.phrases
    texts = [asked.text for asked in phrases]
    yield Stage.EXACT_NAME, _joined(map(retriever.exact, texts)), MOST_HOMONYMS
    yield Stage.GENUS_INITIAL, _joined(map(retriever.rules.shortened_to, texts)), MOST_HOMONYMS
    yield Stage.NOUN, _joined(map(retriever.by_noun, phrases)), MOST_HOMONYMS
    yield Stage.INITIALS, _joined(map(retriever.by_initials, texts)), 8
    yield Stage.INITIALS_OF_A_PART, _joined(map(retriever.by_inner_initials, texts)), 4
    yield Stage.SPELLING, index.trigrams.nearest(batch.trigrams, _SPELLINGS_SCANNED), 8
    within = list(map(retriever.names_within, texts))
    labels = retriever.ontology.name_starts[_flat(within)]
    yield Stage.PART_OF_THE_TEXT, Hits(Groups(list(map(len, within))).owners, labels), MOST_HOMONYMS
    stems = index.word_sets([list(map(stem, form.split())) for form in batch.form_texts])
    by_words = index.words.nearest(stems, _NAMES_SCANNED)
    by_meaning = retriever.vectors.nearest(batch.form_vectors, _NAMES_SCANNED)
    whole, core, head = batch.forms.T
    for stage, hits, forms, wanted, most in (
        (Stage.WORDS, by_words, whole, whole >= 0, 10),
        (Stage.EMBEDDING, by_meaning, whole, batch.words.sizes > 0, 14),
        (Stage.WORDS, by_words, core, core != whole, 5),
        (Stage.EMBEDDING, by_meaning, core, core != whole, 6),
        (Stage.HEAD_WORD, by_words, head, head != core, 2),
        (Stage.HEAD_WORD, by_meaning, head, head != core, 3),
    ):
        by_form = Groups(np.bincount(hits.texts, minlength=len(batch.form_texts)))
        sizes = np.minimum(by_form.sizes[forms], 6 * most) * wanted
        by_text = Groups(sizes)
        taken = by_text.repeat(by_form.firsts[forms] - by_text.firsts) + np.arange(sizes.sum())
        yield stage, Hits(by_text.owners, hits.names[taken]), most


def _places(retriever: NameRetriever, searches: Ints, rows: Ints) -> Ints:
    """Each hit's place among its search's distinct and allowed concepts; a repeat has none."""
    counted = np.zeros(len(rows), bool)
    counted[np.unique(pair_keys(searches, rows), return_index=True)[1]] = True
    if retriever.allowed is not None:
        counted &= retriever.allowed[rows]
    before = np.cumsum(counted) - counted
    return np.where(counted, before - before[searches.searchsorted(searches)], 1 << 30)


def _above(retriever: NameRetriever, rows: Ints) -> tuple[Ints, Ints]:
    """Positions in `rows`, each with an allowed parent, or with the species of a strain."""
    ontology = retriever.ontology
    positions, begins = gather(ontology.parent_starts, rows)
    below = Groups(np.diff(begins, append=len(positions))).owners
    first_few = np.arange(len(positions)) - begins[below] < 3
    below, above = below[first_few], ontology.parent_targets[positions[first_few]]
    meant = [list(retriever.rules.usually_meant(row)) for row in rows.tolist()]
    below = np.concatenate([below, Groups(list(map(len, meant))).owners])
    above = np.concatenate([above, _flat(meant)])
    if retriever.allowed is None:
        return below, above
    return below[retriever.allowed[above]], above[retriever.allowed[above]]


def _joined(names: Iterable[Ints]) -> Hits:
    listed = list(names)
    return Hits(Groups(list(map(len, listed))).owners, np.concatenate(listed))


def _flat(numbers: Iterable[Iterable[int]]) -> Ints:
    return np.fromiter(chain.from_iterable(numbers), np.int64)
