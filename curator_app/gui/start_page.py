"""What the window shows while no project is open: the three jobs, the sample, recent projects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QScrollArea, QWidget

from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.widgets.layout import column, empty, holder, panel, row
from curator_app.gui.widgets.plain import Label, OneLine, button, named, shortened, tip

ICON_SIZE = 56
WIDTH_IN_LINES = 68
MOST_SHOWN = 5
LONGEST_NAME = 44
INTRODUCTION = (
    "Curator proposes ontology concepts for what your papers and sheets name, and you decide. "
    "Your files stay on this computer."
)
SAMPLE = "New here? The sample has papers, a sheet and statements to practise on."


class Beginning(NamedTuple):
    title: str
    purpose: str
    verb: str
    files: str
    """What the new project's empty list of files asks for."""


BEGINNINGS = (
    Beginning(
        "Papers",
        "Screen them, check the species, diseases or genes that Curator finds, and record what "
        "each paper states.",
        "Begin with papers",
        "Drop PDFs, a PubMed or RIS export, JATS or plain text here, or a folder of them.\n\n"
        "Or fetch papers by their ids or by a PubMed search.",
    ),
    Beginning(
        "A sheet",
        "Give the free text in a spreadsheet’s columns its ontology ids. You decide each value "
        "once, however many rows have it.",
        "Begin with a sheet",
        "Drop a spreadsheet here: Excel, CSV or TSV.\n\nNext, you choose the columns to map.",
    ),
    Beginning(
        "An annotated corpus",
        "Link the mentions that are marked already, or check the ids that they have, and get a "
        "report of how well it went.",
        "Begin with an annotated corpus",
        "Drop marked texts here, such as PubTator, brat or BioC.\n\n"
        "Files, folders and archives all work.",
    ),
)


class StartPage(QScrollArea):
    first_painted = Signal()
    """Loading may begin: before this, its imports would hold the window up."""

    def __init__(
        self,
        actions: Actions,
        begin: Callable[[Beginning], object],
        open_project: Callable[[Path], object],
    ) -> None:
        super().__init__(widgetResizable=True)
        named(self, "Start page").setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._open_project = open_project
        icon = QLabel()
        icon.setPixmap(QApplication.windowIcon().pixmap(ICON_SIZE))
        self.text = Label(look="muted", wrap=True)
        words = column(Label("Welcome to Curator", "title"), self.text, gap=2)
        cards = row(gap=12)
        for beginning in BEGINNINGS:
            purpose = Label(beginning.purpose, "muted", wrap=True)
            go = button(beginning.verb, partial(begin, beginning))
            card = panel(Label(beginning.title, "title"), purpose, None, go, margin=16)
            cards.addWidget(card, 1)
        self._sample = button("Try the sample", actions["open_sample"].trigger, "primary")
        self._last = button("Read the manual", actions["manual"].trigger)
        invitation = Label(SAMPLE, "muted", wrap=True)
        opening = button("Open a project…", actions["open_project"].trigger)
        others = row(self._sample, invitation, opening, self._last, grow=invitation, gap=12)
        self._recent = column(gap=2)
        self._ways = holder(column(cards, others, self._recent, gap=22))
        self._ways.hide()
        self._middle = holder(column(row(icon, words, grow=words, gap=14), self._ways, gap=22))
        centred = row(None, self._middle, None)
        centred.setStretch(1, 100)
        self.setWidget(holder(column(None, centred, None, margin=20)))
        self._painted = False
        self.restyle()

    def restyle(self) -> None:
        self.ensurePolished()
        self._middle.setMaximumWidth(WIDTH_IN_LINES * self.fontMetrics().height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A scroll area watches its content, which covers it and so gets all the painting."""
        if event.type() == QEvent.Type.Paint and watched is self.widget() and not self._painted:
            self._painted = True
            self.first_painted.emit()
        return super().eventFilter(watched, event)

    def show_waiting(self, text: str) -> None:
        self.text.setText(text)
        self._ways.hide()

    def show_ways(self, recent: Sequence[Path]) -> None:
        """Enter opens the latest project, or the sample if there is none."""
        self.text.setText(INTRODUCTION)
        empty(self._recent)
        if shown := [path for path in recent if path.exists()][:MOST_SHOWN]:
            self._recent.addWidget(Label("Recent projects", "heading"))
        links = [self._list(path) for path in shown]
        for earlier, later in pairwise([self._last, *links]):
            QWidget.setTabOrder(earlier, later)
        self._ways.show()
        (links[0] if links else self._sample).setFocus()

    def _list(self, path: Path) -> QPushButton:
        link = button(shortened(path.stem, LONGEST_NAME), partial(self._open_project, path), "name")
        link.setToolTip(tip(str(path)))
        folder = OneLine(str(path.parent), "muted")
        self._recent.addWidget(holder(row(link, folder, grow=folder)))
        return link
