"""The lines of the table of values, and the header that sorts them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QItemSelection, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from curator_app.files.text import counted
from curator_app.gui.deciding.contexts import STATUS_MARKS, STATUS_WORDS
from curator_app.gui.ontology.concept_list import percent
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import GAP, Line
from curator_app.gui.widgets.plain import shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.review.queue_filter import Order, QueueFilter
from curator_app.review.sheets.value_table import UNSURE, ValueCell, ValueLine

MARGIN = 6.5
"""As far as a list's delegate keeps from the edges."""
BETWEEN_FIELDS = 8
HowSelected = Literal["alone", "range", "toggle"]


class Widths(NamedTuple):
    value: float
    rows: float
    field: float
    status: float


class ValueList(RowList[ValueLine]):
    """It draws the selection, which the navigator keeps."""

    chosen = Signal(int, str, str)
    """A line, the type of the cell if one was clicked, and a `HowSelected`."""
    stepped = Signal(int, bool)
    """By so many lines, and whether the selection is to grow."""
    field_stepped = Signal(int)
    view_changed = Signal()

    padding = 3

    def __init__(self, type_number: Callable[[str], int]) -> None:
        super().__init__("Values")
        self.type_number = type_number
        self.fields: Sequence[str] = ()
        """Empty where the lines differ in them, so that each cell names its own."""
        self.most_fields = 1
        self.setSelectionMode(RowList.SelectionMode.ExtendedSelection)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setAutoScroll(False)
        self.setVerticalScrollMode(RowList.ScrollMode.ScrollPerItem)
        self.verticalScrollBar().valueChanged.connect(self.view_changed)

    @property
    def in_view(self) -> range:
        """The lines that are wholly on screen."""
        if not len(self.rows) or not self.isVisible():
            return range(0)
        first = self.verticalScrollBar().value()
        fitting = self.viewport().height() // self.verticalHeader().defaultSectionSize()
        return range(first, min(first + fitting, len(self.rows)))

    def put_on_top(self, line: int) -> None:
        self.executeDelayedItemsLayout()
        self.verticalScrollBar().setValue(line)

    def show_selection(self, lines: Sequence[int]) -> None:
        selection, index = QItemSelection(), self.model().index
        listed = set(lines)
        starts = (line for line in lines if line - 1 not in listed)
        ends = (line for line in lines if line + 1 not in listed)
        for start, end in zip(starts, ends, strict=True):
            selection.select(index(start, 0), index(end, 0))
        self.selectionModel().select(selection, self.selectionModel().SelectionFlag.ClearAndSelect)

    def widths(self, fields: int) -> Widths:
        """For a line with so many cells."""
        line = self.fontMetrics().height()
        rows, status = 2.3 * line, 3.1 * line
        room = self.viewport().width() - 2 * MARGIN - rows - status - 3 * GAP
        value = room * (0.44 if self.most_fields == 1 else 1.5 / (1.5 + self.most_fields))
        return Widths(value, rows, (room - value) / fields - GAP - BETWEEN_FIELDS, status)

    def field_at(self, x: float, fields: int) -> tuple[int, float]:
        """Which of a line's cells lies at `x`, perhaps none, and how far into it that is."""
        widths = self.widths(fields)
        start = MARGIN + widths.value + widths.rows + 2 * GAP
        number, share = divmod((x - start) / (widths.field + GAP + BETWEEN_FIELDS), 1)
        return int(number), share

    def paint_row(self, row: ValueLine, number: int, lines: list[Line]) -> None:
        scheme, line, widths = colours(), lines[0], self.widths(len(row.cells))
        value, is_done = line.column(widths.value), not any(cell.waits for cell in row.cells)
        parts = [(cell.words, self.type_number(cell.type)) for cell in row.cells if cell.words]
        value.underlined(row.text, parts, scheme.muted if is_done else "")
        value.text(row.note, scheme.muted, small=True)
        line.column(widths.rows).text(f"{row.rows:,}", scheme.muted, small=True, at_end=True)
        for cell in row.cells:
            line.skip(BETWEEN_FIELDS - GAP)
            self._paint_cell(cell, line.column(widths.field))
        line.text(row.status, scheme.accent if is_done else scheme.muted, small=True, at_end=True)

    def describe(self, row: ValueLine) -> str:
        rows = counted(row.rows, "row")
        facts = ", ".join(filter(None, (row.text, row.note, rows, row.status)))
        return "\n".join((facts, *map(_in_words, row.cells)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        held, modifiers = Qt.KeyboardModifier, event.modifiers()
        line = self.rowAt(round(event.position().y()))
        if event.button() != Qt.MouseButton.LeftButton:
            if not self.selectionModel().isRowSelected(line):
                self._choose(event, "alone")
        elif modifiers & held.ShiftModifier:
            self._choose(event, "range")
        else:
            self._choose(event, "toggle" if modifiers & held.ControlModifier else "alone")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_elsewhere = self.rowAt(round(event.position().y())) != self.position
        if event.buttons() & Qt.MouseButton.LeftButton and is_elsewhere:
            self._choose(event, "range")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Qt would select by rules of its own."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys, extend = Qt.Key, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        steps: dict[int, int] = {keys.Key_Up: -1, keys.Key_Down: 1}
        steps |= {keys.Key_Home: -len(self.rows), keys.Key_End: len(self.rows)}
        if event.key() in steps:
            self.stepped.emit(steps[event.key()], extend)
        elif event.key() in (keys.Key_Left, keys.Key_Right):
            self.field_stepped.emit(1 if event.key() == keys.Key_Right else -1)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.view_changed.emit()

    def _reveal(self, position: int) -> None:
        """The lines in view are what one key accepts, so they stay while the curator is there."""
        in_view = self.in_view
        if position < 0 or position in in_view:
            return
        self.put_on_top(position - len(in_view) + 1 if position == in_view.stop > 0 else position)

    def _choose(self, event: QMouseEvent, how: HowSelected) -> None:
        if (line := self.rowAt(round(event.position().y()))) >= 0:
            cells = self.rows[line].cells
            number, _ = self.field_at(event.position().x(), len(cells))
            self.chosen.emit(line, cells[number].type if 0 <= number < len(cells) else "", how)

    def _paint_cell(self, cell: ValueCell, line: Line) -> None:
        scheme = colours()
        if cell.current:
            line.frame()
        if not self.fields:
            room = line.column(self.fontMetrics().height() * max(8 / self.most_fields, 3))
            room.type_mark(shortened(cell.type, 18), self.type_number(cell.type))
        is_unsure = cell.confidence is not None and cell.confidence < UNSURE
        if cell.confidence is not None:
            colour = scheme.warning if is_unsure else scheme.muted
            line.text(percent(cell.confidence), colour, small=True, bold=is_unsure, at_end=True)
        elif cell.status != "open":
            mark = "?" if cell.waits and cell.status != "mixed" else STATUS_MARKS[cell.status]
            line.text(mark, scheme.warning if mark == "?" else scheme.accent, at_end=True)
        line.text("⚑" if cell.flagged else "", scheme.danger, at_end=True)
        line.text("!" if cell.doubtful else "", scheme.warning, bold=True, at_end=True)
        line.chip("new" if cell.is_new else "", scheme.warning, at_end=True)
        line.chip("" if cell.match == "exact" else cell.match, scheme.accent, at_end=True)
        if cell.label:
            line.underlined(cell.label, (), "" if cell.waits else scheme.muted)
        else:
            line.text(_without_concept(cell), scheme.muted)
            line.text(cell.rival and f"or {cell.rival}", scheme.warning, small=True)


class ValueHeader(QWidget):
    """A click sorts by a column. The end of a field's column sorts by its confidence."""

    clicked = Signal(str, str)
    """An `Order`, and the type of the field if it is about one."""

    def __init__(self, values: ValueList) -> None:
        super().__init__()
        self._values = values
        self.wanted = QueueFilter()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click a heading to sort by it, and again to reverse the order")

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 7)

    def paintEvent(self, event: QPaintEvent) -> None:
        values, muted = self._values, colours().muted
        widths = values.widths(len(values.fields) or 1)
        with QPainter(self) as painter:
            room = QRectF(MARGIN, 0, values.viewport().width() - 2 * MARGIN, self.height() - 7)
            line = Line(painter, room, values.lettering)
            line.column(widths.value).text(self._title("Value", "value"), muted, small=True)
            rows = line.column(widths.rows + GAP)
            rows.text(self._title("Rows", "work"), muted, small=True, at_end=True)
            line.skip(-2 * GAP)
            for type in values.fields or ("",):
                line.skip(BETWEEN_FIELDS - GAP)
                field = line.column(widths.field)
                field.text(self._title("Sure", "confidence", type), muted, small=True, at_end=True)
                if type:
                    field.type_mark(self._title(type, "proposal", type), values.type_number(type))
                else:
                    field.text(self._title("Proposal", "proposal"), muted, small=True)
            line.text(self._title("Status", "status"), muted, small=True, at_end=True)
            painter.setPen(QColor(colours().border))
            painter.drawLine(self.rect().bottomLeft(), self.rect().bottomRight())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        values, x = self._values, event.position().x()
        fields = values.fields or ("",)
        widths, (number, share) = values.widths(len(fields)), values.field_at(x, len(fields))
        if number < 0:
            self.clicked.emit("value" if x < MARGIN + widths.value else "work", "")
        elif number >= len(fields):
            self.clicked.emit("status", "")
        else:
            is_at_end = (1 - share) * widths.field < 3 * self.fontMetrics().height()
            self.clicked.emit("confidence" if is_at_end else "proposal", fields[number])

    def _title(self, words: str, order: Order, field: str = "") -> str:
        wanted = self.wanted
        if wanted.order != order or wanted.order_field not in (field, ""):
            return words
        return f"{words}{'▾' if wanted.reverse != (order == 'work') else '▴'}"


def _without_concept(cell: ValueCell) -> str:
    if cell.answer is None:
        return "no proposal" if cell.is_ranked else "…"
    return "none" if cell.answer == "no-concept" else STATUS_WORDS[cell.answer]


def _in_words(cell: ValueCell) -> str:
    facts = (
        cell.label or _without_concept(cell),
        "" if cell.confidence is None else percent(cell.confidence),
        cell.rival and f"or else {cell.rival}",
        "" if cell.match == "exact" else f"{cell.match} match",
        f"from “{cell.words}”" if cell.words else "",
        "" if cell.status == "open" else "to be checked" if cell.waits else "decided",
        "new" if cell.is_new else "",
        "doubtful" if cell.doubtful else "",
        "flagged" if cell.flagged else "",
    )
    return f"{cell.type}: {', '.join(filter(None, facts))}"
