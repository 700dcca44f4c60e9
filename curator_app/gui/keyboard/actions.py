"""Turns the table of commands into Qt actions and menus."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.keys import Command
from curator_app.gui.prompts.dialog import presenting_errors


class Actions:
    """A command is greyed out until it is bound to a handler."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._handlers: dict[str, Callable[[], object]] = {}
        self._actions = {command.name: self._create(command) for command in keys.COMMANDS}
        for command in keys.REVIEW_KEYS:
            self[command.name].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self["quit"].setMenuRole(QAction.MenuRole.QuitRole)
        self["about"].setMenuRole(QAction.MenuRole.AboutRole)
        themes = QActionGroup(window)
        for command in keys.THEMES:
            themes.addAction(self[command.name])
        self.menus = {title: self._menu(title) for title in keys.MENUS}

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, **handlers: Callable[[], object]) -> None:
        self._handlers.update(handlers)
        for name in handlers:
            self[name].setEnabled(True)

    def unbind(self, names: Iterable[str]) -> None:
        for name in names:
            self._handlers.pop(name, None)
            self[name].setEnabled(False)

    def _create(self, command: Command) -> QAction:
        action = QAction(command.title, self._window)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setAutoRepeat(command.repeats)
        action.setCheckable(command.checkable)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.setEnabled(False)
        action.triggered.connect(lambda: self._run(command.name))
        return action

    def _run(self, name: str) -> None:
        with presenting_errors(self._window):
            self._handlers[name]()

    def _menu(self, title: str) -> QMenu:
        menu = self._window.menuBar().addMenu(title)
        for group in keys.MENUS[title]:
            menu.addSeparator()
            menu.addActions([self[command.name] for command in group])
        return menu
