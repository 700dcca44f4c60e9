"""Takes the manual's pictures from the real window, by following the walk-through on the sample.

Run `uv run python docs/images/make.py`. It needs no display, and leaves your own settings alone.
"""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from curator_app.gui.application import dress
from curator_app.gui.prompts.working import Working
from curator_app.gui.window import MainWindow
from curator_app.locations import shipped_resources

HERE = Path(__file__).parent
SAMPLE = shipped_resources() / "sample"
SIZE = (1366, 768)
PATIENCE_S = 60


def wait(condition: Callable[[], object] = lambda: True) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        loop = QEventLoop()
        QTimer.singleShot(200, loop.quit)
        loop.exec()
        if condition() and not isinstance(QApplication.activeModalWidget(), Working):
            return
    raise TimeoutError("The window never came to the state that the picture needs.")


class Tour:
    def __init__(self) -> None:
        self.window = MainWindow()
        self.window.appearance.choose("light", 100)
        self.window.resize(*SIZE)
        self.window.show()
        self.window.start(None)
        wait(lambda: self.window.workspace)
        self.workspace = self.window.workspace
        self.session = self.workspace.driver.session

    @property
    def top(self) -> QWidget:
        return QApplication.activeModalWidget() or self.window

    def press(self, *keys: str) -> None:
        for key in keys:
            self.top.activateWindow()
            wait(self.top.isActiveWindow)
            pressed = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget(), pressed.key(), pressed.keyboardModifiers())
        wait()

    def take(self, name: str) -> None:
        wait()
        self.top.grab().save(str(HERE / f"{name}.png"), quality=0)

    def await_best_proposals(self) -> None:
        wait(lambda: self.session.navigator.group.ranked and self.workspace.status.work.isHidden())
        if self.session.navigator.group.has_newer:
            self.press("U")

    def review(self) -> None:
        self.await_best_proposals()
        self.take("review")
        self.press("Return", "Return", "Return")

    def search(self) -> None:
        self.await_best_proposals()
        self.press("/")
        search = self.workspace.review.choices.search
        QTest.keyClicks(search, "escherichia colli")
        wait(lambda: not search.searching)
        self.take("search")
        self.press("Esc")

    def report(self) -> None:
        for _ in range(30):
            wait(lambda: self.session.navigator.group.ranked)
            self.press("A")
        self.window.appearance.choose("dark", 100)
        self.press("Ctrl+3")
        self.workspace.report.against.setFocus()
        self.press("Down")
        wait(lambda: not self.workspace.report.busy and self.workspace.status.work.isHidden())
        self.take("report")
        self.window.appearance.choose("light", 100)

    def export(self) -> None:
        self.press("Ctrl+E")
        self.top.place.setText("~/Documents/sample.txt")
        self.take("export")
        self.press("Esc")

    def new_project(self) -> None:
        self.window.new_project([SAMPLE / "texts.pubtator"])
        dialog = self.top
        self.press("Return")
        for name in ("vocabulary.obo", "taxdump"):
            dialog.types.add_file(SAMPLE / name)
            wait()
        dialog.place.setText("~/Documents/texts.curator")
        self.take("new-project")
        self.press("Esc")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # Qt's own off-screen display is smaller than the window, and would squeeze the dialogs.
        screen = Path(scratch, "screen.json")
        screen.write_text('{"screens": [{"width": 1366, "height": 768}]}', encoding="utf-8")
        os.environ.update(CURATOR_DATA=scratch, QT_QPA_PLATFORM=f"offscreen:configfile={screen}")
        dress(QApplication([]))
        tour = Tour()
        try:
            tour.review()
            tour.search()
            tour.report()
            tour.export()
            tour.new_project()
        finally:
            tour.window.close()


if __name__ == "__main__":
    main()
