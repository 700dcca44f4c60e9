"""From the command to the first paint, and to the first mention, each in a process of its own."""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.window.projects import half_done, ranked

# Each prints its processor time at the moment that is timed, and then leaves at once.
BARE = """
import os, time
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow
class Content(QLabel):
    def paintEvent(self, event):
        print(time.process_time(), flush=True)
        os._exit(0)
application = QApplication([])
window = QMainWindow()
window.setCentralWidget(Content("Hello"))
window.show()
application.exec()
"""
APPEARS = """
import os, time
from curator_app.cli.main import main
from curator_app.gui.window import MainWindow
MainWindow.paintEvent = lambda *_: (print(time.process_time(), flush=True), os._exit(0))
main([])
"""
OPENS = """
import sys, time
sys.modules["pandas"] = None  # only the tests need it, but sqlite-utils loads it if it is there
from curator_app.cli.main import main
from curator_app.gui.window import MainWindow
from PySide6.QtCore import QTimer
show = MainWindow._show
def shown(window, session):
    show(window, session)
    window.repaint()
    print(time.process_time(), flush=True)
    QTimer.singleShot(0, window.close)
MainWindow._show = shown
main(["open", sys.argv[1]])
"""
COLLECTOR_LEFT_ALONE = "import gc; gc.disable = gc.freeze = gc.set_threshold = lambda *_: None"


def seconds_until_line(script: str, *arguments: object) -> tuple[float, float]:
    """By the clock, from outside, and in processor time."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        if not (line := process.stdout.readline()):
            sys.exit("The window did not come up.")
        return time.perf_counter() - start, float(line)


def time_start(runs: int) -> None:
    pairs = [(seconds_until_line(BARE)[0], seconds_until_line(APPEARS)[0]) for _ in range(runs)]
    bare, ours = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"First paint: bare {bare:.3f} s, Curator {ours:.3f} s, {ours / bare:.2f} times")


def time_opening(title: str, path: Path, runs: int) -> None:
    """The last case shows what pausing Python's cycle collector is worth."""
    for case, project, script in (
        ("new", path, OPENS),
        ("ranked", ranked(path), OPENS),
        ("half done", half_done(path), OPENS),
        ("new, with the collector left alone", path, COLLECTOR_LEFT_ALONE + OPENS),
    ):
        copy = shutil.copy(project, project.with_stem("opened"))
        times = [seconds_until_line(script, copy) for _ in range(runs)]
        clock, processor = map(statistics.median, zip(*times, strict=True))
        print(f"{title}, {case}: first mention after {clock:.2f} s (processor {processor:.2f} s)")
