"""Works the real window, with its ranking process, and times each step until it is painted."""

from __future__ import annotations

import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from curator_app.gui.window import MS_TO_CLOSE, MainWindow
from curator_app.gui.workspace import Workspace

MS_BETWEEN_STEPS = 100


class Stopwatch(QObject):
    """Gathers the times of one kind of step. Each step must have repainted all of `views`."""

    def __init__(self, *views: QAbstractScrollArea) -> None:
        super().__init__()
        self._viewports = {view.viewport() for view in views}
        self._painted: set[QObject] = set()
        self._clock: list[float] = []
        self._processor: list[float] = []
        for viewport in self._viewports:
            viewport.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self._painted.add(watched)
        return False

    def time(self, step: Callable[[], object], ready: Callable[[], object] = lambda: True) -> None:
        """The clock runs from when the step was due, since a key waits its turn too."""
        due, used = pause_until(ready), time.thread_time()
        self._painted.clear()
        step()
        for _ in range(3):  # a new layout asks for a further painting
            QApplication.sendPostedEvents()
        self._clock.append((time.perf_counter() - due) * 1000)
        self._processor.append((time.thread_time() - used) * 1000)
        assert self._painted == self._viewports, "the step painted too little"

    def report(self, title: str) -> None:
        for viewport in self._viewports:
            viewport.removeEventFilter(self)
        print(f"{title}: {_spelt(self._clock)} (processor: {_spelt(self._processor)})", flush=True)


@contextmanager
def opened(path: Path) -> Iterator[Workspace]:
    """A window on a copy of the project."""
    window = MainWindow()
    window.show()
    window.activateWindow()
    window.open_project(Path(shutil.copy(path, path.with_stem(f"worked-{time.time_ns()}"))))
    pause_until(lambda: window.workspace and window.isActiveWindow())
    copy = window.workspace.path
    try:
        yield window.workspace
    finally:
        window.close()
        copy.unlink()
        QTest.qWait(MS_TO_CLOSE)  # or the next window's keys would wait for this one's clearing up


def press(key: str) -> Callable[[], None]:
    """A step that sends a key to whatever has the focus."""
    both = QKeySequence(key)[0]
    return lambda: QTest.keyClick(QApplication.focusWidget(), both.key(), both.keyboardModifiers())


def pause_until(condition: Callable[[], object]) -> float:
    """Gives the moment at which the pause should have ended."""
    while True:
        loop, due = QEventLoop(), time.perf_counter() + MS_BETWEEN_STEPS / 1000
        timer = QTimer(loop, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(loop.quit)
        timer.start(MS_BETWEEN_STEPS)
        loop.exec()
        if condition():
            return due


def _spelt(times: list[float]) -> str:
    if len(times) == 1:
        return f"{times[0]:.0f} ms"
    high = f"95th percentile {statistics.quantiles(times, n=20)[-1]:.0f}, " * (len(times) >= 40)
    return f"median {statistics.median(times):.0f}, {high}worst {max(times):.0f} ms"
