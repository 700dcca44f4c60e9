"""The one worker that ranks, finds and relates for a session. It never writes the project."""

from __future__ import annotations

import importlib
import sys
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from curator_app.linking.method import Method
from curator_app.progress import silent
from curator_app.project import Store
from curator_app.project.proposals.proposing import method_for
from curator_app.review.background.child import Child, Parent, readable, throttled
from curator_app.review.background.finding import FindingTask
from curator_app.review.background.messages import Busy, Failed, Line, TaskName
from curator_app.review.background.ranking import RankingTask
from curator_app.review.background.relating import RelatingTask

SECONDS_BETWEEN_THREAD_SWITCHES = 0.0002
"""A ranking lets go of the interpreter many times, and waits this long for a search at each."""


class Task(Protocol):
    """One kind of work, in which the latest request for the screen comes first."""

    def prepare(self) -> None:
        """Open the ontologies and learn the project."""

    def serve(self) -> None:
        """Take the requests, and do all that the curator may soon be waiting for."""

    def sweep(self) -> bool:
        """Do a little of the other work. False if there was none."""

    @property
    def seconds_to_rest(self) -> float:
        """How long the other work should hold back, because keys are coming."""


_TASKS: dict[TaskName, Callable[[Store, Line], Task]] = {
    "ranking": RankingTask,
    "finding": FindingTask,
    "relating": RelatingTask,
}


class Worker(Protocol):
    """The session's end of the line."""

    ended: bool

    def send(self, message: object) -> None: ...

    def receive(self, seconds: float) -> Iterator[Any]: ...

    def stop(self) -> None: ...


StartWorker = Callable[[Store, Collection[TaskName]], Worker]


def in_a_process(project: Store, tasks: Collection[TaskName]) -> Worker:
    """Start the worker beside the window."""
    return Child(_work_for_parent, project.path, tasks)


class InlineWorker:
    """Does all its work when it is polled, so the outcome never depends on timing.

    With `only_on_screen` it ranks just what is asked for, and finds nothing.
    """

    def __init__(
        self,
        project: Store,
        tasks: Collection[TaskName],
        *,
        only_on_screen: bool = False,
        create: Callable[..., Method] = method_for,
    ) -> None:
        self.ended = False
        self._names = tasks
        self._replies: deque[object] = deque()
        self._inboxes: list[_Inbox] = []
        self._tasks: list[Task] = []
        self._prepared = False
        if "ranking" in tasks:
            self._tasks.append(RankingTask(project, self._line(), create, only_on_screen))
        if "finding" in tasks and not only_on_screen:
            self._tasks.append(FindingTask(project, self._line()))
        if "relating" in tasks:
            self._tasks.append(RelatingTask(project, self._line()))

    def send(self, message: object) -> None:
        for inbox in self._inboxes:
            inbox.put(message)

    def receive(self, seconds: float) -> Iterator[Any]:
        prepared, self._prepared = self._prepared, True
        for task in self._tasks:
            if not prepared:
                task.prepare()
            task.serve()
            while task.sweep():
                pass
        self._replies.extend(Busy(name, None) for name in self._names)
        return _drained(self._replies)

    def stop(self) -> None:
        self.ended = True

    def _line(self) -> Line:
        self._inboxes.append(inbox := _Inbox())
        return Line(inbox.take, self._replies.append, silent)


class _Inbox:
    """Requests, which a task can wait for without taking them."""

    def __init__(self) -> None:
        self._requests: deque[Any] = deque()
        self._arrival = threading.Condition()

    def put(self, request: object) -> None:
        with self._arrival:
            self._requests.append(request)
            self._arrival.notify()

    def take(self) -> Iterator[Any]:
        return _drained(self._requests)

    def wait(self, seconds: float | None = None) -> None:
        with self._arrival:
            self._arrival.wait_for(lambda: self._requests, seconds)


def _work_for_parent(parent: Parent, path: Path, tasks: Collection[TaskName]) -> None:
    """Each task has a thread, because the search of one long paper cannot be interrupted."""
    inboxes = {name: _Inbox() for name in tasks}
    if len(tasks) > 1:
        sys.setswitchinterval(SECONDS_BETWEEN_THREAD_SWITCHES)
        # Its parts import each other, which can fail when two threads begin at different ones.
        importlib.import_module("scipy.optimize")
        if "relating" in tasks:
            importlib.import_module("sklearn.ensemble")
    request = parent.inbox.get()  # what is on screen, which the tasks must know from the start
    threads = [
        threading.Thread(target=_keep_working, args=(parent, path, *named), daemon=True)
        for named in inboxes.items()
    ]
    while True:
        for inbox in inboxes.values():
            inbox.put(request)
        while threads:
            threads.pop().start()
        request = parent.inbox.get()


def _keep_working(parent: Parent, path: Path, name: TaskName, inbox: _Inbox) -> None:
    busy = partial(Busy, name)
    line = Line(inbox.take, parent.send, throttled(lambda activity: parent.send(busy(activity))))
    try:
        project = Store.read(path, live=True)
        task = _TASKS[name](project, line)
        task.prepare()
        while True:
            task.serve()
            if rest := task.seconds_to_rest:
                inbox.wait(rest)
            elif not task.sweep():
                parent.send(busy(None))
                inbox.wait()
    except Exception as error:
        parent.send(Failed(name, f"{name.capitalize()} has stopped. {readable(error)}"))
        parent.send(busy(None))


def _drained(items: deque[Any]) -> Iterator[Any]:
    while items:
        yield items.popleft()
