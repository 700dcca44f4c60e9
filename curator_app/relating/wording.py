"""What a pair is about and the words that join it, as the names of features."""

from __future__ import annotations

import re
from functools import cache

from curator_app.relating.layout import Entity, Layout
from curator_app.relating.pairs import Meeting, Pair, Pairs

_WORD = re.compile(r"[^\W\d_]+|\d+|[(),;:%/-]")
_STEM = 6
"""A word counts by its first letters, so that "induced" and "induces" are one."""
_MEETINGS_READ = 3
_MENTIONS_READ = 6
_LONGEST_GAP = 250
_BESIDE = 30

Bag = dict[str, float]


def bags_of(pairs: Pairs) -> list[Bag]:
    """For each pair. Each kind of feature has about the same weight, however long the text."""
    layout = pairs.layout

    @cache
    def sentence(number: int) -> list[str]:
        return _words(layout.text, *layout.sentences[number])[:80]

    ends = {(end.type, end.id): end for pair in pairs.listed for end in (pair.one, pair.other)}
    alone = {key: _alone(layout, entity) for key, entity in ends.items()}
    bags = []
    for pair in pairs.listed:
        one, other = pair.one, pair.other
        types = f"{one.type} {other.type}"
        bag = alone[one.type, one.id] | alone[other.type, other.id]
        bag[f"types {types}"] = 3.0
        bag[f"types {types} {pair.meetings[0].in_one_sentence}"] = 1.0
        bag[f"ids {min(one.id, other.id)} {max(one.id, other.id)}"] = 2.0
        if pair.meetings[0].in_one_sentence:
            read = pair.meetings[:_MEETINGS_READ]
            bag |= _evenly([name for m in read for name in _joining(layout, pair, m)], 2.0)
            bag |= _evenly([f"in {w}" for m in read for w in sentence(m.first.sentence)], 1.0)
        bags.append(bag)
    return bags


def words_around(pairs: Pairs, pair: Pair) -> list[str]:
    """The stems between the pair's best mentions, and just beside them."""
    first, second, *_ = pair.meetings[0]
    start, end = pairs.layout.sentences[second.sentence]
    return _words(
        pairs.layout.text, max(first.start - _BESIDE, start), min(second.end + _BESIDE, end)
    )


def stems(text: str) -> list[str]:
    return _words(text, 0, len(text))


def _words(text: str, start: int, end: int) -> list[str]:
    return ["0" if w.isdigit() else w[:_STEM] for w in _WORD.findall(text[start:end].casefold())]


def _evenly(names: list[str], length: float) -> Bag:
    distinct = dict.fromkeys(names)
    return dict.fromkeys(distinct, length / max(len(distinct), 4) ** 0.5)


def _alone(layout: Layout, entity: Entity) -> Bag:
    text, type, beside = layout.text, entity.type, []
    for place in entity.places[:_MENTIONS_READ]:
        start, end = layout.sentences[place.sentence]
        before = _words(text, max(place.start - _BESIDE, start), place.start)[-2:]
        after = _words(text, place.end, min(place.end + _BESIDE, end))[:2]
        beside += [f"{type} after {word}" for word in (*before, " ".join(before))]
        beside += [f"{type} before {word}" for word in (*after, " ".join(after))]
    name = [f"{type} named {word}" for word in _words(text, *entity.places[0][:2])]
    return _evenly(beside, 1.5) | _evenly(name, 1.5) | {f"id {entity.id}": 1.0}


def _joining(layout: Layout, pair: Pair, meeting: Meeting) -> list[str]:
    """The words between two mentions, with any other mention as its type."""
    first, second, *_ = meeting
    order = f"{first.type} {second.type}"
    if meeting.gap > _LONGEST_GAP:
        return [f"far {order}"]
    words, at = [], first.end
    for place in layout.starting_in(first.end, second.start):
        if place.start >= at:
            words += [*_words(layout.text, at, place.start), place.type]
        at = max(at, place.end)
    words += _words(layout.text, at, second.start)
    names = [f"between {word}" for word in words]
    names += [f"{order} opens {' '.join(words[:n])}" for n in (1, 2)]
    names += [f"{order} closes {' '.join(words[-n:])}" for n in (1, 2)]
    if len(words) <= 6:
        names += [f"{order} near {word}" for word in words] + [f"{order} just {' '.join(words)}"]
    return names
