"""While a menu or any other popup has the keyboard, a key belongs to it and to no command."""

from __future__ import annotations

import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QMenuBar


class PopupGuard(QObject):
    """Install it on each action, which it holds back, and on each menu, which it gives the keys."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.Shortcut, QEvent.Type.ShortcutOverride):
            return False
        in_the_bar = isinstance(QApplication.focusWidget(), QMenuBar)
        if QApplication.activePopupWidget() is None and not in_the_bar:
            return False
        event.accept()
        return True


def with_mnemonics(titles: Sequence[str]) -> list[str]:
    """Put `&` before another letter in each title: an initial if one is free, else any."""
    marked, taken = list(titles), set()
    for pattern in (r"^[a-z]", r"\b[a-z](?=[a-z]{3})", r"[a-z]"):
        # Short titles have the fewest letters to choose from, so they choose first.
        for number in sorted(range(len(titles)), key=lambda number: len(titles[number])):
            title = marked[number]
            letters = re.finditer(pattern, title, re.IGNORECASE)
            free = next((each for each in letters if each[0].lower() not in taken), None)
            if free and "&" not in title:
                taken.add(free[0].lower())
                marked[number] = f"{title[: free.start()]}&{title[free.start() :]}"
    return marked
