"""The line of controls for one column that is to be mapped."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from curator_app.corpus.sheet_survey import ROWS_SURVEYED, SEPARATORS, SheetSurvey
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.gui.widgets.plain import (
    Label,
    OneLine,
    button,
    chooser,
    line_edit,
    named,
    one_line,
    restyle,
    shortened,
)

TITLES = (
    "Column",
    "Types, with commas between",
    "A cell holds",
    "Its ids are in",
    "For example",
    "",
)
EXAMPLES = 6
NO_IDS = "No column"
TYPES_TIP = (
    "Give several types, such as “host, specimen”, to fill a field for each from one cell. "
    "Columns of one type share an ontology."
)


class ChosenColumn:
    """`choices` are the column's, one for each of its types."""

    def __init__(
        self, survey: SheetSurvey, choices: Sequence[ColumnChoice], leave_out: Callable[[], object]
    ) -> None:
        self._survey, self._at_first = survey, choices
        first = choices[0]
        self._name = name = first.name
        self.type = line_edit(f"Types of the values in {name}", name, self._first_types)
        self.type.setToolTip(TYPES_TIP)
        self.type.setMinimumWidth(13 * self.type.fontMetrics().height())
        found = (separator for separator in SEPARATORS if survey.divided_by(name, separator))
        self._separators = list(dict.fromkeys(("", *found, first.separator)))
        self.separator = chooser(f"What a cell of {name} holds", map(_held, self._separators))
        self.separator.setMinimumContentsLength(14)
        self.separator.setCurrentIndex(self._separators.index(first.separator))
        self.separator.setEnabled(len(self._separators) > 1)
        self.separator.currentIndexChanged.connect(self._show_example)
        self._id_columns = ["", *survey.beside(name)]
        self.ids = chooser(f"The column with ids for {name}", [NO_IDS, *self._id_columns[1:]])
        self.ids.setMinimumContentsLength(12)
        self.ids.setToolTip("If the sheet has ids for these values already, Curator checks them.")
        self._first_ids = next((c.ids for c in choices if c.ids in self._id_columns[1:]), "")
        self.ids.setCurrentIndex(self._id_columns.index(self._first_ids))
        self.example = OneLine(look="muted")
        out = named(button("Leave out", leave_out, "quiet"), f"Leave out {name}")
        self.cells = (
            Label(shortened(name, 26)), self.type, self.separator, self.ids, self.example, out,
        )  # fmt: skip
        self._show_example()

    @property
    def choices(self) -> list[ColumnChoice]:
        """As the controls stand."""
        ids = self._id_columns[self.ids.currentIndex()]
        # Each field may have had a column of ids to itself, which one list cannot show.
        own = {c.type: c.ids for c in self._at_first if c.ids in self._id_columns}
        own = own if ids == self._first_ids else {}
        return [
            ColumnChoice(self._name, type, self._separator, own.get(type, ids))
            for type in self._types
        ]

    @property
    def _separator(self) -> str:
        return self._separators[self.separator.currentIndex()]

    @property
    def _first_types(self) -> str:
        return ", ".join(choice.type for choice in self._at_first)

    @property
    def _types(self) -> list[str]:
        """A comma in a type that was not typed here, such as the column's name, divides nothing."""
        if self.type.text() == self._first_types:
            return [choice.type for choice in self._at_first]
        typed = filter(None, map(one_line, self.type.text().split(",")))
        distinct: dict[str, str] = {}
        for type in typed:
            distinct.setdefault(type.casefold(), type)
        return list(distinct.values()) or [""]

    def _show_example(self) -> None:
        filled = self._survey.cells[self._name]
        divided = self._survey.divided_by(self._name, self._separator) if self._separator else []
        commonest = ([cell] for cell, _ in filled.most_common(EXAMPLES))
        cells = (" + ".join(f"“{part}”" for part in cell) for cell in divided or commonest)
        is_whole = self._survey.is_whole
        empty = "This column is empty" if is_whole else f"Empty in the first {ROWS_SURVEYED:,} rows"
        self.example.setText(",  ".join(list(cells)[:EXAMPLES]) or empty)
        restyle(self.example, "look", "muted" if filled else "danger")


def _held(separator: str) -> str:
    spelt = "line breaks" if separator == "\n" else f"“{separator}”"
    return f"Several, split at {spelt}" if separator else "One value"
