"""Two places for a ranker to run: a process of its own, or the caller's thread."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any, NamedTuple, Protocol

from curator_app.linking.method import Method
from curator_app.progress import Progress, silent
from curator_app.project import Store
from curator_app.project.proposals.proposing import method_for
from curator_app.review.background.child import Child, Parent, readable
from curator_app.review.background.ranking_worker import Failed, RankingWorker


class Idle(NamedTuple):
    """The ranker has nothing left to do."""


class Runner(Protocol):
    """The line to a `RankingWorker`, wherever it runs."""

    ended: bool

    def send(self, message: object) -> None: ...

    def receive(self, seconds: float) -> Iterator[Any]: ...

    def stop(self) -> None: ...


StartRanker = Callable[[Store], Runner]


def background_ranker(project: Store) -> Runner:
    """Start the worker in a process of its own."""
    return Child(_rank_for_parent, project.path)


class InlineRanker:
    """Does all its work when it is polled, so the outcome never depends on timing.

    With `only_urgent` it ranks just what is asked for, and prepares no search.
    """

    def __init__(
        self,
        project: Store,
        *,
        only_urgent: bool = False,
        progress: Progress = silent,
        create: Callable[..., Method] = method_for,
    ) -> None:
        self.ended = False
        self._only_urgent = only_urgent
        self._prepared = False
        self._requests: deque[Any] = deque()
        self._replies: deque[object] = deque()
        self._worker = RankingWorker(
            project, lambda: _drained(self._requests), self._replies.append, progress, create
        )

    def send(self, message: object) -> None:
        self._requests.append(message)

    def receive(self, seconds: float) -> Iterator[Any]:
        if not self._prepared:
            self._prepared = True
            self._worker.prepare()
            if not self._only_urgent:
                self._worker.prepare_search()
        self._worker.serve()
        self._worker.refit_if_due()
        while not self._only_urgent and self._worker.sweep():
            pass
        yield from _drained(self._replies)
        yield Idle()

    def stop(self) -> None:
        self.ended = True


class Inbox:
    """A child's requests, which it can wait for without taking them."""

    def __init__(self, parent: Parent) -> None:
        self._coming = parent.inbox
        self._arrived: deque[Any] = deque()

    def arrived(self) -> Iterator[Any]:
        """Take those that have come."""
        while not self._coming.empty():
            self._arrived.append(self._coming.get())
        return _drained(self._arrived)

    def wait(self, seconds: float | None = None) -> None:
        """Until one comes, or for at most `seconds`."""
        with suppress(Empty):
            self._arrived.append(self._coming.get(timeout=seconds))


def _rank_for_parent(parent: Parent, path: Path) -> None:
    inbox = Inbox(parent)
    try:
        project = Store.read(path, live=True)
        worker = RankingWorker(project, inbox.arrived, parent.send, parent.report)
        worker.prepare()
        worker.prepare_search()
        while True:
            worker.serve()
            worker.refit_if_due()
            if rest := worker.seconds_to_rest:
                inbox.wait(rest)
            elif not worker.sweep():
                parent.send(Idle())
                inbox.wait()
    except Exception as error:
        parent.send(Failed(str(readable(error))))


def _drained(items: deque[Any]) -> Iterator[Any]:
    while items:
        yield items.popleft()
