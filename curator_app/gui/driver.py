"""The one way from a widget to the session: runs an action, then tells the views what changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from curator_app.collector import renew_exemption
from curator_app.errors import CuratorError
from curator_app.gui.dialogs.messages import ask, present
from curator_app.gui.dialogs.working import watch
from curator_app.notices import Notices
from curator_app.project import ProjectDamaged, SaveFailed
from curator_app.review import Session
from curator_app.review.background.jobs import Job
from curator_app.review.display import Redraw

Result = TypeVar("Result")
MS_BETWEEN_POLLS = 50


class Driver(QObject):
    changed = Signal(Redraw)
    updated = Signal(object)
    """Carries the Update of each poll."""
    save_failed = Signal(str)

    def __init__(self, owner: QWidget, session: Session) -> None:
        super().__init__(owner)
        self.session = session
        self.project = session.project
        self.owner = owner
        self._roster = session.roster
        self._timer = QTimer(self, interval=MS_BETWEEN_POLLS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def do(self, action: Callable[[Session], Redraw]) -> None:
        """The session returns once a decision is on disk; only then does the screen show it."""
        try:
            change = action(self.session)
        except CuratorError as error:
            self.fail(error)
            return
        if change.question:
            ask(self.owner, "Already decided", change.question, "Change it", self._confirm)
        else:
            self.changed.emit(change)

    def say(self, message: str) -> None:
        self.changed.emit(Redraw(message))

    def write(
        self, title: str, job: Job[Result], then: Callable[[Result, Notices], object]
    ) -> None:
        """Watch a job that changes the project, leaving the session alone until it is over."""

        def succeeded(result: Result, notices: Notices) -> None:
            self._timer.start()
            self.do(Session.reload)
            self.changed.emit(Redraw(saved=True))
            then(result, notices)

        def failed(error: CuratorError) -> None:
            self._timer.start()
            self.fail(error)

        self._timer.stop()
        watch(self.owner, title, job, succeeded, failed)

    def fail(self, error: CuratorError) -> None:
        if isinstance(error, SaveFailed | ProjectDamaged):
            self.save_failed.emit(str(error))
            present(self.owner, error, "Not saved")
        else:
            present(self.owner, error)

    def stop(self) -> None:
        self._timer.stop()

    def _confirm(self) -> None:
        self.do(Session.confirm)

    def _poll(self) -> None:
        if self._roster is not self.session.roster:
            self._roster = self.session.roster
            renew_exemption()
        try:
            self.updated.emit(self.session.poll())
        except (SaveFailed, ProjectDamaged) as error:
            self.save_failed.emit(str(error))
