"""Takes the manual's pictures from the real window, by following the guide on the sample.

Run `uv run python docs/images/make.py`. It needs no display, and leaves your own settings alone.
"""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, QRect, Qt, QTimer
from PySide6.QtGui import QCursor, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from curator_app.gui.application import dress
from curator_app.gui.prompts.working import Working
from curator_app.gui.window import MainWindow
from curator_app.gui.workspace import Workspace
from curator_app.locations import shipped_resources
from curator_app.project.exchange.project_setup import OntologyChoice
from curator_app.review import Session

HERE = Path(__file__).parent
SAMPLE = shipped_resources() / "sample"
SIZE = (1366, 768)
PATIENCE_S = 60
SOURCES = {
    "Bovine Feces": 41, "chicken egg": 23, "raw milk (cow)": 19, "human stool": 17,
    "Feces-Sheep": 12, "calf intestine": 9, "drinking water": 8, "udder skin, bovine": 7,
    "frozen chicken meat": 6, "missing": 6, "blood of a patient": 5, "mouse intestine": 4,
    "lamb stomach": 3, "Camembert": 3, "pea root nodule": 2, "farm soil": 2, "hen feces": 2,
    "ewe milk": 1, "boot swab": 1,
}  # fmt: skip
"""An invented sheet's values, each with its count of rows."""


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

    @property
    def workspace(self) -> Workspace:
        return self.window.workspace

    @property
    def session(self) -> Session:
        return self.workspace.driver.session

    @property
    def top(self) -> QWidget:
        return QApplication.activeModalWidget() or self.window

    def press(self, *keys: str) -> None:
        for key in keys:
            wait()
            self.top.activateWindow()
            wait(lambda: self.top.isActiveWindow())
            pressed = QKeySequence(key)[0]
            QTest.keyClick(QApplication.focusWidget(), pressed.key(), pressed.keyboardModifiers())
        wait()

    def click(self, text: str) -> None:
        buttons = self.top.findChildren(QPushButton)
        next(each for each in buttons if each.text() == text and each.isVisible()).click()
        wait()

    def take(self, name: str, part: QRect | None = None) -> None:
        wait()
        self.top.grab(part or self.top.rect()).save(str(HERE / f"{name}.png"), quality=0)

    def await_best_proposals(self) -> None:
        wait(lambda: self.session.navigator.group.ranked and self.workspace.status.work.isHidden())
        if self.session.navigator.group.has_newer:
            self.press("U")

    def start(self) -> None:
        self.take("start", QRect(150, 240, 1066, 322))
        self.click("Try the sample")
        wait(lambda: self.workspace and self.session.current.group)

    def paper(self) -> None:
        self.await_finds()
        self.take("documents")
        self.press("Shift+Return", "Shift+S")
        wait(lambda: self.session.statements.current)
        self.take("statements", QRect(280, 58, 1086, 682))
        self.press("Esc")

    def screening(self) -> None:
        self.press("Q", "Q", "Z")
        self.await_finds()
        self.take("screening", QRect(0, 32, 950, 360))

    def await_finds(self) -> None:
        wait(lambda: self.workspace.status.work.isHidden() and self.session.current.group.ranked)

    def go_to(self, text: str) -> None:
        first = next(each for each in self.session.project.mentions() if each.text == text)
        self.workspace.driver.do(lambda: self.session.navigator.go_to_mention(first.id))

    def review(self) -> None:
        self.press("Ctrl+2")
        self.await_best_proposals()
        self.take("review")
        self.press("Return", "Return", "Return")

    def search(self) -> None:
        self.go_to("Escherichia coli")
        self.await_best_proposals()
        self.press("/")
        search = self.workspace.review.choices.search
        QTest.keyClicks(search, "escherichia colli")
        wait(lambda: not search.searching)
        self.take("search", QRect(903, 32, 463, 240))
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
        formats = self.top.format
        formats.setCurrentIndex(formats.findText("concepts", Qt.MatchFlag.MatchContains))
        self.top.place.setText("~/Documents/sample.xlsx")
        self.take("export")
        self.press("Esc")

    def new_project(self) -> None:
        self.window.new_project([SAMPLE / "papers"])
        flow = self.top
        self.press("Return")
        self.click("Disease")
        self.click("Species")
        for name in ("vocabulary.obo", "taxdump"):
            flow.types.add_file(SAMPLE / name)
            wait()
        self.limit("Disease", "SAMPLE:0100")
        flow.place.setText("~/Documents/herds.curator")
        self.take("new-project")
        flow.close()

    def fields(self, scratch: Path) -> None:
        lines = ["isolate,source,farm,disease"]
        for row in range(max(SOURCES.values())):
            for source in (source for source, rows in SOURCES.items() if row < rows):
                farm, disease = ("North", "River", "Hill")[row % 3], ("diarrhoea", "none")[row % 2]
                lines.append(f'{len(lines):04},"{source}",{farm},{disease}')
        (sheet := scratch / "isolates.csv").write_text("\n".join(lines), encoding="utf-8")
        self.window.new_project([sheet])
        flow = self.top
        self.press("Return")
        for name in flow.columns.chosen.keys() ^ {"source"}:
            flow.columns.toggle(name)
        flow.columns.chosen["source"].type.setText("host, specimen")
        self.take("sheet-columns")
        self.press("Return")
        flow.types.add_file(SAMPLE / "taxdump")
        wait()
        flow.types.add_file(SAMPLE / "vocabulary.obo")
        wait()
        self.limit("specimen", "SAMPLE:0500")
        self.create(scratch / "isolates.curator")
        wait(lambda: self.top.windowTitle() == "The project is ready")
        self.click("Close")
        self.await_best_proposals()
        self.press("Return", "Shift+J", "Shift+J")
        self.await_best_proposals()
        self.take("sheet-review")

    def sheet(self, scratch: Path) -> None:
        self.window.new_project([SAMPLE / "march.csv"])
        flow = self.top
        self.press("Return", "Return")
        for name in ("vocabulary.obo", "taxdump"):
            flow.types.add_file(SAMPLE / name)
            wait()
        self.limit("disease", "SAMPLE:0100")
        self.limit("isolation source", "SAMPLE:0500")
        self.create(scratch / "survey.curator")
        wait(lambda: self.top.windowTitle() == "The project is ready")
        self.click("Close")
        navigator = self.session.navigator
        for _ in range(12):
            wait(lambda: navigator.group.ranked)
            self.press("Return")
        self.workspace.files.import_documents([SAMPLE / "april.csv"])
        self.press("Return", "Return")
        wait(lambda: self.top.windowTitle() == "Imported")
        self.press("Ctrl+Shift+E")
        self.take("sheet-earlier")
        self.press("Esc", "Esc")

    def limit(self, type: str, branch: str) -> None:
        choice = OntologyChoice(SAMPLE / "vocabulary.obo", branch)
        self.top.types.row_of(type).change(ontology=choice)

    def create(self, path: Path) -> None:
        self.top.place.setText(str(path))
        self.click("Create")
        wait(lambda: self.workspace and self.workspace.path == path)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        # Qt's own off-screen display is smaller than the window, and would squeeze the dialogs.
        screen = Path(scratch, "screen.json")
        screen.write_text('{"screens": [{"width": 1366, "height": 768}]}', encoding="utf-8")
        os.environ.update(CURATOR_DATA=scratch, QT_QPA_PLATFORM=f"offscreen:configfile={screen}")
        os.environ["LOGNAME"] = "you"  # the curator's name in the report
        dress(QApplication([]))
        QCursor.setPos(*SIZE)  # over nothing, so that nothing is lit
        tour = Tour()
        try:
            tour.start()
            tour.paper()
            tour.screening()
            tour.review()
            tour.search()
            tour.report()
            tour.export()
            tour.new_project()
            tour.fields(Path(scratch))
            tour.sheet(Path(scratch))
        finally:
            tour.window.close()


if __name__ == "__main__":
    main()
