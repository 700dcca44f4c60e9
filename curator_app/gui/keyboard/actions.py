"""Turns the table of commands into Qt actions and menus."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.held_keys import HeldKeyGuard
from curator_app.gui.keyboard.keys import Command
from curator_app.gui.keyboard.layouts import LayoutAdapter
from curator_app.gui.keyboard.menus import PopupGuard, with_mnemonics
from curator_app.gui.prompts.dialog import presenting_errors


class Actions:
    """A command is greyed out until it is bound to a handler."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._handlers: dict[str, Callable[[], object]] = {}
        self._popup_guard = PopupGuard(window)
        self._layout_adapter = LayoutAdapter(window)
        HeldKeyGuard(window)  # made last, so that it sees each key first
        window.menuBar().installEventFilter(self._popup_guard)
        self._actions = {command.name: self._create(command) for command in keys.COMMANDS}
        local = (*keys.REVIEW_KEYS, *keys.DOCUMENT_KEYS, *keys.STATEMENT_KEYS, *keys.TABLE_KEYS)
        for command in local:
            self[command.name].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self["quit"].setMenuRole(QAction.MenuRole.QuitRole)
        self["about"].setMenuRole(QAction.MenuRole.AboutRole)
        themes = QActionGroup(window)
        for command in keys.THEMES:
            themes.addAction(self[command.name])
        self.recent_menu = QMenu("Open recent", window)
        self.give_keys_to(self.recent_menu)
        self.menus = {title: self._menu(title) for title in keys.MENUS}
        self.show_statements_menu(False)
        self.show_menus_for(sheets=False, papers=True)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, **handlers: Callable[[], object]) -> None:
        """Say what these commands do, and enable them."""
        self._handlers.update(handlers)
        for name in handlers:
            self[name].setEnabled(True)

    def unbind(self, names: Iterable[str]) -> None:
        """Grey these commands out again."""
        for name in names:
            self._handlers.pop(name, None)
            self[name].setEnabled(False)

    def show_statements_menu(self, shown: bool) -> None:
        self.menus[keys.STATEMENTS_MENU].menuAction().setVisible(shown)

    def show_menus_for(self, *, sheets: bool, papers: bool) -> None:
        """Hide what a project with no sheets, or with nothing else, has no use for."""
        self.menus[keys.SHEET_MENU].menuAction().setVisible(sheets)
        self.menus[keys.DOCUMENTS_MENU].menuAction().setVisible(papers)
        for name in keys.FOR_PAPERS:
            self[name].setVisible(papers)

    def _create(self, command: Command) -> QAction:
        action = QAction(command.title, self._window)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setAutoRepeat(command.repeats)
        action.setCheckable(command.checkable)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.setEnabled(False)
        action.installEventFilter(self._popup_guard)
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
        if title == "&File":
            menu.insertMenu(self["open_sample"], self.recent_menu)
        self.give_keys_to(menu)
        entries = [action for action in menu.actions() if not action.isSeparator()]
        shown_keys = [entry.shortcut().toString() for entry in entries]
        marked = with_mnemonics([entry.text() for entry in entries], shown_keys)
        for entry, text in zip(entries, marked, strict=True):
            entry.setText(text)
        return menu

    def give_keys_to(self, menu: QMenu) -> None:
        """While this menu is open, a key is the menu's own and starts no command."""
        menu.installEventFilter(self._popup_guard)
        menu.installEventFilter(self._layout_adapter)
