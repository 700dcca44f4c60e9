"""The Review tab: its three columns, and what each of its keys does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from curator_app.gui.deciding.choices import ChoicesView
from curator_app.gui.deciding.commands import DecidingCommands
from curator_app.gui.deciding.key_bar import KeyBar
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.review.group import MentionGroupView
from curator_app.gui.review.queue import QueueView
from curator_app.gui.widgets.empty_state import EmptyState
from curator_app.gui.widgets.layout import column, holder, split
from curator_app.ontology import Ontology
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Redraw, Update


class ReviewPage(QWidget):
    """The queue, the group on screen and its choices, side by side."""

    tree_wanted = Signal(Ontology, str)

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__()
        self._driver = driver
        self._actions = actions
        self._navigator = navigator = driver.session.navigator
        self.queue = QueueView(driver)
        self.contexts = MentionGroupView(driver, navigator)
        self.choices = ChoicesView(driver, navigator, driver.session.decider)
        self._deciding = DecidingCommands(driver, navigator, self.choices, self.contexts.text)
        self.empty = EmptyState()
        across = Qt.Orientation.Horizontal
        desk = split("desk", across, (self.contexts, 56), (self.choices, 44))
        self._desk = holder(column(desk, KeyBar(actions), grow=desk, gap=4))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._desk)
        self._stack.addWidget(self.empty)
        self.setLayout(column(split("queue", across, (self.queue, 23), (self._stack, 77))))

        self._listen_for_keys()
        self.queue.finished.connect(self.take_keys)
        self.contexts.text.editing_changed.connect(self._span_editing_changed)
        driver.changed.connect(self.show_change)
        driver.updated.connect(self._show_update)
        self.show_change(Redraw(queue=True, group=True, choices=True))

    def take_keys(self) -> None:
        (self.empty if self._navigator.group is None else self.choices.list).setFocus()

    def handlers(self) -> dict[str, Callable[[], object]]:
        """What each of the review keys does in this tab."""
        contexts, navigator = self.contexts, self._navigator
        return {
            **self._deciding.handlers(),
            "skip": partial(self._driver.do, navigator.skip),
            "next_group": partial(self._driver.do, navigator.next_group),
            "previous_group": partial(self._driver.do, navigator.previous_group),
            "next_context": partial(contexts.list.step, 1),
            "previous_context": partial(contexts.list.step, -1),
            "tick": contexts.tick,
            "tick_only": contexts.tick_only,
            "show_in_tree": self._show_in_tree,
        }

    def show_change(self, redraw: Redraw) -> None:
        self.queue.refresh(new_rows=redraw.queue)
        if redraw.group or redraw.queue or redraw.saved:
            self.contexts.refresh()
        self.choices.refresh()
        wanted = self.empty if self._navigator.group is None else self._desk
        if wanted is self.empty:
            self._explain_emptiness()
        if wanted is not self._stack.currentWidget():
            focused = self.window().focusWidget()
            had_keys = focused is None or self._stack.isAncestorOf(focused)
            self._stack.setCurrentWidget(wanted)
            if had_keys:
                self.take_keys()

    def restyle(self) -> None:
        self.contexts.text.decorate()
        self.contexts.text.reveal_mention()
        self.choices.describe(afresh=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.take_keys()
        else:
            super().keyPressEvent(event)

    def _listen_for_keys(self) -> None:
        """Only these widgets carry the letter keys, which are thus inert in every text box."""
        every = [self._actions[command.name] for command in keys.REVIEW_KEYS]
        vertical = [self._actions["next_choice"], self._actions["previous_choice"]]
        extending = [self._actions["next_context"], self._actions["previous_context"]]
        for widget in (self.choices.list, self.choices.details, self.contexts.text):
            widget.addActions(every)
        self.contexts.list.addActions([each for each in every if each not in vertical])
        self.queue.list.addActions([each for each in every if each not in vertical + extending])
        self.empty.addActions([self._actions["next_group"], self._actions["previous_group"]])

    def _show_update(self, update: Update) -> None:
        if update.choices or update.ontologies or update.errors or update.started:
            self.choices.refresh()
        if update.rows:
            self.queue.list.update_changed()

    def _explain_emptiness(self) -> None:
        index, actions = self._navigator.index, self._actions
        if not index.total and not index.document_numbers:
            text = "Drop files on the window, or import them."
            ways = {"Import documents…": actions["import_documents"].trigger}
            self.empty.say("This project has no documents yet", text, ways)
        elif not index.total:
            text = "Curator can find the ontology’s names in them, for you to check."
            ways = {
                "Find mentions…": actions["find_mentions"].trigger,
                "Mark them by hand…": actions["read"].trigger,
            }
            self.empty.say("The texts have no mentions yet", text, ways)
        elif index.decided == index.total and self._navigator.queue.filter.source == "all":
            text = "Before you export, the Conflicts queue shows any text decided in two ways."
            ways = {
                "Read the report": actions["report_tab"].trigger,
                "Check conflicts": partial(self._show, QueueFilter("conflicts")),
                "Export…": actions["export"].trigger,
            }
            self.empty.say("Every mention is decided", text, ways)
        else:
            wanted = self._navigator.queue.filter
            title = "This queue is done" if len(self._navigator.queue) else "This queue is empty"
            ways = {"Show what is open": partial(self._show, QueueFilter(order=wanted.order))}
            if wanted.is_filtered and wanted.source == "all" and wanted.status:
                ways["Filter all mentions"] = partial(self._show, replace(wanted, status=None))
            self.empty.say(title, self._navigator.summary(), ways)

    def _show(self, wanted: QueueFilter) -> None:
        self._driver.do(lambda: self._navigator.show(wanted))
        self.take_keys()

    def _show_in_tree(self) -> None:
        if self.choices.ontology is not None and (choice := self.choices.concept):
            self.tree_wanted.emit(self.choices.ontology, choice.id)

    def _span_editing_changed(self, editing: bool) -> None:
        if not editing and self.contexts.text.hasFocus():
            self.take_keys()
