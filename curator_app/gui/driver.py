"""The one way from a widget to the session: runs an action, then tells the views what changed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from curator_app.collector import renew_exemption
from curator_app.errors import CuratorError
from curator_app.gui.prompts.dialog import present
from curator_app.gui.prompts.messages import ask
from curator_app.gui.prompts.working import watch
from curator_app.notices import Notices
from curator_app.project import ProjectDamaged, ProjectReplaced, SaveFailed
from curator_app.review import Session
from curator_app.review.background.jobs import Job
from curator_app.review.redraw import Redraw

Result = TypeVar("Result")
MS_BETWEEN_POLLS = 50
NO_MORE_SAVING = (
    "The project’s file was replaced, moved or deleted, so nothing more can be saved in it. "
    "Close the project, and open it again."
)


class Driver(QObject):
    """Runs the actions of a session, and polls it for work done in the background."""

    changed = Signal(Redraw)
    updated = Signal(object)
    """Carries the Update of each poll."""
    save_failed = Signal(str)
    replaced = Signal(ProjectReplaced)

    def __init__(self, owner: QWidget, session: Session) -> None:
        super().__init__(owner)
        self.session = session
        self.project = session.project
        self.owner = owner
        self._loaded = session.index.states
        self._timer = QTimer(self, interval=MS_BETWEEN_POLLS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def do(self, action: Callable[[], Redraw]) -> None:
        """The session returns once a decision is on disk; only then does the screen show it."""
        try:
            redraw = action()
        except CuratorError as error:
            self.fail(error)
            return
        if redraw.on_yes:
            confirm = partial(self.do, redraw.on_yes)
            ask(self.owner, redraw.heading, redraw.question, redraw.verb, confirm)
        else:
            self.changed.emit(redraw)

    def say(self, message: str) -> None:
        """Put a sentence in the status line."""
        self.changed.emit(Redraw(message))

    def write(
        self, title: str, job: Job[Result], then: Callable[[Result, Notices], object]
    ) -> None:
        """Watch a job that changes the project, leaving the session alone until it is over."""

        def succeeded(result: Result, notices: Notices) -> None:
            self._timer.start()
            self.do(self.session.reload)
            self.changed.emit(Redraw(saved=True))
            then(result, notices)

        def failed(error: CuratorError) -> None:
            self._timer.start()
            self.fail(error)

        self._timer.stop()
        watch(self.owner, title, job, succeeded, failed)

    def fail(self, error: CuratorError) -> None:
        if isinstance(error, ProjectReplaced):
            self.stop()
            self.save_failed.emit(NO_MORE_SAVING)
            self.replaced.emit(error)
        elif isinstance(error, SaveFailed | ProjectDamaged):
            self.save_failed.emit(str(error))
            present(self.owner, error, "Not saved")
        else:
            present(self.owner, error)

    def stop(self) -> None:
        self._timer.stop()

    def _poll(self) -> None:
        if self._loaded is not self.session.index.states:
            self._loaded = self.session.index.states
            renew_exemption()
        try:
            self.updated.emit(self.session.poll())
        except ProjectReplaced as replaced:
            self.fail(replaced)
        except (SaveFailed, ProjectDamaged) as error:
            self.save_failed.emit(str(error))
