"""Looking for words in the text on screen."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from curator_app.gui.keyboard import keys
from curator_app.gui.widgets.layout import row
from curator_app.gui.widgets.long_text import LongText, Stretch
from curator_app.gui.widgets.plain import Label, button, named
from curator_app.gui.widgets.search_box import SearchBox


class TextSearch(QWidget):
    """Selects each match in turn, so that the key that marks a selection can take it."""

    finished = Signal()

    def __init__(self, text: LongText) -> None:
        super().__init__()
        self._text = text
        self._matches: list[Stretch] = []
        self._number = 0
        self.box = SearchBox("Find in the text", "Find in the text")
        self.box.setToolTip(
            f"{keys.hint('filter')} comes here. Up and Down go through the matches; Enter keeps "
            f"the one that is selected, and {keys.hint('mark')} then marks it."
        )
        self.count = Label(look="muted")
        self._steps = [
            _step_button("↑", "Match before", self._step, -1),
            _step_button("↓", "Next match", self._step, 1),
        ]
        self.setLayout(row(self.count, *self._steps, self.box, grow=self.box, gap=5))
        self.box.textEdited.connect(self._search)
        self.box.stepped.connect(self._step)
        self.box.submitted.connect(self.finished)
        self.box.escaped.connect(self._give_up)

    def start(self) -> None:
        self.box.setFocus()
        self.box.selectAll()
        if self.box.text() or not self._matches:
            self._search()

    def forget(self) -> None:
        """The matches belong to a text that has left the screen."""
        self._matches = []
        self.count.clear()
        self._show_steps()

    def show_hits(self, hits: list[Stretch]) -> None:
        """Go to the first hit of the search through all documents. The arrows go to the others."""
        self.box.clear()
        self._matches, self._number = hits, 0
        self._show()

    def _search(self) -> None:
        words = self.box.text().split()
        pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
        self._matches = [match.span() for match in pattern.finditer(self._text.source) if words]
        start, end = self._text.selected()
        self._number = bisect_left(self._matches, (start if start < end else self._text.top, 0))
        self._show()

    def _step(self, by: int) -> None:
        if self._matches:
            self._number += by
            self._show()
        else:
            self._search()

    def _show_steps(self) -> None:
        for step_button in self._steps:
            step_button.setVisible(len(self._matches) > 1)

    def _show(self) -> None:
        self._show_steps()
        if self._matches:
            self._number %= len(self._matches)
            self._text.select(self._matches[self._number])
            self.count.setText(f"{self._number + 1:,} of {len(self._matches):,}")
        else:
            self._text.deselect()
            self.count.setText("none" if self.box.text().strip() else "")

    def _give_up(self) -> None:
        self.box.clear()
        self._search()
        self.finished.emit()


def _step_button(arrow: str, name: str, step: Callable[[int], None], by: int) -> QPushButton:
    made = named(button(arrow, lambda: step(by), "quiet"), name)
    made.setToolTip(name)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.hide()
    return made
