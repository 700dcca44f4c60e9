"""Drops the repeats of a held key that Qt takes for new presses.

X11 sends a repeat as a release and a press with one timestamp. Qt notices that only if the press
is already queued when it reads the release, which on a busy computer it often is not.
"""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow
from PySide6.QtWidgets import QApplication, QLineEdit

from curator_app.gui.widgets.plain import ENTER_KEYS

SHORTEST_LIFT_MS = 5
"""No finger leaves a key and comes back in less."""


class HeldKeyGuard(QObject):
    """Watches each window that gets the focus."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._released: tuple[int, int] | None = None
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.KeyRelease:
            self._released = event.key(), event.timestamp()
        elif self._is_unmarked_repeat(event):
            event.accept()  # of a ShortcutOverride, this says that no shortcut may fire
            return True
        return False

    def _watch(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)

    def _is_unmarked_repeat(self, press: QKeyEvent) -> bool:
        if self._released is None or press.isAutoRepeat():
            return False
        key, time = self._released
        typing = isinstance(QApplication.focusWidget(), QLineEdit) and key not in ENTER_KEYS
        return (
            not typing and press.key() == key and 0 <= press.timestamp() - time < SHORTEST_LIFT_MS
        )
