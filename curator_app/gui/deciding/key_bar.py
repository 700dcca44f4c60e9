"""The commonest keys, as a reminder and as buttons for the mouse."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QRegion, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.widgets.layout import row
from curator_app.gui.widgets.plain import Label


class KeyButton(QPushButton):
    """A key cap and a word, which a click presses."""

    def __init__(self, key: str, word: str, action: QAction) -> None:
        super().__init__()
        self.setAccessibleName(action.toolTip())
        self.setToolTip(action.toolTip())
        self.setProperty("look", "quiet")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._parts = row(Label(key, "key"), Label(word, "muted"), gap=5)
        self._parts.setContentsMargins(5, 2, 6, 2)
        self.setLayout(self._parts)
        self.clicked.connect(action.trigger)

    def sizeHint(self) -> QSize:
        return self._parts.sizeHint()


class KeyBar(QWidget):
    """Keys that do not fit are left out, so that large text never widens the window."""

    def __init__(self, actions: Actions, words: Mapping[str, str]) -> None:
        """`words` gives a word for each command, by its name."""
        super().__init__()
        buttons = (KeyButton(keys.hint(name), word, actions[name]) for name, word in words.items())
        self._buttons = row(*buttons, gap=0)
        self._strip = QWidget(self)
        self._strip.setLayout(self._buttons)
        self._buttons.setSizeConstraint(self._buttons.SizeConstraint.SetFixedSize)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return self._buttons.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        edges = accumulate(
            key_button.sizeHint().width() for key_button in self.findChildren(KeyButton)
        )
        fitting = max((edge for edge in edges if edge <= self.width()), default=1)
        self._strip.setMask(QRegion(0, 0, fitting, self.height()))
