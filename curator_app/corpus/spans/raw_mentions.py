"""Mentions as a file states them, before they are checked against the text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from curator_app.corpus.model import Curation, Match, Span

# As a spreadsheet may show one: 1200, 1200.0, 1,200 or 1 200.
_OFFSET = re.compile(r"\s*(-?)(?:(\d{1,3}(?:[,.\s]\d{3}){1,4})|(\d{1,15})(?:[.,]0+)?)\s*")


@dataclass(slots=True)
class RawMention:
    """A mention as its file states it, with offsets in the file's own convention."""

    spans: Sequence[Span]
    quote: str
    """Empty where the file quotes nothing."""
    type: str
    file: str
    line: int | None
    ids: list[str] = field(default_factory=list)
    extras: dict[str, Any] = field(default_factory=dict)
    rejected: tuple[str, ...] = ()
    curation: Curation | None = None
    match: Match | None = None
    piece: int = 0
    """Which of its layout's shifts applies."""
    is_mention: bool = True
    """False for a span that is only carried along, such as a paragraph."""


def offset(spelt: object) -> int | None:
    """A whole number as a file spells it, or None."""
    match = _OFFSET.fullmatch(str(spelt))
    return int(match[1] + (match[3] or re.sub(r"\D", "", match[2]))) if match else None
