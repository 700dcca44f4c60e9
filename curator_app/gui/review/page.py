"""The Review tab: its three columns, and what each of its keys does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from curator_app.files.text import counted
from curator_app.gui.deciding.key_bar import KeyBar
from curator_app.gui.deciding.menus import DecidingMenus
from curator_app.gui.deciding.page import DecidingPage, Handlers
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.keyboard.context_menu import ContextMenu
from curator_app.gui.review.group import MentionGroupView
from curator_app.gui.review.queue import QueueView
from curator_app.gui.widgets.empty_state import EmptyState
from curator_app.gui.widgets.layout import column, holder, split
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Redraw, Update

KEY_BAR = {
    "accept": "Accept",
    "add": "Add",
    "reject": "Reject",
    "no_concept": "No concept",
    "not_an_entity": "Not an entity",
    "match": "Match",
    "skip": "Skip",
    "flag": "Flag",
    "comment": "Comment",
    "edit_span": "Span",
    "parents": "Parents",
    "children": "Children",
}
TABLE_KEY_BAR = {
    "accept": "Accept",
    "next_field": "Field",
    "next_group": "Down",
    "select_down": "Select",
    "no_concept": "No concept",
    "not_an_entity": "Not an entity",
    "match": "Match",
    "add": "Add",
    "reject": "Reject",
    "skip": "Skip",
    "flag": "Flag",
    "comment": "Comment",
}
BESIDE_A_TABLE = " with a table"
"""Ends the names of the splitters, so that each view keeps its own sizes."""


class ReviewPage(DecidingPage):
    """The queue, the group on screen and its choices, side by side.

    The table of a sheet's values takes the place of the first two, and has the group under it.
    """

    def __init__(self, driver: Driver, actions: Actions) -> None:
        self._navigator = navigator = driver.session.navigator
        contexts = MentionGroupView(driver, navigator)
        super().__init__(driver, navigator, driver.session.decider, contexts.text)
        self._actions = actions
        self.queue = QueueView(driver)
        self.contexts = contexts
        self.empty = EmptyState(margin=20)
        across = Qt.Orientation.Horizontal
        self._beside = desk = split("desk", across, (self.contexts, 56), (self.choices, 44))
        self._key_bar = KeyBar(actions, KEY_BAR)
        self._table_keys = KeyBar(actions, TABLE_KEY_BAR)
        self._desk = holder(column(desk, self._key_bar, grow=desk, gap=4))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._desk)
        self._stack.addWidget(self.empty)
        self._left = split("values", Qt.Orientation.Vertical, (self.queue, 1))
        self._across = split("queue", across, (self._left, 23), (self._stack, 77))
        self.setLayout(column(self._across, self._table_keys, grow=self._across, gap=4))
        self._is_table: bool | None = None
        self._arrange()

        self._listen_for_keys()
        self._menus = DecidingMenus(driver, actions, navigator, self.choices, contexts.text)
        self._menus.offer_on_queue(self.queue.list)
        self._menus.offer_on_mentions(contexts.list)
        self._menus.offer_on_rows(self.queue.table.list, self._fill_for_values)
        self.choices.list.moved.connect(self.queue.table.show_proposals)
        self.queue.finished.connect(self.take_keys)

    def take_keys(self) -> None:
        (self.empty if self._navigator.group is None else self.choices.list).setFocus()

    def panes(self) -> list[QWidget]:
        contexts = self.contexts
        listed = self.queue.table.list if self._is_table else self.queue.list
        return [self.choices.list, listed, contexts.text, contexts.words, contexts.list]

    def handlers(self) -> Handlers:
        contexts, navigator = self.contexts, self._navigator
        table, shared = self.queue.table, super().handlers()

        def in_table_or(name: str, handler: Callable[[], object]) -> Callable[[], object]:
            hint = f"That is for the table of values, which {keys.hint('toggle_table')} shows."
            otherwise = shared.get(name, partial(self._driver.say, hint))
            return lambda: (handler if navigator.table else otherwise)()

        def repeat() -> None:
            (table.take_offer if self._driver.session.part_offer.title else shared["repeat_fix"])()

        of_table: Handlers = {
            "page_down": partial(table.turn_page, 1),
            "page_up": partial(table.turn_page, -1),
            "repeat_fix": repeat,
            "accept_in_view": table.accept_in_view,
            "next_field": partial(table.step_field, 1),
            "previous_field": partial(table.step_field, -1),
            "select_down": partial(table.step, 1, True),
            "select_up": partial(table.step, -1, True),
            "select_all": partial(self._driver.do, navigator.select_all),
        }
        return {
            **shared,
            **{name: in_table_or(name, handler) for name, handler in of_table.items()},
            "toggle_table": partial(self._driver.do, navigator.toggle_table),
            "skip": partial(self._driver.do, navigator.skip),
            "next_group": partial(self._driver.do, navigator.next_group),
            "previous_group": partial(self._driver.do, navigator.previous_group),
            "next_context": partial(contexts.list.step, 1),
            "previous_context": partial(contexts.list.step, -1),
            "tick": contexts.tick,
            "pick_columns": contexts.pick_columns,
            "tick_only": contexts.tick_only,
            "filter": self.queue.start_filter,
            "more_filters": self.queue.start_more_filters,
            "choose_queue": self.queue.which.showPopup,
            "choose_order": self.queue.order.showPopup,
            "reload_queue": lambda: self._show(navigator.queue.filter),
            "reopen_rows": self.queue.reopen_selected,
        }

    def show_change(self, redraw: Redraw) -> None:
        self._arrange()
        self.queue.refresh(new_rows=redraw.queue)
        if redraw.group or redraw.queue or redraw.saved:
            self.contexts.refresh()
        self.choices.refresh()
        wanted = self.empty if self._navigator.group is None else self._desk
        self.contexts.setVisible(wanted is self._desk)
        if wanted is self.empty:
            self._explain_emptiness()
        if wanted is not self._stack.currentWidget():
            focused = self.window().focusWidget()
            had_keys = focused is None or self._stack.isAncestorOf(focused)
            had_keys |= focused is not None and not focused.isVisible()
            self._stack.setCurrentWidget(wanted)
            if had_keys:
                self.take_keys()

    def show_update(self, update: Update) -> None:
        super().show_update(update)
        if update.mentions and self._stack.currentWidget() is self.empty:
            self.show_change(Redraw(queue=True, group=True, choices=True))
        elif update.mentions:
            self.queue.refresh(new_rows=False)
            self.contexts.refresh_marks()
        if update.rows:
            self.queue.list.update_changed()
            self.queue.table.show_proposals()

    def _span_editing_changed(self, editing: bool) -> None:
        if self._is_table and not editing:  # the text has gone, and its focus with it
            self.take_keys()
        else:
            super()._span_editing_changed(editing)

    def _arrange(self) -> None:
        if (is_table := self._navigator.table is not None) == self._is_table:
            return
        self._is_table = is_table
        for splitter in (self._across, self._left, self._beside, self.contexts.splitter):
            name = splitter.objectName().removesuffix(BESIDE_A_TABLE)
            splitter.setObjectName(name + BESIDE_A_TABLE * is_table)
        if is_table:
            self._left.addWidget(self.contexts)
            self._left.setSizes([7900, 2100])
        else:
            self._beside.insertWidget(0, self.contexts)
            self._beside.setSizes([5600, 4400])
        self._across.setSizes([7100, 2900] if is_table else [2300, 7700])
        self._key_bar.setVisible(not is_table)
        self._table_keys.setVisible(is_table)
        # Beside a queue, Tab must go on moving the focus.
        for widget in (self.choices.list, self.choices.details, self.contexts.list):
            for command in keys.TABLE_KEYS:
                (widget.addAction if is_table else widget.removeAction)(self._actions[command.name])

    def _fill_for_values(self, menu: ContextMenu) -> None:
        table = self._navigator.table
        if table is None or not table.selected:
            self._menus.fill_for_mention(menu)
            return
        menu.heading(counted(len(table.selection), "selected value"))
        menu.command("accept", "Accept the proposals of each")
        menu.command("reopen_rows", "Reopen them")
        menu.command("skip")
        menu.addSeparator()
        menu.heading(f"One {self._navigator.field} for all of them")
        listed = self.choices.list.rows
        for number, command in enumerate(keys.NUMBERED[: len(listed)]):
            menu.command(command.name, listed[number].label)
        menu.commands("search", "no_concept", "not_an_entity", "flag", "comment")

    def _listen_for_keys(self) -> None:
        """Only these widgets carry the letter keys, which are thus inert in every text box."""
        every = [self._actions[command.name] for command in keys.REVIEW_KEYS]
        vertical = [self._actions["next_choice"], self._actions["previous_choice"]]
        extending = [self._actions["next_context"], self._actions["previous_context"]]
        for widget in (self.choices.list, self.choices.details, self.contexts.text):
            widget.addActions(every)
        vertical += [self._actions["page_down"], self._actions["page_up"]]
        self.contexts.list.addActions([action for action in every if action not in vertical])
        for_words = [action for action in every if action not in (*vertical, self._actions["tick"])]
        self.contexts.words.addActions(for_words)
        self.queue.list.addActions(
            [action for action in every if action not in vertical + extending]
        )
        own = ("next_choice", "previous_choice", "parents", "children")
        arrows = [*extending, *map(self._actions.__getitem__, own)]
        self.queue.table.list.addActions([action for action in every if action not in arrows])
        self.queue.table.list.addActions([self._actions[c.name] for c in keys.TABLE_KEYS])
        self.empty.addActions([self._actions["next_group"], self._actions["previous_group"]])

    def _explain_emptiness(self) -> None:
        index, actions = self._navigator.index, self._actions
        wanted = self._navigator.queue.filter
        is_done = index.decided == index.total and wanted.source == "all"
        if not index.document_numbers:
            text = "Drop files on the window, or import them."
            ways = {"Import documents…": actions["import_documents"].trigger}
            self.empty.say("This project has no documents yet", text, ways)
        elif not index.states and self._driver.session.worker.is_finding:
            self.empty.say("Looking for mentions…", "They join the queue as they are found.", {})
        elif not index.states:
            text = "Curator can find them, for you to check."
            ways = {
                "Find mentions…": actions["find_mentions"].trigger,
                "Read the documents": actions["documents_tab"].trigger,
            }
            self.empty.say("The texts have no mentions yet", text, ways)
        elif index.decided == index.total and (unserved := index.unserved_types()):
            text = f"Mentions of these types stay out of the queue: {', '.join(unserved)}."
            ways = {
                "Choose an ontology…": actions["edit_ontologies"].trigger,
                "Export…": actions["export"].trigger,
            }
            self.empty.say("What is left has no ontology", text, ways)
        elif is_done and self._is_table:
            ways = {
                "Export…": actions["export"].trigger,
                "Check conflicts": partial(
                    self._show, replace(wanted.unfiltered(), source="conflicts")
                ),
            }
            self.empty.say("Every value is decided", "Export gives you your sheet back.", ways)
        elif is_done:
            text = "Before you export, the Conflicts queue shows any text decided in two ways."
            ways = {
                "Read the report": actions["report_tab"].trigger,
                "Check conflicts": partial(self._show, QueueFilter("conflicts")),
                "Export…": actions["export"].trigger,
            }
            self.empty.say("Every mention is decided", text, ways)
        elif index.shares.owner and self._navigator.queue.filter.lists_what_is_open:
            text = "Send this file back to whoever shared out the work. Everything is saved in it."
            ways = {
                "Check conflicts": partial(self._show, QueueFilter("conflicts")),
                "Show the others’ shares": partial(self._show, QueueFilter(share="")),
            }
            self.empty.say("Your share is decided", text, ways)
        else:
            title = "This queue is done" if len(self._navigator.queue) else "This queue is empty"
            ways = {"Show what is open": partial(self._show, wanted.unfiltered())}
            if wanted.is_filtered and wanted.source == "all" and wanted.status:
                ways[f"Filter all {'values' if self._is_table else 'mentions'}"] = partial(
                    self._show, replace(wanted, status=None)
                )
            self.empty.say(title, self._navigator.summary(), ways)

    def _show(self, wanted: QueueFilter) -> None:
        self._driver.do(lambda: self._navigator.show(wanted))
        self.take_keys()
