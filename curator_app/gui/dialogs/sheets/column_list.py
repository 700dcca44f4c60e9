"""All the columns of a sheet, to search and to tick."""

from __future__ import annotations

from collections.abc import Container

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from curator_app.corpus.sheet_survey import SheetSurvey
from curator_app.files.text import counted
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import column
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.row_list import TickList
from curator_app.gui.widgets.search_box import SearchBox


class ColumnRows(TickList[str]):
    def __init__(self, survey: SheetSurvey, chosen: Container[str]) -> None:
        super().__init__("Columns")
        self._survey, self._chosen = survey, chosen
        self.empty_text = "No column has that in its name or its cells."

    def paint_row(self, row: str, number: int, lines: list[Line]) -> None:
        distinct, scheme = len(self._survey.cells[row]), colours()
        lines[0].tick_box(ticked=row in self._chosen)
        colour = scheme.muted if distinct else scheme.warning
        lines[0].text(f"{distinct:,}" if distinct else "empty", colour, small=True, at_end=True)
        lines[0].text(row)

    def describe(self, row: str) -> str:
        state = "Ticked" if row in self._chosen else "Not ticked"
        return f"{state}: {row}, {counted(len(self._survey.cells[row]), 'different value')}"


class ColumnList(QFrame):
    """Enter in the search box ticks the highlighted column."""

    toggled = Signal(str)
    looked_at = Signal(str)

    def __init__(self, survey: SheetSurvey, chosen: Container[str]) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._survey = survey
        self.search = SearchBox(
            "Search the columns", f"Search {counted(len(survey.cells), 'column')}"
        )
        self.list = ColumnRows(survey, chosen)
        self.setLayout(column(self.search, self.list, grow=self.list, margin=6, gap=4))
        self.search.textChanged.connect(self._narrow)
        self.search.stepped.connect(self.list.step)
        self.search.submitted.connect(lambda: self._toggle(self.list.position))
        self.search.escaped.connect(self.search.clear)
        self.list.toggled.connect(self._toggle)
        self.list.moved.connect(lambda number: self.looked_at.emit(self.list.rows[number]))
        self._narrow("")

    def _narrow(self, words: str) -> None:
        self.list.show_rows(self._survey.search(words))
        if self.list.highlighted:
            self.looked_at.emit(self.list.highlighted)

    def _toggle(self, number: int) -> None:
        if 0 <= number < len(self.list.rows):
            self.toggled.emit(self.list.rows[number])
            self.search.selectAll()
