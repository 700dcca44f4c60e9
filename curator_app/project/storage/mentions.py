"""A mention with all that is decided about it, and how that is written in a row."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from operator import attrgetter
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from curator_app.corpus.model import Document, Match, Span, Status
from curator_app.corpus.sheets.model import spans_in
from curator_app.project.storage.values import ids_from, time_from, to_json

How = Literal["", "single", "group", "checklist", "bulk", "imported", "reused", "exact"]
"""`reused` repeats an earlier decision on the same text; `exact` takes a concept's exact name.

`checklist` is a person's decision, as `group` is, but one of many that a single key has made.
"""
UNSEEN: tuple[How, ...] = ("bulk", "reused", "exact")
"""The ways of deciding in which nobody looks at the mention."""
AuditMark = Literal["", "drawn", "right", "wrong"]
Origin = Literal["file", "finder", "curator"]
Key = TypeVar("Key")


class Link(NamedTuple):
    """A concept that a mention stands for, and how well it fits."""

    ontology: str
    """A binding's key; empty while the mention's type has no ontology."""
    id: str
    match: Match = "exact"


class Opinion(NamedTuple):
    """What a colleague decided otherwise."""

    curator: str
    status: str
    links: tuple[Link, ...]
    time: str = ""
    event: str = ""
    """Both are empty for a dispute from the first format."""
    fields: tuple[tuple[str, Any], ...] = ()
    """What else they have otherwise, such as a mention's spans."""

    @property
    def concepts(self) -> tuple[str, ...]:
        """The ids of its links."""
        return _ids_of(self.links)


class MentionState(NamedTuple):
    """A mention, or a sheet's value. A value's document is its table, and its span is its text.

    Reference answers are not here, so no screen or method can come upon them.
    """

    id: str
    document: str
    spans: tuple[Span, ...]
    text: str
    type: str
    meaning: str
    """The key of its group: equal for mentions of the same text with the same meaning."""
    meaning_text: str
    doubtful: bool
    words: str | None = None
    """Where a column has several types: the part of the cell that is this field's, if any is."""
    leftover: str = ""
    """The words of such a cell that no field took."""
    given: tuple[str, ...] = ()
    """The ids that the imported file suggested or validated."""
    present: bool = True
    """False once adding the mention has been undone."""
    origin: Origin = "file"
    rows: int = 1
    """How many mentions it stands for: a value has one in each of its cells."""
    column_number: int = 0
    first_row: int = 0
    """Of a value: its column, counted from 0, and the first row that had it."""
    score: float | None = None
    """How sure the finder was that this is a mention."""
    status: Status = "open"
    links: tuple[Link, ...] = ()
    how: How = ""
    curator: str = ""
    time: str = ""
    event: str = ""
    """The UUID of the event that made the decision, in whichever copy it was made."""
    rejected: tuple[str, ...] = ()
    flagged: bool = False
    comment: str = ""
    quoted: bool = False
    """Its sentence is the one that the summary quotes for its concepts."""
    audit: AuditMark = ""
    audited: tuple[str, ...] = ()
    """The bulk answer that the audit checks."""
    disputes: tuple[Opinion, ...] = ()
    """One for each colleague who decided otherwise."""

    @property
    def concepts(self) -> tuple[str, ...]:
        """The ids of its links."""
        return _ids_of(self.links)

    @property
    def is_value(self) -> bool:
        return self.first_row > 0

    @property
    def example(self) -> str:
        """The id of what a method reads to rank it: its document, or a value or field alone."""
        return self.id if self.first_row or self.words is not None else self.document

    def in_row(self, row: Document, offset: int) -> MentionState:
        """A value as the mention in one cell. It keeps the value's id, and so its rankings."""
        spans = spans_in(row.text, self.column_number, offset, self.text)
        return self._replace(document=row.id, spans=spans, rows=1)

    @property
    def decided(self) -> bool:
        return self.status != "open"

    @property
    def unchecked(self) -> bool:
        """It was decided among many, and nobody has looked at it since."""
        return self.how in UNSEEN and self.audit != "right"

    @property
    def opinion(self) -> Opinion:
        """Its decision, as one side of a disagreement."""
        return Opinion(self.curator, self.status, self.links, self.time, self.event)

    @property
    def dispute(self) -> Opinion | None:
        """The first of its disputes."""
        return self.disputes[0] if self.disputes else None

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def verdict(self) -> tuple[Status, frozenset[str]]:
        """Its status and concepts, in whatever order and however well they match."""
        return self.status, frozenset(self.concepts)


MEANING_FIELDS = ("meaning", "meaning_text", "doubtful", "words", "leftover")
"""These follow from the text, so the log does not record them."""
SHAPE_FIELDS = ("spans", "text", "type", *MEANING_FIELDS)
WORDING_FIELDS = (
    "text",
    "type",
    *MEANING_FIELDS,
    "given",
    "present",
    "origin",
    "rows",
    "column_number",
    "first_row",
)
"""What the mentions of a group mostly share before anything is decided."""
DECISION_FIELDS = ("status", "links", "how", "curator", "time", "event")
STANDING_FIELDS = (
    *DECISION_FIELDS, "rejected", "flagged", "comment", "quoted", "audit", "audited", "disputes",
)  # fmt: skip
"""All that curators have said about a mention. The mentions of a group mostly share it."""

Standing = tuple[Any, ...]
"""The values of `STANDING_FIELDS`."""

standing_of = attrgetter(*STANDING_FIELDS)
nature_of = attrgetter(*(name for name in MentionState._fields if name not in STANDING_FIELDS))
"""What a mention is, whatever is said about it. A state is its nature, then its standing."""


def with_standing(states: Iterable[MentionState], standing: Standing) -> list[MentionState]:
    """The states with another standing. `_replace` takes four times as long."""
    return [MentionState._make(nature_of(state) + standing) for state in states]


def count_mentions(states: Iterable[MentionState]) -> int:
    """A value counts once for each of its cells."""
    return sum(state.rows for state in states)


def tally(keyed: Iterable[tuple[Key, MentionState]]) -> Counter[Key]:
    """`count_mentions`, for each key."""
    counts: Counter[Key] = Counter()
    for key, state in keyed:
        counts[key] += state.rows
    return counts


def reading_place(state: MentionState) -> tuple[int, int, tuple[Span, ...]]:
    """Sorts the mentions of a document, or the values of a table."""
    return state.first_row, state.column_number, () if state.first_row else state.spans


def same_shape(one: MentionState, other: MentionState) -> bool:
    """Whether two states of a mention belong to the same group, at the same place."""
    alike = one.spans == other.spans and one.type == other.type and one.meaning == other.meaning
    return alike and (one.words is None or one.meaning_text == other.meaning_text)


def mention_id(document: str, spans: Sequence[Span], type: str, occurrence: int = 0) -> str:
    """The same in every copy of a project. `occurrence` tells apart mentions that coincide."""
    identity = f"[{json.dumps(document)}, {_place_text(tuple(spans), type, occurrence)[1:]}"
    return hashlib.sha256(identity.encode()).hexdigest()[:20]


@lru_cache(maxsize=1 << 12)
def _place_text(spans: tuple[Span, ...], type: str, occurrence: int) -> str:
    return json.dumps([spans, type, occurrence])


def fields_of(state: object, names: Iterable[str]) -> dict[str, Any]:
    """Some of a state's fields, as `_replace` takes them."""
    return {name: getattr(state, name) for name in names}


def encoded(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Fields of a mention or a document as their columns hold them."""
    return {
        name: _CODECS[name][0](value) if name in _CODECS else value
        for name, value in fields.items()
    }


def encoded_column(name: str, values: Sequence[Any]) -> Sequence[Any]:
    """`encoded`, for one field of many mentions."""
    return list(map(_CODECS[name][0], values)) if name in _CODECS else values


def decoded(columns: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse of `encoded`."""
    return {
        name: _CODECS[name][1](value) if name in _CODECS else value
        for name, value in columns.items()
    }


def list_decoder(names: Sequence[str]) -> Callable[[str], tuple[Any, ...]]:
    """`decoded`, for these columns as a JSON list. It decodes each distinct list once."""
    codecs = [(at, _CODECS[name][1]) for at, name in enumerate(names) if name in _CODECS]

    @cache
    def decode(listed: str) -> tuple[Any, ...]:
        values = json.loads(listed)
        for at, codec in codecs:
            values[at] = codec(values[at])
        return tuple(values)

    return decode


# The same few values fill most rows, so each is converted once.
_once = lru_cache(maxsize=1 << 16)


@_once
def spans_from(text: str) -> tuple[Span, ...]:
    """Spans are written `0 5;9 12`."""
    pairs = (span.split() for span in text.split(";"))
    return tuple((int(start), int(end)) for start, end in pairs)


@_once
def _spans_text(spans: tuple[Span, ...]) -> str:
    return ";".join(f"{start} {end}" for start, end in spans)


@_once
def _status_from(text: str) -> str:
    if text not in get_args(Status):
        raise ValueError("it is no status")
    return text


@_once
def _ids_of(links: tuple[Link, ...]) -> tuple[str, ...]:
    return tuple(link.id for link in links)


@_once
def _links_from(text: str) -> tuple[Link, ...]:
    return tuple(map(Link._make, json.loads(text)))


@_once
def _opinions_from(text: str) -> tuple[Opinion, ...]:
    return tuple(
        Opinion(curator, status, tuple(map(Link._make, links)), *map(_frozen, rest))
        for curator, status, links, *rest in json.loads(text)
    )


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


_list_text = _once(to_json)
_CODECS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "spans": (_spans_text, spans_from),
    **dict.fromkeys(("evidence", "corrections"), (_list_text, lambda t: _frozen(json.loads(t)))),
    "status": (str, _status_from),
    "time": (str, time_from),
    "links": (_list_text, _links_from),
    "disputes": (_list_text, _opinions_from),
    **dict.fromkeys(("given", "rejected", "audited", "assigned"), (_list_text, ids_from)),
    **dict.fromkeys(("subject_mentions", "object_mentions"), (_list_text, ids_from)),
    **dict.fromkeys(("negated", "seems_negated", "predicted"), (int, bool)),
    **dict.fromkeys(("doubtful", "present", "flagged", "quoted", "finished"), (int, bool)),
}
