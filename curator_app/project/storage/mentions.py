"""A mention with all that is decided about it, and how that is written in a row."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from curator_app.corpus.model import Span, Status

How = Literal["", "single", "group", "bulk", "imported"]
AuditMark = Literal["", "drawn", "right", "wrong"]


class Opinion(NamedTuple):
    """What a colleague decided otherwise."""

    curator: str
    status: Status
    concepts: tuple[str, ...]


class MentionState(NamedTuple):
    """Reference answers are not here, so no screen or method can come upon them."""

    id: str
    document: str
    spans: tuple[Span, ...]
    text: str
    type: str
    meaning: str
    """Equal for mentions of the same text with the same meaning."""
    meaning_text: str
    doubtful: bool
    given: tuple[str, ...] = ()
    """The ids that the imported file suggested or validated."""
    present: bool = True
    """False once adding the mention has been undone."""
    status: Status = "open"
    concepts: tuple[str, ...] = ()
    how: How = ""
    curator: str = ""
    time: str = ""
    event: str = ""
    """The UUID of the event that made the decision, in whichever copy it was made."""
    rejected: tuple[str, ...] = ()
    flagged: bool = False
    comment: str = ""
    audit: AuditMark = ""
    audited: tuple[str, ...] = ()
    """The bulk answer that the audit checks."""
    dispute: Opinion | None = None

    @property
    def decided(self) -> bool:
        return self.status != "open"

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def verdict(self) -> tuple[Status, frozenset[str]]:
        """What two decisions must share to agree."""
        return self.status, frozenset(self.concepts)


COLUMNS = ", ".join(MentionState._fields)
STANDING = MentionState._fields.index("status")
"""A state's fields from here on say how the mention stands, and those before say what it is."""
_NATURE, _REST = MentionState._fields[3:STANDING], MentionState._fields[STANDING:]
PACKED = f"id, document, spans, json_array({', '.join(_NATURE)}), json_array({', '.join(_REST)})"
"""What a group's mentions share comes as two values, which are then decoded and kept once."""
SHAPE_FIELDS = ("spans", "text", "type", "meaning", "meaning_text", "doubtful")
DECISION_FIELDS = ("status", "concepts", "how", "curator", "time", "event")


def mention_id(document: str, spans: Sequence[Span], type: str, occurrence: int = 0) -> str:
    """The same in every copy of a project. `occurrence` tells apart mentions that coincide."""
    identity = json.dumps([document, spans, type, occurrence])
    return hashlib.sha256(identity.encode()).hexdigest()[:20]


to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


# The same few values fill most rows, and parsing each anew would dominate opening a project.
@lru_cache(maxsize=1 << 16)
def ids_from(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


@lru_cache(maxsize=1 << 16)
def _ids_text(ids: tuple[str, ...]) -> str:
    return to_json(ids)


@lru_cache(maxsize=1 << 16)
def _spans_from(text: str) -> tuple[Span, ...]:
    if ";" in text:
        return tuple(_spans_from(span)[0] for span in text.split(";"))
    start, end = text.split()
    return ((int(start), int(end)),)


def _spans_text(spans: tuple[Span, ...]) -> str:
    return ";".join(f"{start} {end}" for start, end in spans)


@lru_cache(maxsize=1 << 8)
def _opinion_from(text: str) -> Opinion | None:
    if not text:
        return None
    curator, status, concepts = json.loads(text)
    return Opinion(curator, status, tuple(concepts))


_Codec = tuple[Callable[[Any], Any], Callable[[Any], Any]]
_CODECS: dict[str, _Codec] = {
    "spans": (_spans_text, _spans_from),
    "dispute": (lambda opinion: to_json(opinion) if opinion else "", _opinion_from),
    **dict.fromkeys(("given", "concepts", "rejected", "audited"), (_ids_text, ids_from)),
    **dict.fromkeys(("doubtful", "present", "flagged"), (int, bool)),
}


def encoded(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Fields of a state as their columns hold them."""
    return {
        name: _CODECS[name][0](value) if name in _CODECS else value
        for name, value in fields.items()
    }


def decoded(columns: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _CODECS[name][1](value) if name in _CODECS else value
        for name, value in columns.items()
    }


def states_from(rows: Iterable[Sequence[str]]) -> list[MentionState]:
    """Rows of `PACKED`. This is most of the time that opening a project takes."""
    nature, standing = _unpacker(_NATURE), _unpacker(_REST)
    new = tuple.__new__
    return [
        new(MentionState, (id, document, _spans_from(spans), *nature(what), *standing(how)))
        for id, document, spans, what, how in rows
    ]


def _unpacker(names: Sequence[str]) -> Callable[[str], tuple[Any, ...]]:
    @cache
    def unpack(packed: str) -> tuple[Any, ...]:
        return tuple(decoded(dict(zip(names, json.loads(packed), strict=True))).values())

    return unpack
