"""Makes the keys work on keyboards whose top row is not digits, or whose letters are not Latin.

Such a key is taken for the one at its place on a US keyboard. Typing in a text box is left alone.
"""

from __future__ import annotations

import sys

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow
from PySide6.QtWidgets import QApplication, QWidget

_ROWS = {2: "1234567890", 16: "QWERTYUIOP", 30: "ASDFGHJKL", 44: "ZXCVBNM", 53: "/"}
_BY_SCAN_CODE = {first + n: key for first, row in _ROWS.items() for n, key in enumerate(row)}
"""The PC keyboard's codes, as Windows gives them. X11 and Wayland add 8."""
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465 97 80 OU IP LJ K   /NM"))
"""macOS has no scan codes, but its virtual keys name places (kVK_ANSI_A is 0)."""

_LAST_LATIN = 0x24F
_Held = Qt.KeyboardModifier


class LayoutAdapter(QObject):
    """Sends the US key in place of the pressed one, in each window that gets the focus."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() == QEvent.Type.KeyRelease:
            return False
        target = QApplication.activePopupWidget() or QApplication.focusWidget()
        meant = key_meant(event, sys.platform)
        if target is None or not meant or _is_typing(target, event):
            return False
        if event.type() == QEvent.Type.KeyPress:
            held, repeated = event.modifiers(), event.isAutoRepeat()
            press = QKeyEvent(event.type(), ord(meant), held, meant.lower(), repeated)
            QApplication.sendEvent(target, press)
        event.accept()  # of a ShortcutOverride, this keeps the pressed key from being a shortcut
        return True

    def _watch(self, window: QWindow | None) -> None:
        if window is not None:
            window.installEventFilter(self)


def key_meant(event: QKeyEvent, platform: str) -> str:
    """The US key that stands for a pressed one, or nothing where the pressed one will do."""
    held = event.modifiers()
    control, alt = bool(held & _Held.ControlModifier), bool(held & _Held.AltModifier)
    alt_gr = (control and alt) or held & _Held.GroupSwitchModifier
    if alt_gr or not 0 < event.key() <= sys.maxunicode:
        return ""
    pressed, place = chr(event.key()), _place(event, platform)
    if place.isalpha():
        return place if event.key() > _LAST_LATIN else ""
    if held & _Held.ShiftModifier or (pressed.isascii() and (pressed.isalnum() or pressed == " ")):
        return ""
    if place == "/":
        return place if pressed == "." else ""  # as on a Russian keyboard
    return "" if control and pressed == "-" else place  # the French Ctrl+- stays "smaller text"


def _place(event: QKeyEvent, platform: str) -> str:
    if platform == "darwin":
        return _BY_MAC_CODE.get(event.nativeVirtualKey(), "").strip()
    return _BY_SCAN_CODE.get(event.nativeScanCode() - (0 if platform == "win32" else 8), "")


def _is_typing(target: QWidget, event: QKeyEvent) -> bool:
    is_command = event.modifiers() & _Held.ControlModifier
    return target.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled) and not is_command
