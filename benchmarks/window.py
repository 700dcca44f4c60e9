"""How quick the window is: its start beside a bare PySide6 window, opening, and a key press.

Run it on a desktop or under Xvfb; with neither, Qt paints off screen.
"""

from __future__ import annotations

import argparse
import os
import random
import shutil
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

SIZES = (1_000, 100_000)
LONG_DOCUMENTS = (1_500, 20_000)
PARTS = ("start", "open", "spread", "largest", "document")
MENTIONS_PER_DOCUMENT = 10
CONCEPTS = 12_000
PRESSES = 200
MS_BETWEEN_PRESSES = 100

# Each prints a line at the moment that is timed, from outside, and then leaves at once.
BARE = """
import os
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow
class Content(QLabel):
    def paintEvent(self, event):
        print(flush=True)
        os._exit(0)
application = QApplication([])
window = QMainWindow()
window.setCentralWidget(Content("Hello"))
window.show()
application.exec()
"""
APPEARS = """
import os
from curator_app.cli.main import main
from curator_app.gui.welcome import Welcome
Welcome.paintEvent = lambda *_: (print(flush=True), os._exit(0))
main([])
"""
OPENS = """
import sys
from curator_app.cli.main import main
from curator_app.gui.window import MainWindow
from PySide6.QtCore import QTimer
show = MainWindow._show
def shown(window, session):
    show(window, session)
    window.repaint()
    print(flush=True)
    QTimer.singleShot(0, window.close)
MainWindow._show = shown
main(["open", sys.argv[1]])
"""


def seconds_until_line(script: str, *arguments: object) -> float:
    command = [sys.executable, "-c", script, *map(str, arguments)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        if not process.stdout.readline():
            sys.exit("The window did not come up.")
        return time.perf_counter() - start


def make_project(folder: Path, mentions: int, *, one_document: bool = False) -> Path:
    """Abstracts whose mentions repeat as real ones do: a few very often, most seldom."""
    from curator_app.corpus import Document, Mention
    from curator_app.project import Project
    from curator_app.project.exchange.project_setup import OntologyChoice, create_project
    from curator_app.project.storage.settings import MethodChoice, set_method_choice

    path = folder / f"{mentions}{'-in-one' if one_document else ''}.curator"
    if path.exists():
        return path
    per_document = mentions if one_document else MENTIONS_PER_DOCUMENT
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(3000)]
    names = [" ".join(chance.sample(words, 2)) for _ in range(CONCEPTS)]
    terms = (
        f"[Term]\nid: B:{n}\nname: {name}\n" + (f"is_a: B:{n // 8}\n" if n else "")
        for n, name in enumerate(names)
    )
    ontology = folder / "synthetic.obo"
    ontology.write_text("format-version: 1.2\n\n" + "\n".join(terms), encoding="utf-8")
    drawn = iter(chance.choices(names, [1 / (n + 10) for n in range(CONCEPTS)], k=mentions))
    documents = []
    for number in range(mentions // per_document):
        text, found = "", []
        for name in (next(drawn) for _ in range(per_document)):
            text += " ".join(chance.choices(words, k=15)) + " "
            found.append(Mention(((len(text), len(text) + len(name)),), name, "Thing"))
            text += f"{name}. "
        documents.append(Document(str(number), text, tuple(found)))
    create_project(path, documents, [], "suggested", {"Thing": OntologyChoice(ontology)})
    with Project.open(path) as project:
        set_method_choice(project, MethodChoice("bm25"))
    return path


def half_done(path: Path) -> Path:
    """A copy in which every mention has ten stored proposals, and half are decided."""
    from curator_app.linking.method import Proposal, Ranking
    from curator_app.project import Project
    from curator_app.project.decisions import actions
    from curator_app.project.storage.rankings import store_rankings

    name, reason = "abcdefg hijklmn", "shares words with a name"
    proposals = (Proposal(f"B:{n}", name, name, 1 / (n + 3), "bm25", reason) for n in range(10))
    copy = path.with_stem(f"{path.stem}-half")
    if copy.exists():
        return copy
    shutil.copy(path, copy)
    with Project.open(copy) as project:
        ids = [state.id for state in project.mentions()]
        store_rankings(project, dict.fromkeys(ids, Ranking(tuple(proposals), ("B:0",))), "bm25", "")
        actions.accept(project, ids[: len(ids) // 2], ["B:0"])
    return copy


def key_times(path: Path, *, spread: bool) -> tuple[list[float], int]:
    """Milliseconds from Enter until its decision is on disk and the next mention is painted.

    The presses take the largest groups, or are `spread` evenly over the queue. The ranking process
    runs meanwhile. Also gives the number of mentions that were decided.
    """
    from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from curator_app.gui.window import MainWindow

    class PaintWatch(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            if event.type() == QEvent.Type.Paint:
                painted.add(watched)
            return False

    def pause_until(condition: Callable[[], object]) -> float:
        """Gives the moment at which the pause should have ended, since a key waits its turn too."""
        while True:
            loop, due = QEventLoop(), time.perf_counter() + MS_BETWEEN_PRESSES / 1000
            timer = QTimer(loop, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
            timer.timeout.connect(loop.quit)
            timer.start(MS_BETWEEN_PRESSES)
            loop.exec()
            if condition():
                return due

    window = MainWindow()
    window.show()
    window.activateWindow()
    window.open_project(Path(shutil.copy(path, path.with_stem(f"{path.stem}-{spread}"))))
    pause_until(lambda: window.workspace and window.isActiveWindow())
    driver = window.workspace.driver
    session, review, times = driver.session, window.workspace.review, []
    views = (review.queue.list, review.contexts.text, review.choices.list)
    watch, painted = PaintWatch(), set()
    for view in views:
        view.viewport().installEventFilter(watch)
    for press in range(PRESSES):
        row = press * len(session.navigator.queue) // PRESSES if spread else press
        if row != session.navigator.queue.position:
            driver.do(partial(session.navigator.go_to, row))
        start, before = pause_until(lambda: session.navigator.group.ranked), session.index.decided
        painted.clear()
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
        for _ in range(3):  # a new layout asks for a further painting
            QApplication.sendPostedEvents()
        times.append((time.perf_counter() - start) * 1000)
        assert session.index.decided > before and len(painted) == len(views)
    decided = session.index.decided
    window.close()
    return times, decided


def time_start(runs: int) -> None:
    pairs = [(seconds_until_line(BARE), seconds_until_line(APPEARS)) for _ in range(runs)]
    bare, ours = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"First paint: bare {bare:.3f} s, Curator {ours:.3f} s, {ours / bare:.2f} times")


def time_opening(path: Path, size: int) -> None:
    for state, project in (("new", path), ("half done", half_done(path))):
        copy = shutil.copy(project, project.with_stem("opened"))
        opening = statistics.median(seconds_until_line(OPENS, copy) for _ in range(5))
        print(f"{size:,} mentions, {state}: the first mention after {opening:.2f} s", flush=True)


def report_keys(title: str, path: Path, *, spread: bool) -> None:
    times, decided = key_times(path, spread=spread)
    print(f"{title}: {spelt(times)} ({PRESSES} presses decided {decided:,})", flush=True)


def time_document(path: Path, mentions: int) -> None:
    """Showing one long document in a view of its own, paging through it, and deciding in it."""
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from curator_app.gui.deciding.marked_text import MarkedTextView
    from curator_app.project import Project
    from curator_app.review.queue_index import QueueIndex

    def painted_after(step: Callable[[], object]) -> float:
        start = time.perf_counter()
        step()
        view.repaint()
        return (time.perf_counter() - start) * 1000

    view = MarkedTextView()
    view.resize(900, 800)
    view.show()
    QTest.qWaitForWindowExposed(view)
    with Project.read(path) as project:
        index = QueueIndex(project)
        shown = painted_after(lambda: view.show_text(index.marked_text("0")))
        page_down = partial(QTest.keyClick, view, Qt.Key.Key_PageDown)
        pages = [painted_after(page_down) for _ in range(20)]
    view.close()
    title = f"One document of {len(view.source):,} characters and {mentions:,} mentions"
    print(f"{title}: shown after {shown:.0f} ms; Page Down: {spelt(pages)}", flush=True)
    report_keys(f"{title}, Enter", path, spread=True)


def spelt(times: list[float]) -> str:
    p95 = statistics.quantiles(times, n=20, method="exclusive" if len(times) > 20 else "inclusive")
    return (
        f"median {statistics.median(times):.1f} ms, 95th percentile {p95[-1]:.1f} ms, "
        f"worst {max(times):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9, help="starts of each window")
    parser.add_argument("--keep", type=Path, help="a folder in which made projects are kept")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES, help="mentions")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        os.environ.update(CURATOR_DATA=f"{scratch}/data", CURATOR_CACHE=f"{folder}/cache")
        if "start" in options.parts:
            time_start(options.runs)

        from PySide6.QtWidgets import QApplication

        from curator_app.gui.application import dress

        dress(QApplication([]))
        for size in options.sizes:
            path = make_project(folder, size)
            if "open" in options.parts:
                time_opening(path, size)
            if "spread" in options.parts:
                report_keys(f"{size:,} mentions, Enter all over the queue", path, spread=True)
            if "largest" in options.parts:
                report_keys(f"{size:,} mentions, Enter on the largest groups", path, spread=False)
        if "document" in options.parts:
            for mentions in LONG_DOCUMENTS:
                time_document(make_project(folder, mentions, one_document=True), mentions)


if __name__ == "__main__":
    main()
