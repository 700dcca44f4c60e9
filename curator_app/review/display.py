"""The plain values that a session hands to whatever draws it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from curator_app.corpus.model import Span, Status
from curator_app.notices import Notice

Order = Literal["work", "confidence", "reading"]
QueueKind = Literal["all", "conflicts", "disagreements", "release", "audit", "selection"]


@dataclass(frozen=True)
class View:
    """Which mentions the queue holds, and in what order. An empty field filters nothing."""

    source: QueueKind = "all"
    order: Order = "work"
    status: Status | None = "open"
    """Applies to the source "all" alone; the other sources choose their own mentions."""
    type: str = ""
    document: str = ""
    flagged: bool = False
    concept: str = ""
    """An id or part of a label, among the concepts decided or, while open, predicted."""
    text: str = ""
    mentions: tuple[str, ...] = ()
    """The mention ids of the source "selection"."""

    @property
    def is_filtered(self) -> bool:
        return bool(self.type or self.document or self.flagged or self.concept or self.text)


@dataclass(frozen=True)
class QueueRow:
    text: str
    meaning: str
    """The text spelt out, where that differs from it."""
    type: str
    count: int
    waiting: int
    """How many of its mentions still need the curator in this queue."""
    status: Status | Literal["mixed"]
    flagged: bool
    doubtful: bool
    confidence: float | None


@dataclass(frozen=True)
class Occurrence:
    """One mention of the group on screen, in its context."""

    mention: str
    document: str
    spans: tuple[Span, ...]
    type: str
    before: str
    text: str
    after: str
    ticked: bool
    doubt: str
    """Why it may not mean what the others mean; empty when nothing says so."""
    status: Status
    concepts: tuple[str, ...]
    labels: tuple[str, ...]
    how: str
    flagged: bool
    comment: str


@dataclass(frozen=True)
class Choice:
    """A numbered proposal on screen."""

    id: str
    label: str
    matched: str = ""
    score: float | None = None
    """None for what no method proposed: the file's suggestion, a successor, a search result."""
    source: str = ""
    reason: str = ""
    in_answer: bool = False
    """One of the concepts that `accept_answer` takes together."""
    rejected: bool = False
    added: bool = False
    """Set aside with + to be accepted with the next concept."""
    accepted: bool = False
    """Part of the decision that the mention already has."""


@dataclass(frozen=True)
class Redraw:
    """What an action did, and so what must be drawn again."""

    message: str = ""
    """A sentence for the status line."""
    saved: bool = False
    """Something was written to the project file."""
    queue: bool = False
    """The queue has other rows. Otherwise only their contents and the position can differ."""
    group: bool = False
    """Another group is on screen, or its mentions changed."""
    choices: bool = False
    question: str = ""
    """Nothing was done: ask this, and on yes call `Session.confirm`."""


@dataclass(frozen=True)
class Activity:
    task: str
    done: int
    total: int
    """0 when unknown."""


@dataclass
class Update:
    """What background work has brought since the last poll."""

    choices: bool = False
    """The proposals on screen were filled in, or newer ones wait for `refresh_choices`."""
    rows: bool = False
    """Some rows' confidences changed."""
    ontologies: bool = False
    """`ontology_for` has a new answer."""
    started: bool = False
    """The ranker has begun afresh, so its earlier errors no longer hold."""
    activity: Activity | None = None
    """What the ranker is busy with now; None when it is idle."""
    notices: list[Notice] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
