"""What the dialogs in which a curator writes have in common."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from curator_app.gui.driver import Driver
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.prompts.messages import ask
from curator_app.gui.widgets.plain import ENTER_KEYS
from curator_app.review.redraw import Redraw


class TextBox(QPlainTextEdit):
    """Enter presses the dialog's main button, or in a box for a `long` text, Ctrl+Enter."""

    def __init__(self, name: str, text: str, placeholder: str, *, long: bool = False) -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setTabChangesFocus(True)
        self.moveCursor(QTextCursor.MoveOperation.Start if long else QTextCursor.MoveOperation.End)
        self._long = long

    def keyPressEvent(self, event: QKeyEvent) -> None:
        held = event.modifiers()
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif held & Qt.KeyboardModifier.ControlModifier:
            event.ignore()
        elif self._long or held & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            event.ignore()


class WritingDialog(Dialog):
    """Never loses what was typed: it stays open if saving fails, and asks before it is dropped."""

    def __init__(self, parent: QWidget, driver: Driver, title: str) -> None:
        super().__init__(parent, title)
        self.driver = driver

    def save(self, action: Callable[[], Redraw]) -> None:
        """Run an action of the session, and close once it has succeeded."""
        redraw = action()
        self.leave(lambda: self.driver.do(lambda: redraw))

    def reject(self) -> None:
        if any(box.document().isModified() for box in self.findChildren(TextBox)):
            ask(self, "Discard what you wrote?", "It is not saved.", "Discard", super().reject)
        else:
            super().reject()
