"""Documents and their mentions, as every layer passes them around."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

Span = tuple[int, int]
"""Start and exclusive end, in code points of the untouched source text."""

Status = Literal["open", "accepted", "no-concept", "not-an-entity"]


@dataclass(frozen=True)
class Curation:
    """What a project knows about a mention, for the formats that can carry it."""

    status: Status
    labels: tuple[str, ...] = ()
    ontology: str = ""
    ontology_version: str = ""
    curator: str = ""
    time: str = ""
    how: str = ""
    flagged: bool = False
    comment: str = ""
    link: dict[str, Any] = field(default_factory=dict, compare=False)
    """The `given`, `predicted`, `confidence` and `proposals` fields of a JSON line."""


@dataclass(frozen=True)
class Mention:
    spans: tuple[Span, ...]
    text: str
    """The text under the spans, joined by one space."""
    type: str
    concepts: tuple[str, ...] = ()
    no_concept: bool = False
    """Someone said that no concept fits, which differs from saying nothing."""
    rejected: tuple[str, ...] = ()
    """Concepts known to be wrong here."""
    curation: Curation | None = None
    extras: dict[str, Any] = field(default_factory=dict, compare=False)
    """JSON values, by format name, that only that format's writer understands."""

    @property
    def labelled(self) -> bool:
        return bool(self.concepts) or self.no_concept

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    mentions: tuple[Mention, ...] = ()
    source: str = field(default="", compare=False)
    """The file it was read from, for messages."""
    extras: dict[str, Any] = field(default_factory=dict, compare=False)
    """JSON values, by format name: relations, notes, passages, infons."""
    pieced: bool = field(default=False, compare=False)
    """Its file shows only parts of the text, so white space stands for the rest."""


def text_under(text: str, spans: tuple[Span, ...]) -> str:
    return " ".join(text[start:end] for start, end in spans)
