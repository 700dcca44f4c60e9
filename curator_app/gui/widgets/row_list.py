"""A list that asks only for the rows on screen, and leaves their painting to a subclass."""

from __future__ import annotations

from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QTableView,
)

from curator_app.gui.theme import colours
from curator_app.gui.widgets.lazy_rows import Rows
from curator_app.gui.widgets.line import Lettering, Line
from curator_app.gui.widgets.plain import tip

Row = TypeVar("Row")
Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()


class RowList(QTableView, Generic[Row]):
    """A table of one column, because QListView visits every row whenever its model changes."""

    moved = Signal(int)
    """The user put the highlight on this row."""

    lines = 1
    padding = 4

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: Rows[Row] = ()
        self.empty_text = ""
        self._showing = False
        self.painted: dict[int, Row] = {}
        """What each row showed when it was last painted."""
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self._fit_rows()

    def paint_row(self, row: Row, number: int, lines: list[Line]) -> None:
        raise NotImplementedError

    def describe(self, row: Row) -> str:
        """The row in words, for screen readers and the tooltip."""
        raise NotImplementedError

    def lines_of(self, number: int) -> int:
        """A subclass that gives a row fewer lines also sets that row's height."""
        return self.lines

    def height_of(self, lines: int) -> int:
        return round(QFontMetricsF(self.font()).height() * lines + 2 * self.padding + 2)

    def show_rows(self, rows: Rows[Row], highlight: int = 0) -> None:
        if len(rows) == self._model.count:
            self.rows = rows
            self.viewport().update()
        else:
            self._showing = True
            self._model.beginResetModel()
            self.rows, self._model.count = rows, len(rows)
            self._model.endResetModel()
        self.painted.clear()
        self.show_highlight(highlight)

    def show_highlight(self, highlight: int) -> None:
        self._showing = True
        self._select_only(highlight)
        self._reveal(highlight)
        self._showing = False

    def update_changed(self) -> None:
        """Repaint only the rows that differ, where a row's look follows from its value alone."""
        first, last = self.rowAt(0), self.rowAt(self.viewport().height())
        in_view = range(max(first, 0), len(self.rows) if last < 0 else last + 1)
        self.painted = {n: self.painted[n] for n in in_view if n in self.painted}
        for number, row in self.painted.items():
            if row != self.rows[number]:
                self.update(self._model.index(number))

    @property
    def position(self) -> int:
        """The highlighted row's number, or -1."""
        return self.currentIndex().row()

    @property
    def highlighted(self) -> Row | None:
        return self.rows[self.position] if 0 <= self.position < len(self.rows) else None

    def step(self, by: int) -> None:
        if self.rows:
            position = min(max(self.position + by, 0), len(self.rows) - 1)
            self._select_only(position)

    def moveCursor(self, action: QTableView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        """In a table, Home and End would stay within the row."""
        moves = QTableView.CursorAction
        ends = {moves.MoveHome: 0, moves.MoveEnd: len(self.rows) - 1}
        return (
            self._model.index(ends[action]) if action in ends else super().moveCursor(action, held)
        )

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here; Qt's search would also read every row."""

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._showing:
            self.moved.emit(current.row())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._fit_rows()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Qt scrolls an opaque widget by moving its pixels. A style sheet keeps unsetting this.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().panel))
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                room = self.viewport().rect().adjusted(16, 0, -16, 0)
                painter.drawText(room, flags, self.empty_text)

    def _select_only(self, number: int) -> None:
        """`setCurrentIndex` would take the Ctrl of Ctrl+Z as a wish to select more rows."""
        only = QItemSelectionModel.SelectionFlag.ClearAndSelect
        self.selectionModel().setCurrentIndex(self._model.index(number), only)

    def _reveal(self, position: int) -> None:
        """Scroll so that the rows that come next are in view as well."""
        if position >= 0 and self.rows:
            self.executeDelayedItemsLayout()
            fitting = self.viewport().height() // self.verticalHeader().defaultSectionSize()
            self.scrollTo(self._model.index(min(position + fitting // 3, len(self.rows) - 1)))
            self.scrollTo(self._model.index(position))

    def _fit_rows(self) -> None:
        self.lettering = Lettering(self.font())
        self.verticalHeader().setDefaultSectionSize(self.height_of(self.lines))


class TickList(RowList[Row]):
    """Rows that begin with a tick box."""

    toggled = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Space:
            super().keyPressEvent(event)
        elif self.position >= 0 and not event.isAutoRepeat():
            self.toggled.emit(self.position)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self.indexAt(event.position().toPoint()).row()
        on_box = number >= 0 and event.position().x() < self.rowHeight(number)
        if on_box and event.button() == Qt.MouseButton.LeftButton:
            self.toggled.emit(number)
        else:
            super().mousePressEvent(event)


class _Model(QAbstractListModel):
    def __init__(self, view: RowList[Any]) -> None:
        super().__init__(view)
        self._view = view
        self.count = 0

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        wanted = (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole)
        if role not in wanted or not 0 <= index.row() < len(self._view.rows):
            return None
        words = self._view.describe(self._view.rows[index.row()])
        return tip(words) if role == Qt.ItemDataRole.ToolTipRole else words


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RowList[Any]) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        """`option` is a QStyleOptionViewItem, whose fields PySide's stubs leave out."""
        view, number = self._view, index.row()
        if number >= len(view.rows):
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        box = QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -0.5)
        is_current = number == view.position
        if is_current or option.state & QStyle.StateFlag.State_Selected:
            is_outlined = is_current and view.hasFocus()
            painter.setPen(QColor(colours().accent) if is_outlined else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().selected))
            painter.drawRoundedRect(box, 6, 6)
        box.adjust(6, view.padding, -6, -view.padding)
        count = view.lines_of(number)
        height = box.height() / count
        rooms = (
            QRectF(box.left(), box.top() + line * height, box.width(), height)
            for line in range(count)
        )
        lines = [Line(painter, room, view.lettering) for room in rooms]
        row = view.painted[number] = view.rows[number]
        view.paint_row(row, number, lines)
        painter.restore()
