"""Numbers that describe a pair whatever it is about: nearness, prominence and rivals."""

from __future__ import annotations

import re
from math import log1p

import numpy as np

from curator_app.linking.arrays import Flags, Floats
from curator_app.relating.layout import Entity, Layout
from curator_app.relating.pairs import Pair, Pairs

_FIRST_DAY = {
    "share a sentence": 1.6,
    "shared sentences": 0.7,
    "sentences apart": -0.5,
    "gap": -0.15,
    "rivals between": -0.2,
    "both in title": 0.6,
    "denied": -2.0,
    "one: prominence": 0.5,
    "other: prominence": 0.5,
    "one: in title": 0.2,
    "other: in title": 0.2,
}
_FIRST_DAY_BASE = -2.4
_WORD = re.compile(r"\w+")

Measures = dict[str, Floats]
"""By name, a number for each of a document's pairs."""


def first_day(measures: Measures) -> Floats:
    """The log odds that each pair is related, before anything has been learned."""
    odds: Floats = np.sum([weight * measures[name] for name, weight in _FIRST_DAY.items()], axis=0)
    return odds + _FIRST_DAY_BASE


def measures_of(pairs: Pairs) -> Measures:
    """The document must have a pair."""
    ends = pairs.ones, pairs.others
    shared, named = pairs.shared[ends], pairs.named
    linked = np.minimum(pairs.shared, 1)
    sentences = named.sum(axis=1)
    conclusion = named[:, pairs.layout.conclusion]
    nearness = np.array([_nearness(pairs.layout, pair) for pair in pairs.listed], np.float32)
    measures = dict(zip(_NEARNESS, nearness.T, strict=True)) | {
        "share a sentence": linked[ends],
        "shared sentences": np.log1p(shared),
        "overlap": shared / (sentences[pairs.ones] + sentences[pairs.others] - shared),
        "both in title": named[pairs.ones, 0] * named[pairs.others, 0],
        "both in conclusion": conclusion[pairs.ones] * conclusion[pairs.others],
        "common neighbours": np.log1p((linked[pairs.ones] * linked[pairs.others]).sum(axis=1)),
        "pairs": np.full(len(shared), np.log(len(shared))),
    }
    alone = _alone(pairs)
    types = np.array([entity.type for entity in pairs.entities])
    for end, rows, partners in (("one", *ends), ("other", *ends[::-1])):
        measures |= {f"{end}: {name}": values[rows] for name, values in alone.items()}
        with_rivals = pairs.shared[rows] * (types[partners][:, None] == types)
        measures[f"{end}: partners"] = np.log1p((with_rivals > 0).sum(axis=1))
        measures[f"{end}: favourite"] = (shared + 0.5) / (with_rivals.max(axis=1) + 0.5)
        measures[f"{end}: devotion"] = shared / sentences[rows]
    return measures


_NEARNESS = (
    "sentences apart", "gap", "rivals between", "mentions between", "nested", "forward", "denied",
    "ever denied", "crowd", "latest meeting",
)  # fmt: skip


def _nearness(layout: Layout, pair: Pair) -> tuple[float, ...]:
    nearest = min(pair.meetings, key=lambda meeting: meeting.gap)
    first, second = nearest.first, nearest.second
    between = layout.starting_in(first.end, second.start)
    return (
        log1p(second.sentence - first.sentence),
        log1p(nearest.gap / 6),
        log1p(sum(place.type in (first.type, second.type) for place in between[:20])),
        log1p(len(between)),
        second.start < first.end,
        sum(meeting.forward for meeting in pair.meetings) / len(pair.meetings),
        pair.denied,
        pair.meetings[-1].denied,
        log1p(len(layout.starting_in(*layout.sentences[second.sentence]))),
        max(meeting.second.sentence for meeting in pair.meetings) / len(layout.sentences),
    )


def _alone(pairs: Pairs) -> Measures:
    """What describes each entity, beside the others of its type."""
    entities, named = pairs.entities, pairs.named
    counts = np.array([len(entity.places) for entity in entities], np.float32)
    types = np.array([entity.type for entity in entities])
    alike = types[:, None] == types
    firsts, lasts = (np.array([e.places[at].sentence for e in entities]) for at in (0, -1))
    within = _named_within(pairs.layout, entities) & alike
    return {
        "mentions": np.log(counts),
        "prominence": counts / (alike * counts).max(axis=1),
        "rank": np.log1p((alike & (counts > counts[:, None])).sum(axis=1)),
        "rivals": np.log(alike.sum(axis=1)),
        "in title": named[:, 0],
        "rivals in title": np.minimum(alike @ named[:, 0] - named[:, 0], 2),
        "in conclusion": named[:, pairs.layout.conclusion],
        "first named": firsts / named.shape[1],
        "last named": lasts / named.shape[1],
        "has narrower": within.any(axis=1).astype(np.float32),
        "has broader": within.any(axis=0).astype(np.float32),
    }


def _named_within(layout: Layout, entities: list[Entity]) -> Flags:
    """Whether all the words of one's first name are in another's, as "pain" in "chest pain"."""
    holders: dict[str, set[int]] = {}
    names = [_WORD.findall(layout.text[slice(*e.places[0][:2])].casefold()) for e in entities]
    for row, words in enumerate(names):
        for word in words:
            holders.setdefault(word, set()).add(row)
    within = np.zeros((len(entities), len(entities)), bool)
    for row, words in enumerate(names):
        if words:
            within[row, list(set.intersection(*(holders[word] for word in words)) - {row})] = True
    return within
