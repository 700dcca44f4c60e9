"""A text box that steers a list while it keeps the focus."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from curator_app.gui.widgets.plain import ENTER_KEYS

LONGEST_QUERY = 300
MS_AFTER_TYPING = 200
"""A list that a box filters is made afresh when the typing has paused so long."""


class SearchBox(QLineEdit):
    stepped = Signal(int)
    submitted = Signal()
    submitted_with_shift = Signal()
    escaped = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, maxLength=LONGEST_QUERY)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if key == Qt.Key.Key_Down else -1)
        elif key in ENTER_KEYS:
            if not event.isAutoRepeat():
                shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
                (self.submitted_with_shift if shifted else self.submitted).emit()
        elif key == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            super().keyPressEvent(event)
