"""Shows a job's progress, and lets the curator cancel it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from curator_app.errors import CuratorError
from curator_app.gui.prompts.dialog import Dialog, present, presenting_errors
from curator_app.gui.widgets.plain import OneLine, named
from curator_app.notices import Notices
from curator_app.review.background.jobs import Job
from curator_app.review.redraw import Activity

Result = TypeVar("Result")
MS_BETWEEN_POLLS = 30
BAR_STEPS = 1000


class Working(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        job: Job[Any],
        then: Callable[[Any, Notices], object],
        failed: Callable[[CuratorError], object],
    ) -> None:
        super().__init__(parent, title)
        self.job = job
        self._owner = parent
        self._then, self._failed = then, failed
        self._task = OneLine("Starting…", "muted")
        self._bar = named(QProgressBar(textVisible=False, maximum=0), "Progress")
        self.primary.hide()
        self.primary.setEnabled(False)
        self.compose(self._task, self._bar)
        self.setFocus()  # or a second Enter would press Cancel
        self._timer = QTimer(self, interval=MS_BETWEEN_POLLS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def reject(self) -> None:
        """The dialog stays until the job has really stopped."""
        self.job.cancel()
        self.cancel.setEnabled(False)
        self.cancel.setText("Stopping…")

    def _poll(self) -> None:
        if not self.job.poll():
            if self.job.activity is not None:
                self._task.setText(self.job.activity.task)
                show_progress(self._bar, self.job.activity)
            return
        self._timer.stop()
        self.accept()
        with presenting_errors(self._owner):
            try:
                result = self.job.result()
            except CuratorError as error:
                self._failed(error)
            else:
                self._then(result, self.job.notices)


def watch(
    parent: QWidget,
    title: str,
    job: Job[Result],
    then: Callable[[Result, Notices], object],
    failed: Callable[[CuratorError], object] | None = None,
) -> None:
    Working(parent, title, job, then, failed or (lambda error: present(parent, error))).open()


def show_progress(bar: QProgressBar, activity: Activity) -> None:
    # In thousandths, because a download's bytes overflow the bar's 32 bits.
    bar.setMaximum(BAR_STEPS if activity.total else 0)
    bar.setValue(BAR_STEPS * activity.done // activity.total if activity.total else 0)
