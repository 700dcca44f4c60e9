"""A value's rows as a table, and the dialog that picks its columns."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from curator_app.corpus.sheets.model import place_of
from curator_app.gui.deciding.contexts import ContextList
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import GAP, Line
from curator_app.gui.widgets.plain import Label, named
from curator_app.review.group import Occurrence
from curator_app.review.sheets.row_columns import RowColumn

ROW_NUMBER = RowColumn("Row", 5)


class RowTable(ContextList):
    """A sheet's rows are painted in `columns`, the first of which is the value's own."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.columns: Sequence[RowColumn] = ()
        self.header = _Header(self)
        """For the owner to put above the list."""
        self.header.hide()

    def show_columns(self, columns: Sequence[RowColumn]) -> None:
        """With none, it is a plain list of contexts."""
        if columns != self.columns:
            self.columns = columns
            self.header.setVisible(bool(columns))
            self.header.update()
            self.viewport().update()

    def paint_context(self, row: Occurrence, line: Line) -> None:
        if not (row.cells and self.columns):
            super().paint_context(row, line)
            return
        (_, number), (_, value), *others = self.cells_of(line)
        number.text(str(place_of(row.document)[1] or ""), colours().muted, small=True)
        value.marked(row.text)
        for column, cell in others:
            cell.text(row.cells.get(column.name, ""))

    def describe(self, row: Occurrence) -> str:
        cells = (f"{column.name}: {row.cells.get(column.name, '')}" for column in self.columns[1:])
        return "\n".join((super().describe(row), *(cells if row.cells else ())))

    def cells_of(self, line: Line) -> Iterator[tuple[RowColumn, Line]]:
        """The same widths in every row, whatever stands at the end of it."""
        columns, height = (ROW_NUMBER, *self.columns), self.fontMetrics().height()
        room = self.viewport().width() - 2.5 * height - GAP * (len(columns) + 2)
        scale = room / sum(column.width for column in columns)
        return ((column, line.column(column.width * scale)) for column in columns)


class _Header(QWidget):
    def __init__(self, table: RowTable) -> None:
        super().__init__()
        self._table = table
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        table = self._table
        with QPainter(self) as painter:
            room = QRectF(6.5, 0, table.viewport().width() - 13, self.fontMetrics().height())
            line = Line(painter, room, table.lettering)
            line.skip(0.8 * room.height())  # the tick box and the status
            line.skip(0.7 * room.height())
            for number, (column, cell) in enumerate(table.cells_of(line)):
                cell.text("Value" if number == 1 else column.name, colours().muted, small=True)
            painter.setPen(QColor(colours().border))
            painter.drawLine(self.rect().bottomLeft(), self.rect().bottomRight())


class ColumnPicker(Dialog):
    """`then` is given the ticked names."""

    def __init__(
        self,
        parent: QWidget,
        header: Sequence[str],
        picked: Collection[str],
        then: Callable[[list[str]], object],
    ) -> None:
        super().__init__(parent, "Columns to show")
        self.list = named(QListWidget(), "Columns")
        ticked, unticked = Qt.CheckState.Checked, Qt.CheckState.Unchecked
        items = [QListWidgetItem(name, self.list) for name in header]
        for item in items:
            item.setCheckState(ticked if item.text() in picked else unticked)
        self.list.setCurrentRow(0)
        self.offer_and_close(
            "Show", lambda: then([item.text() for item in items if item.checkState() == ticked])
        )
        hint = Label("Tick the cells that help you to judge a value.", "muted", wrap=True)
        self.compose(hint, self.list, grow=self.list, size=(26, 28))
        self.list.setFocus()
