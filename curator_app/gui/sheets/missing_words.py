"""The words of the group of missing values, each with a tick box for all its rows."""

from __future__ import annotations

from curator_app.gui.driver import Driver
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.row_list import TickList
from curator_app.review.navigator import Navigator
from curator_app.review.sheets.missing_values import MissingWord, MissingWords

WIDTH = 10
"""In heights of a line."""


class MissingWordList(TickList[MissingWord]):
    """It is hidden for any other group."""

    def __init__(self, driver: Driver, navigator: Navigator) -> None:
        super().__init__("Missing-value words")
        self._words = words = MissingWords(navigator)
        self.moved.connect(lambda n: driver.do(lambda: words.look_at(self.rows[n])))
        self.toggled.connect(lambda n: driver.do(lambda: words.toggle(self.rows[n])))

    def refresh(self) -> None:
        words = self._words.words()
        if words or self.rows:
            self.show_rows(words, self.position if 0 < self.position < len(words) else 0)
            self.setFixedWidth(WIDTH * self.fontMetrics().height())
        self.setVisible(len(words) > 1)

    def paint_row(self, row: MissingWord, number: int, lines: list[Line]) -> None:
        lines[0].tick_box(ticked=row.ticked)
        lines[0].chip(f"×{row.rows:,}", at_end=True)
        lines[0].text(row.text)

    def describe(self, row: MissingWord) -> str:
        return f"{'Ticked' if row.ticked else 'Not ticked'}: {row.text} ×{row.rows:,}"
