"""Labels, buttons and tips that show text as it is. Qt's own guess at markup in it."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QWidget,
)

LONGEST_TIP = 600
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
Widget = TypeVar("Widget", bound=QWidget)


class Label(QLabel):
    def __init__(self, text: str = "", look: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)
        self.setWordWrap(wrap)
        self.setText(text)


class OneLine(Label):
    """Shortens its text with an ellipsis, and so never widens the window."""

    def __init__(self, text: str = "", look: str = "") -> None:
        super().__init__(text, look)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(one_line(text))
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(
            self.text(), Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class _Button(QPushButton):
    """Enter presses it. Outside a dialog, Qt's own button takes only Space."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.click()


def named(widget: Widget, name: str) -> Widget:
    """The name is what a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def button(text: str, pressed: Callable[[], object], look: str = "") -> QPushButton:
    made = _Button(without_mnemonics(text))
    made.setProperty("look", look)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: pressed())
    return made


def line_edit(name: str, placeholder: str = "", text: str = "") -> QLineEdit:
    return named(QLineEdit(text, placeholderText=placeholder), name)


def chooser(name: str, choices: Iterable[str]) -> QComboBox:
    """A drop-down list whose longest entry does not set the width of the window."""
    made = named(QComboBox(minimumContentsLength=6, maxVisibleItems=20), name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setItemDelegate(QStyledItemDelegate(made))  # the default one ignores the style sheet
    made.addItems(list(choices))
    return made


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet selects on; Qt does not notice by itself."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def tip(text: str) -> str:
    """Tooltips have no plain mode, so the text is escaped."""
    if not text:
        return ""
    return f'<p style="white-space: pre-wrap">{html.escape(shortened(text, LONGEST_TIP))}</p>'


def without_mnemonics(text: str) -> str:
    """Menus and buttons read `&` as an underline, and a tab as the start of a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def one_line(text: str) -> str:
    return " ".join(text.split())
