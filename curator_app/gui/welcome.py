"""What the window shows while no project is open."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.widgets.layout import column, empty, holder, row
from curator_app.gui.widgets.plain import Label, button, tip

ICON_SIZE = 88
MOST_SHOWN = 5
INTRODUCTION = "Link the mentions in your documents to an ontology. Drop files here to start."


class Welcome(QWidget):
    first_painted = Signal()
    """Loading may begin: before this, its imports would hold the window up."""

    def __init__(self, actions: Actions, open_project: Callable[[Path], object]) -> None:
        super().__init__()
        self._open_project = open_project
        icon = QLabel()
        icon.setPixmap(QApplication.windowIcon().pixmap(ICON_SIZE))
        title = Label("Curator", "title")
        self.text = Label(look="muted", wrap=True)
        for label in (icon, title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._first = button("New project…", actions["new_project"].trigger, "primary")
        others = (
            button("Open project…", actions["open_project"].trigger),
            button("Open the sample", actions["open_sample"].trigger),
        )
        self._recent = column(gap=0)
        starts = row(None, self._first, *others, None)
        self._ways = holder(column(starts, row(None, self._recent, None), gap=18))
        self.setLayout(column(None, icon, title, self.text, self._ways, None, margin=60, gap=12))
        self._ways.hide()
        self._painted = False

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            self._painted = True
            self.first_painted.emit()

    def show_waiting(self, text: str) -> None:
        self.text.setText(text)
        self._ways.hide()

    def show_ways(self, recent: Sequence[Path], problem: str = "") -> None:
        self.text.setText(problem or INTRODUCTION)
        empty(self._recent)
        if shown := [path for path in recent if path.exists()][:MOST_SHOWN]:
            heading = Label("Recent projects", "heading")
            self._recent.addWidget(heading, alignment=Qt.AlignmentFlag.AlignCenter)
        for path in shown:
            link = button(path.name, partial(self._open_project, path), "quiet")
            link.setToolTip(tip(str(path)))
            self._recent.addWidget(link)
        self._ways.show()
        self._first.setFocus()
