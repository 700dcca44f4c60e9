"""The part of the Export dialog that says how a sheet comes back."""

from __future__ import annotations

from pathlib import PurePath

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from curator_app.errors import CuratorError
from curator_app.gui.widgets.layout import column, row
from curator_app.gui.widgets.plain import Label, chooser, line_edit, one_line
from curator_app.project import Store
from curator_app.project.exchange.exporting.sheet_options import (
    ADDED,
    USUAL,
    AddedColumn,
    SheetOptions,
)
from curator_app.project.holdings import sheet_names

LAST_ADDED = "added columns"
"""A setting of the project, so that next month's sheet comes back like this month's."""
KINDS = {"As it came": "", "Excel (.xlsx)": ".xlsx", "CSV (.csv)": ".csv", "TSV (.tsv)": ".tsv"}
HEADINGS = "In a heading, {column} stands for your column’s name and {type} for its type."


class SheetOptionsView(QWidget):
    """It starts on the sheet with the id `sheet`, or else on all."""

    file_changed = Signal()

    def __init__(self, project: Store, sheet: str, *, has_fields: bool) -> None:
        super().__init__()
        self._project = project
        self._names = names = sheet_names(project)
        self._ids = [*([""] if len(names) != 1 else []), *names]
        twins = {name for name in names.values() if list(names.values()).count(name) > 1}
        titles = {id: f"{name} ({id})" if name in twins else name for id, name in names.items()}
        self.sheet = chooser("Sheet", (titles.get(id, "All, into a folder") for id in self._ids))
        self.sheet.setCurrentIndex(self._ids.index(sheet) if sheet in self._ids else 0)
        self.kind = chooser("Kind of file", KINDS)
        last = dict(project.setting(LAST_ADDED) or USUAL)
        self.ticks = {what: QCheckBox(title) for what, title in ADDED.items()}
        self.headings = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        for line, (what, tick) in enumerate(self.ticks.items()):
            usual = AddedColumn(what).heading("{column}", "{type}", is_field=has_fields)
            heading = line_edit(f"Heading for: {ADDED[what]}", usual, last.get(what, ""))
            self.headings[what] = heading
            tick.setChecked(what in last)
            heading.setEnabled(what in last)
            tick.toggled.connect(heading.setEnabled)
            grid.addWidget(tick, line, 0)
            grid.addWidget(heading, line, 1)
        which = row(Label("Sheet"), self.sheet, Label("as"), self.kind, grow=self.sheet)
        self.kind.setMinimumContentsLength(12)
        added = Label("Columns to add, and their headings", "heading")
        self.setLayout(column(which, added, grid, Label(HEADINGS, "muted", wrap=True)))
        for choice in (self.sheet, self.kind):
            choice.currentIndexChanged.connect(self._follow_file)
        self._follow_file()

    @property
    def name(self) -> str:
        """The chosen sheet's file name. Empty for all the sheets."""
        return self._names.get(self._ids[self.sheet.currentIndex()], "")

    @property
    def suffix(self) -> str:
        """Empty for a folder."""
        own = PurePath(self.name).suffix or ".tsv"
        return (KINDS[self.kind.currentText()] or own) if self.name else ""

    def options(self) -> SheetOptions:
        """As the controls stand; an error if they add nothing."""
        added = [
            AddedColumn(what, one_line(self.headings[what].text()))
            for what, tick in self.ticks.items()
            if tick.isChecked()
        ]
        if not added:
            raise CuratorError("Tick at least one column to add.")
        return SheetOptions(list(filter(None, [self._ids[self.sheet.currentIndex()]])), added)

    def remember(self) -> None:
        self._project.set_setting(LAST_ADDED, list(map(list, self.options().added)))

    def _follow_file(self) -> None:
        self.kind.setEnabled(bool(self.name))
        self.file_changed.emit()
