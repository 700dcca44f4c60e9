"""The pairs of a document's entities that a relation could join, and where each pair meets."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from curator_app.corpus.model import Document, Relation, Span
from curator_app.linking.arrays import Flags, Floats, Ints
from curator_app.relating.layout import Entity, Layout, Place
from curator_app.relating.negation import seems_denied

MOST_PAIRS = 600
"""Of a long paper, only the nearest and most prominent pairs are weighed."""
_MOST_MEETINGS = 8
_FAR = 12
"""Sentences that are further apart count as this far."""


class Meeting(NamedTuple):
    """A mention of each of two entities, in reading order."""

    first: Place
    second: Place
    forward: bool
    """The pair's first entity is named first."""
    denied: bool

    @property
    def gap(self) -> int:
        return max(self.second.start - self.first.end, 0)

    @property
    def in_one_sentence(self) -> bool:
        return self.first.sentence == self.second.sentence


class Pair(NamedTuple):
    """Two entities, in the order of their types' names or else of their first mentions."""

    one: Entity
    other: Entity
    meetings: list[Meeting]
    """The best evidence first. They are in one sentence each, if the two ever share one."""

    @property
    def denied(self) -> bool:
        """Every sentence that they share seems to deny it."""
        return self.meetings[0].denied


class Pairs:
    """A document's pairs, with the counts that choosing them took."""

    def __init__(self, document: Document, relations: Sequence[Relation]) -> None:
        joins = {pair for relation in relations for pair in relation.joins}
        self.layout = layout = Layout(document, {type for pair in joins for type in pair})
        self.entities = entities = sorted(layout.entities, key=lambda entity: entity.type)
        self.named: Floats = np.zeros((len(entities), len(layout.sentences)), np.float32)
        """1 where an entity is named in a sentence."""
        for row, entity in enumerate(entities):
            self.named[row, [place.sentence for place in entity.places]] = 1
        self.shared: Floats = self.named @ self.named.T
        """How many sentences two entities share."""
        np.fill_diagonal(self.shared, 0)
        self.allowed = _allowed(entities, joins)
        self.ones, self.others = self._chosen()
        self.listed = [
            self._pair(entities[one], entities[other])
            for one, other in zip(self.ones.tolist(), self.others.tolist(), strict=True)
        ]

    @property
    def plainly_stated(self) -> Flags:
        """Whether each pair shares a sentence that does not seem to deny it."""
        return np.array([p.meetings[0].in_one_sentence and not p.denied for p in self.listed])

    def evidence(self, pair: Pair) -> tuple[Span, ...]:
        """Best first. Neighbouring sentences make one stretch; distant ones stay two."""
        sentences, spans = self.layout.sentences, []
        for first, second, *_ in pair.meetings:
            if second.sentence - first.sentence <= 1:
                spans.append((sentences[first.sentence][0], sentences[second.sentence][1]))
            else:
                spans += [sentences[second.sentence], sentences[first.sentence]]
        return tuple(dict.fromkeys(spans))

    def _chosen(self) -> tuple[Ints, Ints]:
        ones, others = np.nonzero(np.triu(self.allowed))
        if len(ones) <= MOST_PAIRS:
            return ones, others
        beside = self.named[:, 1:] @ self.named[:, :-1].T
        near = 8 * self.shared + beside + beside.T
        prominence = np.log1p(self.named.sum(axis=1))
        worth = np.minimum(self.shared, 1) * 100 + near + np.outer(prominence, prominence) / 4
        kept = np.sort(np.argsort(-worth[ones, others], kind="stable")[:MOST_PAIRS])
        return ones[kept], others[kept]

    def _pair(self, one: Entity, other: Entity) -> Pair:
        places = sorted([(p, True) for p in one.places] + [(p, False) for p in other.places])
        # The nearest mentions of the two are always neighbours in this order.
        meetings = [
            Meeting(first, second, is_one, False)
            for (first, is_one), (second, is_next_one) in pairwise(places)
            if is_one != is_next_one
        ]
        if together := [meeting for meeting in meetings if meeting.in_one_sentence]:
            nearest = {m.first.sentence: m for m in sorted(together, key=lambda m: -m.gap)}
            meetings = list(map(self._read, sorted(nearest.values(), key=_gap)[:_MOST_MEETINGS]))
            return Pair(one, other, sorted(meetings, key=self._weakness))
        meetings.sort(key=lambda m: (min(m.second.sentence - m.first.sentence, _FAR), m.gap))
        return Pair(one, other, meetings[:2])

    def _read(self, meeting: Meeting) -> Meeting:
        first, second, forward, _ = meeting
        sentence = self.layout.sentences[first.sentence]
        denied = seems_denied(self.layout.text, sentence, first[:2], second[:2])
        return Meeting(first, second, forward, denied)

    def _weakness(self, meeting: Meeting) -> tuple[bool, float]:
        is_summary = meeting.first.sentence in (0, self.layout.conclusion)
        return meeting.denied, (meeting.gap + 20) / (2 if is_summary else 1)


def _gap(meeting: Meeting) -> int:
    return meeting.gap


def _allowed(entities: Sequence[Entity], joins: set[tuple[str, str]]) -> Flags:
    """Whether some relation joins two entities, in either order. None joins a concept to itself."""
    types, of_type = np.unique([entity.type for entity in entities], return_inverse=True)
    _, of_id = np.unique([entity.id for entity in entities], return_inverse=True)
    joined = np.array([[(a, b) in joins or (b, a) in joins for b in types] for a in types], bool)
    allowed: Flags = joined.reshape(len(types), len(types))[np.ix_(of_type, of_type)]
    allowed &= of_id[:, None] != of_id
    # "Human" as a species and as a habitat is one thing under two types.
    on_words: dict[Span, list[int]] = {}
    for row, entity in enumerate(entities):
        for place in entity.places:
            on_words.setdefault((place.start, place.end), []).append(row)
    for rows in on_words.values():
        if len(rows) > 1:
            allowed[np.ix_(rows, rows)] &= of_type[rows, None] == of_type[rows]
    return allowed
