"""What a page says when it has nothing to show, with the ways forward."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from curator_app.gui.widgets.layout import column, empty, row
from curator_app.gui.widgets.plain import Label, button


class EmptyState(QFrame):
    def __init__(self, margin: int = 40) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.title = Label(look="title", wrap=True)
        self.text = Label(look="muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = row()
        self._said: tuple[str, ...] = ()
        self._ways: Mapping[str, Callable[[], object]] = {}
        parts = (self.title, self.text, row(None, self._buttons, None))
        self.setLayout(column(None, *parts, None, margin=margin, gap=14))

    def say(self, title: str, text: str, ways: Mapping[str, Callable[[], object]]) -> None:
        self._ways = ways
        if (said := (title, text, *ways)) == self._said:
            return
        self._said = said
        self.title.setText(title)
        self.text.setText(text)
        self.setAccessibleName(f"{title}. {text}")
        empty(self._buttons)
        last: QWidget = self
        for number, name in enumerate(ways):
            made = button(name, partial(self._go, name), "" if number else "primary")
            self._buttons.addWidget(made)
            QWidget.setTabOrder(last, made)  # a widget made late would come last in the window
            last = made

    def _go(self, name: str) -> None:
        self._ways[name]()
