"""The step of an import in which a sheet's columns are chosen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from curator_app.corpus.sheet_survey import SEPARATORS, SheetSurvey
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.errors import CuratorError
from curator_app.gui.dialogs.sheets.preview import SheetPreview
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import (
    Label,
    OneLine,
    button,
    chooser,
    line_edit,
    named,
    one_line,
    shortened,
)

HINT = "Click a column to choose it or to leave it out, or move to it and press Space."
TITLES = ("Column", "Type of its values", "A cell holds", "For example", "")
EXAMPLES = 6


class ChosenColumn:
    """The line of controls for one chosen column."""

    def __init__(
        self, survey: SheetSurvey, choice: ColumnChoice, leave_out: Callable[[], object]
    ) -> None:
        self._survey = survey
        self._name = name = choice.name
        self.type = line_edit(f"Type of the values in {name}", name, choice.type)
        self.type.setToolTip("Columns of one type share an ontology.")
        found = (separator for separator in SEPARATORS if survey.divided_by(name, separator))
        self._separators = list(dict.fromkeys(("", *found, choice.separator)))
        self.separator = chooser(f"What a cell of {name} holds", map(_held, self._separators))
        self.separator.setMinimumContentsLength(18)
        self.separator.setCurrentIndex(self._separators.index(choice.separator))
        self.separator.setEnabled(len(self._separators) > 1)
        self.separator.currentIndexChanged.connect(self._show_example)
        self.example = OneLine(look="muted")
        out = named(button("Leave out", leave_out, "quiet"), f"Leave out {name}")
        self.cells = (Label(shortened(name, 26)), self.type, self.separator, self.example, out)
        self._show_example()

    @property
    def choice(self) -> ColumnChoice:
        """As the controls stand."""
        separator = self._separators[self.separator.currentIndex()]
        return ColumnChoice(self._name, one_line(self.type.text()), separator)

    def _show_example(self) -> None:
        separator = self.choice.separator
        divided = self._survey.divided_by(self._name, separator) if separator else []
        commonest = ([cell] for cell, _ in self._survey.cells[self._name].most_common(EXAMPLES))
        cells = (" + ".join(f"“{part}”" for part in cell) for cell in divided or commonest)
        self.example.setText(",  ".join(list(cells)[:EXAMPLES]))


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
        layout = column(row(hint, self.tables, as_mentions, grow=hint), self.preview, lines)
        layout.setStretch(1, 5)
        layout.setStretch(2, 4)
        self.setLayout(layout)
        self.tables.setVisible(len(survey.tables) > 1)
        as_mentions.setVisible(survey.may_list_mentions)
        for choice in survey.guess(earlier):
            self._add(choice)
        shown = (
            n for n, table in enumerate(survey.tables) if self.chosen.keys() & set(table.header)
        )
        self.tables.setCurrentIndex(next(shown, 0))
        self.preview.show_table(survey.tables[self.tables.currentIndex()])

    def choices(self) -> list[ColumnChoice]:
        """In the order of the sheet; an error if there is none."""
        if not self.chosen:
            raise CuratorError("Choose at least one column, by clicking it.")
        return [self.chosen[name].choice for name in self._survey.cells if name in self.chosen]

    def take_keys(self) -> None:
        self.preview.setFocus()

    def toggle(self, name: str) -> None:
        """Choose a column, or leave it out again."""
        if name in self.chosen:
            self.take_keys()
            for cell in self.chosen.pop(name).cells:
                cell.hide()
                cell.deleteLater()
        else:
            self._add(self._survey.choice(name))
        self.preview.show_chosen()

    def _add(self, choice: ColumnChoice) -> None:
        added = ChosenColumn(self._survey, choice, partial(self.toggle, choice.name))
        self.chosen[choice.name], line = added, self._grid.rowCount()
        for number, cell in enumerate(added.cells):
            self._grid.addWidget(cell, line, number)
        # A new line would come last for the Tab key, after the dialog's own buttons.
        cells = (cell for cells in self.chosen.values() for cell in cells.cells)
        for first, second in pairwise(
            (self.preview, *(c for c in cells if not isinstance(c, Label)))
        ):
            QWidget.setTabOrder(first, second)


def _held(separator: str) -> str:
    spelt = "line breaks" if separator == "\n" else f"“{separator}”"
    return f"Several, split at {spelt}" if separator else "One value"
