"""The Review tab: its three columns, and what each of its keys does."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from curator_app.corpus.model import Span
from curator_app.gui import keys
from curator_app.gui.actions import Actions
from curator_app.gui.dialogs.messages import ask_text, ask_type
from curator_app.gui.driver import Driver
from curator_app.gui.review.choice_panel import ChoicePanel
from curator_app.gui.review.context_panel import ContextPanel
from curator_app.gui.review.key_bar import KeyBar
from curator_app.gui.review.queue_panel import QueuePanel
from curator_app.gui.widgets.empty_state import EmptyState
from curator_app.gui.widgets.layout import column, holder, split
from curator_app.ontology import Ontology
from curator_app.review import Session
from curator_app.review.display import Redraw, Update, View

SESSION_ACTIONS = (
    "accept_answer",
    "no_concept",
    "not_an_entity",
    "skip",
    "flag",
    "reopen",
    "next_group",
    "previous_group",
)


class ReviewPage(QWidget):
    tree_wanted = Signal(Ontology, str)

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__()
        self._driver = driver
        self._actions = actions
        self.queue = QueuePanel(driver)
        self.contexts = ContextPanel(driver)
        self.choices = ChoicePanel(driver)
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
        (self.empty if self._driver.session.group is None else self.choices.list).setFocus()

    def handlers(self) -> dict[str, Callable[[], object]]:
        choices, contexts = self.choices, self.contexts
        on_a_group: dict[str, Callable[[], object]] = {
            "accept": choices.accept,
            **{each.name: partial(choices.accept, n) for n, each in enumerate(keys.NUMBERED)},
            "add": choices.add,
            "reject": choices.reject,
            "comment": self._comment,
            "next_choice": partial(choices.list.step, 1),
            "previous_choice": partial(choices.list.step, -1),
            "refresh": choices.show_newer,
            "next_context": partial(contexts.list.step, 1),
            "previous_context": partial(contexts.list.step, -1),
            "tick": contexts.tick,
            "tick_only": contexts.tick_only,
            "search": choices.start_search,
            "parents": partial(choices.walk, up=True),
            "children": partial(choices.walk, up=False),
            "show_in_tree": self._show_in_tree,
            "back": choices.back,
            "edit_span": self._edit_span,
            "retype": self._retype,
            "mark": self._mark,
        }
        return {
            **{name: partial(self._driver.do, getattr(Session, name)) for name in SESSION_ACTIONS},
            **{name: partial(self._if_group, handler) for name, handler in on_a_group.items()},
        }

    def show_change(self, change: Redraw) -> None:
        self.queue.refresh(new_rows=change.queue)
        if change.group or change.queue or change.saved:
            self.contexts.refresh()
        self.choices.refresh()
        wanted = self.empty if self._driver.session.group is None else self._desk
        if wanted is self.empty:
            self._explain_emptiness()
        if wanted is not self._stack.currentWidget():
            focused = self.window().focusWidget()
            had_keys = focused is None or self._stack.isAncestorOf(focused)
            self._stack.setCurrentWidget(wanted)
            if had_keys:
                self.take_keys()

    def restyle(self) -> None:
        self.contexts.text.mark()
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

    def _if_group(self, handler: Callable[[], object]) -> None:
        if self._driver.session.group is not None:
            handler()

    def _show_update(self, update: Update) -> None:
        if update.choices or update.ontologies or update.errors or update.started:
            self.choices.refresh()
        if update.rows:
            self.queue.list.update_changed()

    def _explain_emptiness(self) -> None:
        session, actions = self._driver.session, self._actions
        if not session.total and not session.document_ids():
            text = "Drop files on the window, or import them."
            ways = {"Import documents…": actions["import_documents"].trigger}
            self.empty.say("This project has no documents yet", text, ways)
        elif not session.total:
            text = "Curator can find the ontology’s names in them, for you to check."
            ways = {
                "Find mentions…": actions["find_mentions"].trigger,
                "Mark them by hand…": actions["read"].trigger,
            }
            self.empty.say("The texts have no mentions yet", text, ways)
        elif session.decided == session.total and session.queue.view.source == "all":
            text = "Before you export, the Conflicts queue shows any text decided in two ways."
            ways = {
                "Read the report": actions["report_tab"].trigger,
                "Check conflicts": partial(self._show, View("conflicts")),
                "Export…": actions["export"].trigger,
            }
            self.empty.say("Every mention is decided", text, ways)
        else:
            view = session.queue.view
            title = "This queue is done" if len(session.queue) else "This queue is empty"
            ways = {"Show what is open": partial(self._show, View(order=view.order))}
            if view.is_filtered and view.source == "all" and view.status:
                ways["Filter all mentions"] = partial(self._show, replace(view, status=None))
            self.empty.say(title, session.summary(), ways)

    def _show(self, view: View) -> None:
        self._driver.do(lambda session: session.show(view))
        self.take_keys()

    def _show_in_tree(self) -> None:
        if self.choices.ontology is not None and (choice := self.choices.list.highlighted):
            self.tree_wanted.emit(self.choices.ontology, choice.id)

    def _comment(self) -> None:
        def save(text: str) -> None:
            self._driver.do(lambda session: session.comment(text))

        hint = "It is kept with the ticked mentions. An empty comment removes it."
        ask_text(self, "Comment", hint, self.contexts.here.comment, save)

    def _edit_span(self) -> None:
        def save(spans: tuple[Span, ...]) -> None:
            self._driver.do(lambda session: session.edit_mention(spans=spans))

        text = self.contexts.text
        text.edit_span(text.selected_spans() or self.contexts.here.spans, save)

    def _retype(self) -> None:
        def save(chosen: str) -> None:
            self._driver.do(lambda session: session.edit_mention(type=chosen))

        types = self._driver.session.types()
        ask_type(self, "Change the mention’s type", types, self.contexts.here.type, save)

    def _mark(self) -> None:
        here, text = self.contexts.here, self.contexts.text

        def add(spans: tuple[Span, ...], chosen: str) -> None:
            self._driver.do(lambda session: session.add_mention(here.document, spans, chosen))
            self.take_keys()

        def choose_type(spans: tuple[Span, ...]) -> None:
            types = self._driver.session.types()
            ask_type(self, text.type_question(spans), types, here.type, partial(add, spans))

        text.mark_new(here.spans, choose_type)

    def _span_editing_changed(self, editing: bool) -> None:
        if not editing and self.contexts.text.hasFocus():
            self.take_keys()
