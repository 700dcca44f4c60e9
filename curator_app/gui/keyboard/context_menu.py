"""The menu that a right click or the Menu key opens."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractScrollArea, QMenu, QWidget

from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.prompts.dialog import presenting_errors
from curator_app.gui.widgets.plain import one_line, shortened, without_mnemonics

LONGEST_ENTRY = 60


class ContextMenu(QMenu):
    """Its entries name their keys, so that the mouse teaches the keyboard."""

    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self._commands = actions
        self._owner = parent.window()
        actions.give_keys_to(self)

    def entry(self, title: str, chosen: Callable[[], object], key: str = "") -> QAction:
        """`title` may hold a user's text."""

        def run() -> None:
            with presenting_errors(self._owner):
                chosen()

        action = self.addAction(_plain(title) + (f"\t{key}" if key else ""))
        action.triggered.connect(run)
        return action

    def command(self, name: str, title: str = "") -> None:
        """Offer one of `keys.COMMANDS`, perhaps under another title, if the tab has it."""
        action, command = self._commands[name], keys.command(name)
        if action.isEnabled():
            self.entry(
                title or command.title, action.trigger, keys.hint(name) if command.keys else ""
            )

    def commands(self, *names: str) -> None:
        """A section of commands under their own titles."""
        self.addSeparator()
        for name in names:
            self.command(name)

    def heading(self, title: str) -> None:
        """Say what the entries below act on."""
        self.addAction(_plain(title)).setEnabled(False)

    def submenu(self, title: str) -> ContextMenu:
        menu = ContextMenu(self, self._commands)
        menu._owner = self._owner
        menu.setTitle(_plain(title))
        self.addMenu(menu)
        return menu


def offer_menu(
    view: QAbstractScrollArea, actions: Actions, fill: Callable[[ContextMenu, QPoint], object]
) -> None:
    """Give a list or a text a context menu, which `fill` makes for a point of its viewport."""

    def show(point: QPoint) -> None:
        menu = ContextMenu(view, actions)
        menu.aboutToHide.connect(menu.deleteLater)
        fill(menu, point)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(view.viewport().mapToGlobal(point))

    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(show)


def _plain(title: str) -> str:
    return without_mnemonics(shortened(one_line(title), LONGEST_ENTRY))
