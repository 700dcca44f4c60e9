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


def with_mnemonics(titles: Sequence[str], keys: Sequence[str]) -> list[str]:
    """Put `&` before another letter in each title: its key, else an initial, else any.

    A letter that the menu shows as one entry's key never chooses another entry.
    """
    places = [_usable_letters(title, key, keys) for title, key in zip(titles, keys, strict=True)]
    holders: dict[str, int] = {}

    def find_letter(number: int, tried: set[str]) -> bool:
        """Take a free letter, or one whose holder can find another."""
        for letter in sorted(places[number], key=holders.__contains__):
            if letter not in tried:
                tried.add(letter)
                if letter not in holders or find_letter(holders[letter], tried):
                    holders[letter] = number
                    return True
        return False

    for number, letters in enumerate(places):
        holders.setdefault(next(iter(letters)), number)
    for number in sorted(set(range(len(titles))) - set(holders.values())):
        find_letter(number, set())
    marked = list(titles)
    for letter, number in holders.items():
        place = places[number][letter]
        marked[number] = f"{titles[number][:place]}&{titles[number][place:]}"
    return marked


def _usable_letters(title: str, key: str, keys: Sequence[str]) -> dict[str, int]:
    """Each with its place in the title, the best first."""
    places: dict[str, int] = {}
    for pattern in (r"^[A-Z]", r"\b[A-Z](?=[A-Z]{3})", r"[A-Z]"):
        for found in re.finditer(pattern, title.upper()):
            places.setdefault(found[0], found.start())
    if key in places:
        return {key: places[key]}
    return {letter: place for letter, place in places.items() if letter not in keys}
