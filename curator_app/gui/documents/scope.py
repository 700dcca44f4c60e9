"""How far a key reaches: one mention, the document's repeats, or the whole project's."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from curator_app.files.text import counted
from curator_app.gui.deciding.contexts import ContextList
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.context_menu import ContextMenu
from curator_app.gui.ontology.concept_menu import copy
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.lazy_rows import LazyRows
from curator_app.gui.widgets.plain import Label, OneLine, button
from curator_app.review.documents.navigator import Scope


class ScopeView(QWidget):
    """Three buttons, of which the one that holds is lit."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self._driver = driver
        self._navigator = driver.session.documents
        scopes: dict[Scope, str] = {
            "mention": f"Decide only the framed mention ({keys.hint('tick_only')})",
            "document": "Decide its repeats in this document too",
            "project": f"Decide its repeats in every document ({keys.hint('whole_project')})",
        }
        self.buttons = {
            scope: button("", partial(self.choose, scope), "segment") for scope in scopes
        }
        for scope, made in self.buttons.items():
            made.setCheckable(True)
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            made.setToolTip(scopes[scope])
        self.setLayout(row(Label("Decide ", "muted"), *self.buttons.values(), gap=3))

    def choose(self, scope: Scope) -> None:
        self._driver.do(lambda: self._navigator.set_scope(scope))

    def toggle_only_this(self) -> None:
        """Between the current mention alone and whatever held before."""
        wider: Scope = "project" if self._navigator.whole_project else "document"
        self.choose(wider if self._navigator.scope == "mention" else "mention")

    def toggle_whole_project(self) -> None:
        self.choose("document" if self._navigator.whole_project else "project")

    def refresh(self) -> None:
        navigator = self._navigator
        holds, (here, everywhere) = navigator.scope, navigator.repeats()
        titles: dict[Scope, tuple[str, int]] = {
            "mention": ("this one", 0),
            "document": ("in this document", here),
            "project": ("everywhere", everywhere),
        }
        for scope, (title, count) in titles.items():
            if count and scope == holds and navigator.group:
                count = navigator.group.ticked_count
            self.buttons[scope].setText(f"{title} ×{count:,}" if count else title)
            self.buttons[scope].setChecked(scope == holds)


class ElsewhereView(QFrame):
    """The repeats in other documents that a key would decide, each with its tick box."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._driver = driver
        self._navigator = driver.session.documents
        self._numbers: list[int] = []
        self._group: object = None
        self.title = OneLine(look="heading")
        self.list = ContextList("The same mention in other documents")
        self.list.empty_text = "No other document has this mention."
        self.setLayout(column(self.title, self.list, grow=self.list, margin=GAP, gap=4))
        self.list.toggled.connect(self._toggle)

    def refresh(self) -> None:
        navigator, group = self._navigator, self._navigator.group
        self.setVisible(navigator.whole_project)
        if group is None or not navigator.whole_project:
            self.title.setText("In other documents")
            self.list.show_rows([])
            return
        position = self.list.position if group is self._group else 0
        self._group = group
        numbers = [n for n, id in enumerate(group.mentions) if not navigator.queue.lists(id)]
        self._numbers = numbers
        ticked = sum(group.is_ticked(group.mentions[number]) for number in numbers)
        count = f": {ticked:,} of {counted(len(numbers), 'mention')} ticked" if numbers else ""
        self.title.setText(f"In other documents{count}")
        self.list.show_rows(
            LazyRows(len(numbers), lambda n: group.occurrence(numbers[n])), position
        )

    def fill_menu(self, menu: ContextMenu) -> None:
        """For the highlighted context, which lies in another document."""
        number, navigator = self.list.position, self._navigator
        shown = self.list.rows[number]
        menu.heading(f"“{shown.text}” in {shown.document}")
        menu.entry(
            "Untick" if shown.ticked else "Tick", lambda: self._toggle(number), keys.hint("tick")
        )
        menu.entry(
            "Go to it", lambda: self._driver.do(lambda: navigator.go_to_mention(shown.mention))
        )
        menu.entry("Copy the text", lambda: copy(shown.text))

    def _toggle(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.toggle(self._numbers[number]))
