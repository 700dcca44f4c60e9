"""Slow work that the window starts, watches and can cancel."""

from __future__ import annotations

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar, cast

from curator_app.errors import Cancelled, CuratorError
from curator_app.notices import Notices
from curator_app.progress import Progress
from curator_app.review.background.child import Child, Parent, readable, throttled
from curator_app.review.redraw import Activity

Result = TypeVar("Result")

SECONDS_TO_CLEAN_UP = 2.0
SECONDS_PER_POLL = 0.005
CANCELLED = "Cancelled."


@dataclass
class _Outcome:
    value: object = None
    error: CuratorError | None = None
    notices: Notices = field(default_factory=Notices)


class Job(ABC, Generic[Result]):
    """One call of a function, which also gets the keyword arguments `progress` and `notices`."""

    def __init__(self) -> None:
        self.activity: Activity | None = None
        self._outcome: _Outcome | None = None

    @staticmethod
    def in_process(function: Callable[..., Result], *args: Any, **kwargs: Any) -> Job[Result]:
        """For computing, which would hold the GIL. The call and its result must be picklable."""
        return _ProcessJob(partial(function, *args, **kwargs))

    @staticmethod
    def in_thread(function: Callable[..., Result], *args: Any, **kwargs: Any) -> Job[Result]:
        """For work on the open project, which only this process may write."""
        return _ThreadJob(partial(function, *args, **kwargs))

    @abstractmethod
    def poll(self) -> bool:
        """Bring `activity` up to date, and say whether the job is over."""

    @abstractmethod
    def cancel(self) -> None:
        """Ask the job to stop. Keep polling: it may need a moment, or finish after all."""

    def abandon(self) -> None:
        """Stop a job whose result nobody will ask for, and which leaves nothing to clean up."""
        self.cancel()

    @property
    def notices(self) -> Notices:
        return self._outcome.notices if self._outcome else Notices()

    def result(self) -> Result:
        """The function's result or its error, once it is over."""
        while not self.poll():
            time.sleep(SECONDS_PER_POLL)
        assert self._outcome is not None
        if self._outcome.error:
            raise self._outcome.error
        return cast(Result, self._outcome.value)


def progress_only(function: Callable[..., Result]) -> Callable[..., Result]:
    """Fit a function that takes `progress`, but no `notices`, to be a job."""
    return partial(_leaving_out, ("notices",), function)


def unreported(function: Callable[..., Result]) -> Callable[..., Result]:
    """Fit a function that takes neither `progress` nor `notices` to be a job."""
    return partial(_leaving_out, ("progress", "notices"), function)


class _ThreadJob(Job[Result]):
    def __init__(self, call: partial[Result]) -> None:
        super().__init__()
        self._cancelled = False
        self._thread = threading.Thread(target=self._run, args=(call,), daemon=True)
        self._thread.start()

    def poll(self) -> bool:
        return not self._thread.is_alive()

    def cancel(self) -> None:
        self._cancelled = True

    def _run(self, call: partial[Result]) -> None:
        self._outcome = _attempt(call, self._progress)

    def _progress(self, task: str, done: int, total: int) -> None:
        if self._cancelled:
            raise Cancelled(CANCELLED)
        self.activity = Activity(task, done, total)


class _ProcessJob(Job[Result]):
    def __init__(self, call: partial[Result]) -> None:
        super().__init__()
        self._child = Child(_run_in_child, call)
        self._deadline: float | None = None

    def poll(self) -> bool:
        for message in self._child.receive(SECONDS_PER_POLL):
            if isinstance(message, Activity):
                self.activity = message
            else:
                self._outcome = message
        if self._outcome is None:
            self._outcome = self._outcome_without_answer()
        if self._outcome:
            self._child.stop()
        return self._outcome is not None

    def cancel(self) -> None:
        if self._deadline is None:
            self._deadline = time.monotonic() + SECONDS_TO_CLEAN_UP
            self._child.send(CANCELLED)

    def abandon(self) -> None:
        self._child.stop()

    def _outcome_without_answer(self) -> _Outcome | None:
        if self._deadline and time.monotonic() > self._deadline:
            return _Outcome(error=Cancelled(CANCELLED))
        if self._child.ended:
            problem = "The work stopped before it was done, perhaps for lack of memory. Try again."
            return _Outcome(error=CuratorError(problem))
        return None


def _run_in_child(parent: Parent, call: partial[object]) -> None:
    report = throttled(parent.send)

    def progress(task: str, done: int, total: int) -> None:
        if not parent.inbox.empty():
            raise Cancelled(CANCELLED)
        report(task, done, total)

    parent.send(_attempt(call, progress))


def _attempt(call: partial[Any], progress: Progress) -> _Outcome:
    outcome = _Outcome()
    try:
        outcome.value = call(progress=progress, notices=outcome.notices)
    except Exception as error:
        outcome.error = readable(error)
    return outcome


def _leaving_out(
    names: tuple[str, ...], function: Callable[..., Result], /, *args: Any, **kwargs: Any
) -> Result:
    return function(*args, **{name: value for name, value in kwargs.items() if name not in names})
