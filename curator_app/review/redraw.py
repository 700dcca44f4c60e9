"""What an action, or work in the background, asks the window to draw again."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from curator_app.notices import Notice


@dataclass(frozen=True)
class Redraw:
    """What an action did, and so what must be drawn again."""

    message: str = ""
    """A sentence for the status line."""
    saved: bool = False
    """Something was written to the project file."""
    undoable: bool = False
    """The message tells of a step that the next undo takes back."""
    queue: bool = False
    """The queue has other rows. Otherwise only their contents and the position can differ."""
    group: bool = False
    """Another group is on screen, or its mentions changed."""
    choices: bool = False
    question: str = ""
    """Nothing was done: ask this, and on yes call `on_yes`."""
    on_yes: Callable[[], Redraw] | None = None
    heading: str = "Already decided"
    """Of the question."""
    verb: str = "Change it"
    """On the button that says yes."""


@dataclass(frozen=True)
class Activity:
    """How far a piece of background work has come."""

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
    mentions: bool = False
    """Found mentions came or went, or the document on screen has now been searched."""
    statements: bool = False
    """The open paper has other statements, or newer ones wait."""
    ontologies: bool = False
    """`ontology_for` has a new answer."""
    started: bool = False
    """The ranker has begun afresh, so its earlier errors no longer hold."""
    activity: Activity | None = None
    """What the finder or the ranker is busy with now; None when both are idle."""
    notices: list[Notice] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
