"""The panel that lists all that happened to the mention on screen, or to its document."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from curator_app.gui.background import Background
from curator_app.gui.driver import Driver
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import ENTER_KEYS, OneLine, button, chooser, shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.project.decisions.history import (
    HistoryEntry,
    local_time,
    mention_history,
    whole_history,
)

Subject = Literal["mention", "document"]
SUBJECTS: dict[str, Subject] = {"This mention": "mention", "Whole document": "document"}


class HistoryList(RowList[HistoryEntry]):
    """One line for each event: when, who, on which mention, and what."""

    padding = 2

    def paint_row(self, row: HistoryEntry, number: int, lines: list[Line]) -> None:
        line, digit = lines[0], self.fontMetrics().horizontalAdvance("0")
        line.cell(local_time(row.event.time), 16 * digit)
        line.cell(row.event.curator, 14 * digit)
        line.cell(row.state.text if row.state else "", 26 * digit)
        line.text("in their copy" if row.event.merged else "", colours().muted, at_end=True)
        line.text(row.description)

    def describe(self, row: HistoryEntry) -> str:
        subject = row.state.text if row.state else "The document"
        return f"{local_time(row.event.time)}, {row.event.curator}\n{subject}: {row.description}"


class HistoryPanel(QFrame):
    """While it is open, it follows the curator from mention to mention."""

    left = Signal()
    """The curator wants the keys back."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._driver = driver
        self._reading = Background(self)
        self._read_for: object = None
        self.title = OneLine(look="heading")
        self.subject = chooser("Whose history", SUBJECTS)
        self.subject.setMinimumContentsLength(max(map(len, SUBJECTS)))
        self.list = HistoryList("History, newest first")
        header = row(
            self.title, self.subject, button("Close", self._close, "quiet"), grow=self.title
        )
        self.setLayout(column(header, self.list, grow=self.list, margin=GAP, gap=2))
        self.hide()
        self.subject.activated.connect(self.refresh)
        self.subject.activated.connect(self.left)
        self.list.doubleClicked.connect(self._go_to)
        self.list.clicked.connect(self.left)
        driver.changed.connect(self.refresh)

    def handlers(self) -> dict[str, Callable[[], object]]:
        """By the name of the command."""
        return {
            f"{subject}_history": partial(self.toggle, subject) for subject in SUBJECTS.values()
        }

    def toggle(self, subject: Subject) -> None:
        """Show this history, or close the panel if it shows it already."""
        number = list(SUBJECTS.values()).index(subject)
        if not self.isHidden() and self.subject.currentIndex() == number:
            self._close()
            return
        self.subject.setCurrentIndex(number)
        self.show()
        self.refresh()

    def refresh(self) -> None:
        """Read the history beside the interface thread, if what is on screen has changed."""
        if self.isHidden():
            return
        navigator, project = self._driver.session.current, self._driver.project
        whole = SUBJECTS[self.subject.currentText()] == "document"
        document, group = navigator.document, navigator.group
        states = [group.focused] if group and not whole else []
        wanted = (whole, document, states, navigator.index.revision_of(document))
        if wanted == self._read_for:
            return
        self._read_for = wanted
        if whole and document is not None:
            title = f"History of the document {document}"
            read = partial(whole_history, project, document)
        else:
            title = f"History of “{shortened(states[0].text, 80)}”" if states else "History"
            read = partial(mention_history, project, states)
        empty = (
            "Nothing has been done to it yet." if whole or states else "No mention is on screen."
        )
        self._reading.run(read, partial(self._show, title, empty))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self._go_to(self.list.currentIndex())
        elif event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _show(self, title: str, empty: str, entries: list[HistoryEntry]) -> None:
        self.title.setText(title)
        self.list.empty_text = empty
        self.list.show_rows(entries[::-1])

    def _go_to(self, index: QModelIndex) -> None:
        if index.isValid() and (state := self.list.rows[index.row()].state):
            self._driver.do(partial(self._driver.session.current.go_to_mention, state.id))

    def _close(self) -> None:
        self.left.emit()
        self.hide()
