"""Paints the marks of mentions. Each type has a colour, and a kind of line as a second cue."""

from __future__ import annotations

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from curator_app.gui.theme import colours

LAYER_DEPTH = 3.0
"""A mention that holds another has its line so many pixels lower."""
_DASHES: tuple[tuple[float, ...], ...] = ((), (3, 1.5), (1, 1), (5, 1, 1, 1), (1, 1, 1, 3))
"""In widths of the line. There are fewer than colours, so many types differ in one or the other."""


def type_colour(type_number: int) -> QColor:
    inks = colours().types
    return QColor(inks[type_number % len(inks)])


def tint(painter: QPainter, box: QRectF, type_number: int) -> None:
    """The faint background of an open mention."""
    colour = type_colour(type_number)
    colour.setAlphaF(colours().tint)
    painter.fillRect(box, colour)


def underline(painter: QPainter, box: QRectF, type_number: int, *, grey: bool = False) -> None:
    """The type's line, along the bottom of `box`."""
    pen = QPen(QColor(colours().muted) if grey else type_colour(type_number), 2)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    if dashes := _DASHES[type_number % len(_DASHES)]:
        pen.setDashPattern(dashes)
    painter.setPen(pen)
    height = _nearest_pixel(box.bottom()) - 1
    painter.drawLine(QPointF(box.left(), height), QPointF(box.right(), height))


def strike_out(painter: QPainter, box: QRectF) -> None:
    """For what is not an entity. It is faint, since the words must stay easy to read."""
    colour = QColor(colours().muted)
    colour.setAlphaF(0.5)
    painter.fillRect(QRectF(box.left(), _nearest_pixel(box.center().y()), box.width(), 1), colour)


def frame(painter: QPainter, box: QRectF, *, current: bool, ticked: bool) -> None:
    """Around the current mention, and around the others that the next key decides."""
    scheme = colours()
    painter.setPen(QPen(QColor(scheme.warning), 2 if current else 1))
    fill = scheme.panel if not ticked else scheme.mark if current else scheme.faint_mark
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(box.adjusted(-1.5, -0.5, 1.5, 1), 3, 3)


def _nearest_pixel(y: float) -> int:
    """`round` takes a half to the even side, so a mark would shift as its row scrolls."""
    return math.floor(y + 0.5)
