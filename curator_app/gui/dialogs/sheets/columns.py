"""The step of an import in which a sheet's columns are chosen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from curator_app.corpus.sheet_survey import SheetSurvey
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.errors import CuratorError
from curator_app.gui.dialogs.sheets.chosen_column import TITLES, ChosenColumn
from curator_app.gui.dialogs.sheets.column_list import ColumnList
from curator_app.gui.dialogs.sheets.preview import SheetPreview
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import (
    Label,
    OneLine,
    button,
    chooser,
    named,
)

HINT = "Tick the columns to map. A column with several types fills a field for each."


class ColumnsStep(QWidget):
    """The sheet, above its chosen columns. It starts from those chosen `earlier`, or a guess."""

    heading = "the columns to map"

    def __init__(
        self,
        survey: SheetSurvey,
        earlier: Sequence[ColumnChoice],
        read_as_mentions: Callable[[], object],
    ) -> None:
        super().__init__()
        self._survey = survey
        self.chosen: dict[str, ChosenColumn] = {}
        self.preview = SheetPreview(self.chosen)
        self.preview.toggled.connect(self.toggle)
        self.columns = ColumnList(survey, self.chosen)
        self.columns.toggled.connect(self.toggle)
        self.columns.looked_at.connect(self._look_at)
        self.tables = chooser("Sheet to show", (table.title for table in survey.tables))
        self.tables.setMinimumContentsLength(24)
        self.tables.currentIndexChanged.connect(lambda n: self.preview.show_table(survey.tables[n]))
        self._grid = QGridLayout()
        self._grid.setColumnStretch(TITLES.index("For example"), 1)
        self._grid.setHorizontalSpacing(10)
        for number, title in enumerate(TITLES):
            self._grid.addWidget(Label(title, "muted"), 0, number)
        lines = named(QScrollArea(widgetResizable=True), "Chosen columns")
        lines.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        lines.setWidget(holder(column(self._grid, None, margin=10), "panel"))
        hint = OneLine(HINT, "muted")
        as_mentions = button("Read it as a sheet of mentions", read_as_mentions)
        sheet = row(self.columns, self.preview)
        sheet.setStretch(0, 1)
        sheet.setStretch(1, 3)
        layout = column(row(hint, self.tables, as_mentions, grow=hint), sheet, lines)
        layout.setStretch(1, 5)
        layout.setStretch(2, 4)
        self.setLayout(layout)
        self.tables.setVisible(len(survey.tables) > 1)
        as_mentions.setVisible(survey.may_list_mentions)
        guessed = survey.guess(earlier)
        for name in dict.fromkeys(choice.name for choice in guessed):
            self._add([choice for choice in guessed if choice.name == name])
        shown = (
            n for n, table in enumerate(survey.tables) if self.chosen.keys() & set(table.header)
        )
        self.tables.setCurrentIndex(next(shown, 0))
        self.preview.show_table(survey.tables[self.tables.currentIndex()])

    def choices(self) -> list[ColumnChoice]:
        """In the order of the sheet; an error if there is none."""
        if not self.chosen:
            raise CuratorError("Choose at least one column, by clicking it.")
        names = filter(self.chosen.__contains__, self._survey.cells)
        choices = [choice for name in names for choice in self.chosen[name].choices]
        if not any(self._survey.cells[name] for name in self.chosen) and self._survey.is_whole:
            raise CuratorError("The chosen columns are empty. Choose one that has values.")
        return choices

    def take_keys(self) -> None:
        self.preview.setFocus()

    def toggle(self, name: str) -> None:
        """Choose a column, or leave it out again."""
        if name in self.chosen:
            if any(cell.hasFocus() for cell in self.chosen[name].cells):
                self.take_keys()
            for cell in self.chosen.pop(name).cells:
                cell.hide()
                cell.deleteLater()
        else:
            self._add([self._survey.choice(name)])
        self.preview.show_chosen()
        self.columns.list.viewport().update()

    def _look_at(self, name: str) -> None:
        tables = self._survey.tables
        if name not in tables[self.tables.currentIndex()].header:
            self.tables.setCurrentIndex(next(n for n, t in enumerate(tables) if name in t.header))
        self.preview.show_column(name)

    def _add(self, choices: Sequence[ColumnChoice]) -> None:
        name = choices[0].name
        added = ChosenColumn(self._survey, choices, partial(self.toggle, name))
        self.chosen[name], line = added, self._grid.rowCount()
        for number, cell in enumerate(added.cells):
            self._grid.addWidget(cell, line, number)
        # A new line would come last for the Tab key, after the dialog's own buttons.
        cells = (cell for cells in self.chosen.values() for cell in cells.cells)
        for first, second in pairwise(
            (self.preview, *(c for c in cells if not isinstance(c, Label)))
        ):
            QWidget.setTabOrder(first, second)
