"""Sets a sheet's row out as a form: a cell a line, with its column's name in the margin."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QTextBlockFormat

from curator_app.gui.theme import colours
from curator_app.gui.widgets.long_text import LongText

WIDEST_NAME = 11
"""In heights of a line."""


def format_row(view: LongText, columns: Sequence[str]) -> None:
    """Make room for the names."""
    form = QTextBlockFormat()
    form.setLeftMargin(_margin(view, columns))
    form.setBottomMargin(0)
    view.cursor_over(view.part).mergeBlockFormat(form)


def paint_column_names(painter: QPainter, view: LongText, columns: Sequence[str]) -> None:
    """Beside the cells that are in view."""
    metrics, left = view.fontMetrics(), view.document().documentMargin()
    room = _margin(view, columns) - metrics.height()
    painter.setFont(view.font())
    painter.setPen(QColor(colours().muted))
    block = view.document().begin()
    for name in columns[view.source.count("\n", 0, view.part[0]) :]:
        top = block.layout().position().y() - view.verticalScrollBar().value()
        if not block.layout().lineCount() or top > view.viewport().height():
            break
        if top > -metrics.height():
            shown = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room + 1)
            painter.drawText(QPointF(left, top + block.layout().lineAt(0).ascent()), shown)
        if not (block := block.next()).isValid():
            break


def _margin(view: LongText, columns: Sequence[str]) -> int:
    metrics = view.fontMetrics()
    widest = metrics.horizontalAdvance(max(columns, key=len))
    return min(widest + metrics.height(), WIDEST_NAME * metrics.height()) + metrics.height()
