"""The top of a sheet, in which a click on a column chooses it."""

from __future__ import annotations

from collections.abc import Container

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QTableView

from curator_app.corpus.sheet_survey import TableTop
from curator_app.gui.theme import colours
from curator_app.gui.widgets.plain import one_line, tip
from curator_app.gui.widgets.row_list import NO_PARENT, Index

Role = Qt.ItemDataRole
WIDEST_COLUMN = 15
"""In heights of a line."""


class SheetPreview(QTableView):
    """The columns whose names are in `chosen` are ticked and tinted."""

    toggled = Signal(str)

    def __init__(self, chosen: Container[str]) -> None:
        super().__init__()
        self.setAccessibleName("The sheet. Space chooses the current column")
        self._model = _Model(self, chosen)
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setResizeContentsPrecision(30)
        header.sectionClicked.connect(self._toggle)
        self.clicked.connect(lambda index: self._toggle(index.column()))

    def show_table(self, table: TableTop) -> None:
        """Show it, scrolled to its first chosen column."""
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        self.ensurePolished()
        line = self.fontMetrics().height()
        self.verticalHeader().setDefaultSectionSize(line + 8)
        self.horizontalHeader().setMaximumSectionSize(WIDEST_COLUMN * line)
        self.resizeColumnsToContents()
        first = next((at for at, name in enumerate(table.header) if name in self._model.chosen), 0)
        self.setCurrentIndex(self._model.index(0, first))

    def show_column(self, name: str) -> None:
        """Scroll to a column of the table that is shown."""
        self.setCurrentIndex(self._model.index(0, self._model.table.header.index(name)))

    def show_chosen(self) -> None:
        """Follow a change of `chosen`."""
        self.horizontalHeader().viewport().update()
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self._toggle(self.currentIndex().column())

    def _toggle(self, column: int) -> None:
        self.toggled.emit(self._model.table.header[column])


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView, chosen: Container[str]) -> None:
        super().__init__(view)
        self.table = TableTop("", (), ())
        self.chosen = chosen

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.table.header)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        cell = self.table.rows[index.row()][1][index.column()]
        if role in (Role.DisplayRole, Role.ToolTipRole):
            return one_line(cell) if role == Role.DisplayRole else tip(cell)
        is_chosen = self.table.header[index.column()] in self.chosen
        if role == Role.ForegroundRole:
            return QColor(colours().text if is_chosen else colours().muted)
        return QColor(colours().faint_mark) if role == Role.BackgroundRole and is_chosen else None

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if role != Role.DisplayRole:
            return None
        if side == Qt.Orientation.Vertical:
            return str(self.table.rows[section][0])
        name = self.table.header[section]
        return f"{'☑' if name in self.chosen else '☐'} {name}"
