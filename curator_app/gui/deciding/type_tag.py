"""A type's name, marked as its mentions are in the text."""

from __future__ import annotations

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent

from curator_app.gui.widgets import marks
from curator_app.gui.widgets.plain import Label, one_line, shortened, tip

LONGEST_NAME = 24


class TypeTag(Label):
    def __init__(self) -> None:
        super().__init__()
        self._number = 0
        self.setContentsMargins(5, 1, 5, 2)

    def show_type(self, type: str, number: int) -> None:
        self._number = number
        self.setText(shortened(one_line(type), LONGEST_NAME))
        self.setToolTip(tip(f"The mention’s type is {type}"))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            marks.tint(painter, QRectF(self.rect()), self._number)
            marks.underline(painter, QRectF(self.rect()), self._number)
        super().paintEvent(event)
