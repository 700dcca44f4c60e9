"""Long papers, and a long list of papers, in the Documents tab."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication

from benchmarks.window.stopwatch import Stopwatch, opened, pause_until, press
from curator_app.gui.workspace import Workspace
from curator_app.review.documents.document_list import DocumentFilter

STEPS = 60


def time_long_papers(path: Path, papers: int) -> None:
    """The project's first document is short, and the next `papers` are long."""
    with opened(path) as workspace:
        page, navigator = workspace.documents, workspace.driver.session.documents
        text = page.document.text
        _go_to_the_tab(workspace)
        watch = Stopwatch(text, page.checklist.list)
        for _ in range(papers):
            watch.time(press("J"))
        mentions = len(navigator.marked_text.mentions)
        print(f"A paper of {len(text.source):,} characters and {mentions:,} mentions")
        watch.report("  opening it")
        for title, step in (
            ("Tab", press("Tab")),
            ("Enter", press("Return")),
            ("a turn of the wheel", partial(_turn_wheel, text)),
            ("Page Down", press("PgDown")),
        ):
            _repeat(f"  {title}", text, step, lambda: navigator.group.ranked)
        watch = Stopwatch(text)
        for state in navigator.index.members(navigator.marked_text.mentions[-5:]):
            text.select((state.start - 8, state.start - 1))
            watch.time(press("M"))
        assert len(navigator.marked_text.mentions) == mentions + 5
        watch.report("  marking a mention")


def time_list(path: Path) -> None:
    with opened(path) as workspace:
        rows, navigator = workspace.documents.documents.list, workspace.driver.session.documents
        print(f"A list of {len(navigator.index.document_numbers):,} papers")
        watch = Stopwatch(rows)
        watch.time(partial(workspace.show_tab, "documents"))
        watch.report("  first showing it")
        _repeat("  the next paper", rows, press("J"))
        _repeat("  a turn of the wheel", rows, partial(_turn_wheel, rows))
        pause_until(lambda: navigator.group.ranked)
        concept = navigator.group.choices[0].id
        word = navigator.documents.row(0).title.split()[0]
        for title, wanted in (
            ("a word of the title", DocumentFilter(text=word)),
            ("a concept", DocumentFilter(concept=concept)),
            ("progress", DocumentFilter("not begun")),
            ("the order of titles", DocumentFilter(order="title")),
        ):
            watch, show = Stopwatch(rows), partial(navigator.show_documents, wanted)
            watch.time(partial(workspace.driver.do, show))
            watch.report(f"  listing {len(navigator.documents):,} by {title}")


def _go_to_the_tab(workspace: Workspace) -> None:
    workspace.show_tab("documents")
    pause_until(lambda: workspace.driver.session.documents.group.ranked)


def _repeat(
    title: str,
    view: QAbstractScrollArea,
    step: Callable[[], object],
    ready: Callable[[], object] = lambda: True,
) -> None:
    watch = Stopwatch(view)
    for _ in range(STEPS):
        watch.time(step, ready)
    watch.report(title)


def _turn_wheel(view: QAbstractScrollArea) -> None:
    place, notch = QPointF(view.viewport().rect().center()), QPoint(0, -120)
    held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = QWheelEvent(place, place, QPoint(), notch, *held, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view.viewport(), turn)
