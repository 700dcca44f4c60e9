"""Running a `FindSchedule` beside the window: the messages to it and from it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from curator_app.linking.method import Context
from curator_app.progress import Progress, silent
from curator_app.project import Store
from curator_app.project.proposals.find_schedule import FindSchedule
from curator_app.review.background.child import Child, Parent, readable
from curator_app.review.background.ranking_worker import Failed
from curator_app.review.background.runners import Idle, Inbox, Runner

SECONDS_AT_WORK = 1.5


class Upcoming(NamedTuple):
    """The document on screen and those that come next. It replaces the last such request."""

    documents: Sequence[str]


class Taught(NamedTuple):
    """A curator has changed these documents or their mentions."""

    documents: Sequence[str]
    finished: bool
    """One of them is finished, or was until now."""


class Prepared(NamedTuple):
    """The finder of a type is ready."""

    type: str
    tagger_class: str


class Stopped(NamedTuple):
    """The finder cannot go on, for this reason."""

    message: str


class UpToDate(NamedTuple):
    """Every document has been searched with this `knowledge`."""

    knowledge: str


class FindingWorker:
    """Reads the project and never writes it.

    `requests` gives the `Upcoming` and `Taught` that have arrived. `send` takes `Found`,
    `Prepared`, `UpToDate`, `Failed` and notices.
    """

    def __init__(
        self,
        project: Store,
        requests: Callable[[], Iterable[Upcoming | Taught]],
        send: Callable[[object], None],
        progress: Progress = silent,
    ) -> None:
        self._project = project
        self._requests = requests
        self._send = send
        self._progress = progress
        self._taught_at = 0.0

    def prepare(self) -> None:
        """Make the finders, before any `step`."""
        context = Context(self._progress)
        self._schedule = FindSchedule(self._project, context)
        for finder in self._schedule.finders:
            self._send(Prepared(finder.type, finder.tagger_class))
        for message in (*map(Failed, self._schedule.failures), *context.notices.items):
            self._send(message)

    @property
    def seconds_to_rest(self) -> float:
        """While keys are coming, refreshing the documents that are not wanted soon can wait."""
        rest = self._taught_at + SECONDS_AT_WORK - time.monotonic()
        return 0 if self._schedule.is_urgent else max(rest, 0)

    def step(self) -> bool:
        """Do the most urgent piece of work, and say whether there was any."""
        self._take_requests()
        if not self._schedule.has_work:
            if knowledge := self._schedule.up_to_date:
                self._send(UpToDate(knowledge))
            return False
        if found := self._schedule.step():
            self._send(found)
        return True

    def _take_requests(self) -> None:
        taught = []
        for request in self._requests():
            if isinstance(request, Upcoming):
                self._schedule.upcoming = request.documents
            else:
                taught.append(request)
        if taught:
            self._taught_at = time.monotonic()
            documents = (id for lesson in taught for id in lesson.documents)
            self._schedule.take_in(documents, any(lesson.finished for lesson in taught))


def background_finder(project: Store) -> Runner:
    """Start the worker in a process of its own."""
    return Child(_find_for_parent, project.path)


class InlineFinder:
    """Does all its work when it is polled, so the outcome never depends on timing."""

    def __init__(self, project: Store) -> None:
        self.ended = False
        self._requests: list[Any] = []
        self._replies: list[object] = []
        self._worker = FindingWorker(project, self._arrived, self._replies.append)
        self._worker.prepare()

    def send(self, message: object) -> None:
        self._requests.append(message)

    def receive(self, seconds: float) -> Iterator[Any]:
        while self._worker.step():
            pass
        yield from (*self._replies, Idle())
        self._replies.clear()

    def stop(self) -> None:
        self.ended = True

    def _arrived(self) -> list[Any]:
        arrived, self._requests = self._requests, []
        return arrived


def _find_for_parent(parent: Parent, path: Path) -> None:
    inbox = Inbox(parent)
    try:
        project = Store.read(path, live=True)
        worker = FindingWorker(project, inbox.arrived, parent.send, parent.report)
        worker.prepare()
        while True:
            if not worker.step():
                parent.send(Idle())
                inbox.wait()
            elif rest := worker.seconds_to_rest:
                inbox.wait(rest)
    except Exception as error:
        parent.send(Stopped(f"Finding mentions has stopped. {readable(error)}"))
