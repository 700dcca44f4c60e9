"""What a session and its worker tell each other. A task also sends notices and `Found`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from curator_app.linking.method import Ranking
from curator_app.progress import Progress
from curator_app.project import MentionState
from curator_app.project.statements.listing import ListedStatement
from curator_app.review.redraw import Activity

TaskName = Literal["ranking", "finding", "relating"]


class Paper(NamedTuple):
    """A request for a paper's statements."""

    number: int
    document: str
    answers: Mapping[str, Sequence[str]]
    """What is proposed for its open mentions."""
    lessons: int
    """Goes up with each change that the model could learn from."""


class Related(NamedTuple):
    """The statements that the `Paper` of this number asked for."""

    number: int
    statements: Sequence[ListedStatement]


class OnScreen(NamedTuple):
    """What is on screen, and then what comes next. It replaces the last such request."""

    mentions: Sequence[MentionState] = ()
    documents: Sequence[str] = ()
    paper: Paper | None = None


class Changed(NamedTuple):
    """These documents, or their mentions, have changed."""

    documents: Sequence[str]
    lessons: Mapping[int, int] | None = None
    """By binding, how many meanings were decided or undecided. None if a method learns nothing."""
    related: Sequence[MentionState] = ()
    """Open mentions that are likely to rank differently now."""
    found: bool = False
    """The finder made the change, so the mentions all need a first ranking."""
    finished: bool = False
    """One of the documents is finished, or was until now."""
    values: Sequence[str] = ()
    """Those of a sheet that have changed. A method learns each on its own."""


class Ranked(NamedTuple):
    """New rankings, each with the state of the mention that it was made for."""

    rankings: list[tuple[MentionState, Ranking]]
    method: str
    version: str


class Indexed(NamedTuple):
    """An ontology can now be opened at once, and perhaps searched too."""

    binding: int
    searchable: bool


class FindersReady(NamedTuple):
    """By type, the tagger's class that its finder listens to."""

    tagger_classes: Mapping[str, str]


class AllSearched(NamedTuple):
    """Every document has been searched with this `knowledge`."""

    knowledge: str


class Busy(NamedTuple):
    """What a task is doing. None once it has nothing left to do."""

    task: TaskName
    activity: Activity | None


class Failed(NamedTuple):
    """A fault, in words for the curator."""

    task: TaskName
    message: str


class Line(NamedTuple):
    """A task's end of the line to the session."""

    requests: Callable[[], Iterable[OnScreen | Changed]]
    """Takes those that have arrived."""
    send: Callable[[object], None]
    progress: Progress
