"""The Documents tab: its three columns, and what each of its keys does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from curator_app.gui.deciding.key_bar import KeyBar
from curator_app.gui.deciding.menus import DecidingMenus
from curator_app.gui.deciding.page import DecidingPage, Handlers
from curator_app.gui.documents.checklist import ChecklistView
from curator_app.gui.documents.citation import CitationDialog, attach_full_text
from curator_app.gui.documents.document import DocumentView
from curator_app.gui.documents.document_list import DocumentListView
from curator_app.gui.documents.original import open_original
from curator_app.gui.documents.scope import ElsewhereView
from curator_app.gui.documents.screening import ScreeningBar
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.statements.commands import STATEMENT_KEY_BAR, StatementCommands
from curator_app.gui.statements.pane import StatementsPane
from curator_app.gui.widgets.empty_state import EmptyState
from curator_app.gui.widgets.layout import column, holder, split
from curator_app.review.deciding.decider import Decider
from curator_app.review.documents.editor import DocumentEditor
from curator_app.review.redraw import Redraw, Update

KEY_BAR = {
    "accept": "Accept",
    "reject": "Reject",
    "no_concept": "No concept",
    "not_an_entity": "Not an entity",
    "match": "Match",
    "skip": "Skip",
    "next_mention": "Next",
    "mark": "Mark",
    "edit_span": "Span",
    "retype": "Type",
    "add": "Add",
    "flag": "Flag",
    "comment": "Comment",
    "quote": "Quote",
}


class DocumentsPage(DecidingPage):
    """The list of documents, the one on screen, and beside it its concepts and the choices."""

    def __init__(self, driver: Driver, actions: Actions) -> None:
        self._navigator = navigator = driver.session.documents
        document = DocumentView(driver, actions)
        super().__init__(driver, navigator, Decider(navigator), document.text)
        self._actions = actions
        self._editor = DocumentEditor(navigator)
        self._drawn_revision = -1
        self.document = document
        self.documents = DocumentListView(driver)
        self.screening = ScreeningBar(driver, actions, self.documents.selected)
        self.elsewhere = ElsewhereView(driver)
        self.checklist = ChecklistView(driver)
        self.statements = StatementsPane(driver, actions)
        self.no_mention = EmptyState(margin=12)
        self.empty = EmptyState()
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self._side = _stack(self.choices, self.no_mention)
        middle = split("document", down, (document, 72), (self.elsewhere, 28))
        lower = holder(column(self.statements, self._side, grow=self._side))
        right = split("checklist", down, (self.checklist, 43), (lower, 57))
        desk = split("document desk", across, (middle, 62), (right, 38))
        self._key_bars = KeyBar(actions, KEY_BAR), KeyBar(actions, STATEMENT_KEY_BAR)
        self._key_bars[1].hide()
        parts = (self.screening, desk, *self._key_bars)
        self._desk = holder(column(*parts, grow=desk, gap=4))
        self._stack = _stack(self._desk, self.empty)
        self.setLayout(column(split("documents", across, (self.documents, 20), (self._stack, 80))))

        self._listen_for_keys()
        self._judging = StatementCommands(driver, actions, self.statements, document.text)
        self._menus = DecidingMenus(driver, actions, navigator, self.choices, document.text)
        self._menus.offer_on_mentions(self.checklist.list)
        self._menus.offer_on_rows(self.documents.list, self.documents.fill_menu)
        self._menus.offer_on_rows(self.elsewhere.list, self.elsewhere.fill_menu)
        self.documents.finished.connect(self.take_keys)
        self.document.search.finished.connect(self.take_keys)
        self.checklist.list.moved.connect(self._judging.leave)
        self.checklist.list.pressed.connect(self._judging.leave)
        for rows in (self.documents.list, self.checklist.list, self.statements.list):
            rows.clicked.connect(self._after_click)

    def take_keys(self) -> None:
        (self.empty if self._navigator.document is None else self.document.text).setFocus()

    def panes(self) -> list[QWidget]:
        lists = (self.elsewhere.list, self.checklist.list, self.statements.list, self.choices.list)
        return [self.document.text, *lists, self.documents.list]

    def handlers(self) -> Handlers:
        navigator, do, scope = self._navigator, self._driver.do, self.document.scope

        def on_selected(action: Callable[[Sequence[str]], Redraw]) -> Callable[[], None]:
            return lambda: do(lambda: action(self.documents.selected()))

        def on_shown(action: Callable[[Driver, str], None]) -> Callable[[], None]:
            return lambda: (
                None if navigator.document is None else action(self._driver, navigator.document)
            )

        own: Handlers = {
            **super().handlers(),
            **self.screening.handlers(),
            "skip": partial(do, navigator.skip),
            "next_mention": partial(do, partial(navigator.step_mention, 1)),
            "previous_mention": partial(do, partial(navigator.step_mention, -1)),
            "next_group": partial(do, partial(navigator.step_document, 1)),
            "previous_group": partial(do, partial(navigator.step_document, -1)),
            "next_context": partial(do, partial(navigator.step_repeat, 1)),
            "previous_context": partial(do, partial(navigator.step_repeat, -1)),
            "accept_ticked": self.checklist.accept_ticked,
            "tick_row": lambda: self.checklist.toggle(self.checklist.list.position),
            "next_row": partial(self.checklist.list.step, 1),
            "previous_row": partial(self.checklist.list.step, -1),
            "quote": partial(do, self._editor.quote),
            "tick": self._tick,
            "tick_only": scope.toggle_only_this,
            "whole_project": scope.toggle_whole_project,
            "finish": on_selected(self._editor.finish),
            "unfinish": on_selected(self._editor.unfinish),
            "remove_documents": on_selected(self._editor.remove),
            "original": self._open_original,
            "attach": on_shown(attach_full_text),
            "correct_citation": on_shown(lambda *given: CitationDialog(*given).open()),
            "filter": self.document.search.start,
            "more_filters": self.documents.start_filter,
            "choose_queue": self.documents.stage.showPopup,
            "choose_order": self.documents.order.showPopup,
            "reload_queue": self.documents.apply_filter,
        }
        return self._judging.handlers(own)

    def show_change(self, redraw: Redraw) -> None:
        navigator = self._navigator
        self._drawn_revision = navigator.index.revision
        focused = self.window().focusWidget()
        self.documents.refresh()
        self.document.refresh()
        self.screening.refresh()
        if (hits := self.documents.new_hits()) is not None:
            self.document.search.show_hits(hits)
        self.elsewhere.refresh()
        self.checklist.refresh()
        self.choices.refresh()
        if navigator.document is None:
            ways = {"Import documents…": self._actions["import_documents"].trigger}
            text = "Drop files on the window, or import them."
            self.empty.say("This project has no documents yet", text, ways)
        elif navigator.group is None:
            self._say_what_comes_next(navigator.document)
        self._stack.setCurrentWidget(self.empty if navigator.document is None else self._desk)
        self._side.setCurrentWidget(self.no_mention if navigator.group is None else self.choices)
        self._show_statements()
        if focused is not None and self.isAncestorOf(focused) and not focused.isVisible():
            self.take_keys()

    def show_update(self, update: Update) -> None:
        if (
            update.mentions
            or update.statements
            or self._navigator.index.revision != self._drawn_revision
        ):
            self.show_change(Redraw())
        super().show_update(update)
        if update.ontologies:
            self._navigator.checklist.reword()
        self.checklist.refresh()

    def _show_statements(self) -> None:
        """While they are judged, they take the room and the keys of the mention's choices."""
        are_judged = self._driver.session.statements.active
        self.statements.refresh()
        self._side.setVisible(not are_judged)
        self._key_bars[not are_judged].hide()
        self._key_bars[are_judged].show()
        if self._judging.hand_over_keys() and not isinstance(self.focusWidget(), QLineEdit):
            self.take_keys()

    def _listen_for_keys(self) -> None:
        """Only these widgets carry the letter keys, which are thus inert in every text box."""
        every = [
            self._actions[command.name] for command in (*keys.REVIEW_KEYS, *keys.DOCUMENT_KEYS)
        ]
        names = ["next_choice", "previous_choice", "next_context", "previous_context"]
        names += ["page_down", "page_up"]
        for_lists = [
            action for action in every if action not in map(self._actions.__getitem__, names)
        ]
        for widget in (self.document.text, self.choices.list, self.choices.details):
            widget.addActions(every)
        for rows in (self.documents.list, self.checklist.list, self.elsewhere.list):
            rows.addActions(for_lists)
        self.no_mention.addActions(every)

    def _say_what_comes_next(self, document: str) -> None:
        documents, actions = self._navigator.documents, self._actions
        shown, mark = documents.describe(document), keys.hint("mark")
        finish = {f"{keys.hint('finish')}  Finish": actions["finish"].trigger}
        if document in self._navigator.index.sheets.tables:
            ways = {"Review its values": actions["review_tab"].trigger}
            self.no_mention.say("This is a sheet", self._navigator.summary(), ways)
        elif shown.screening == "excluded":
            text = "Its mentions are left out of the queue, the exports and the learning."
            ways = {f"{keys.hint('include')}  Include": actions["include"].trigger}
            self.no_mention.say("This paper is excluded", text, ways)
        elif shown.finished and not documents.upcoming(document, 1):
            all_done = documents.finished == documents.to_finish
            title = f"Every {'' if all_done else 'listed '}document is finished"
            text = "The summary export has a row for each document and concept."
            self.no_mention.say(title, text, {"Export…": actions["export"].trigger})
        elif shown.finished:
            text = "Click a mention to look at its decision."
            ways = {"Next unfinished document": actions["finish"].trigger}
            self.no_mention.say("This document is finished", text, ways)
        elif shown.decided < shown.mentions:
            ways = {f"{keys.hint('skip')}  Go to the next": actions["skip"].trigger}
            self.no_mention.say(self._navigator.summary(), "", ways)
        elif shown.mentions:
            text = f"If a mention was missed, select its words and press {mark}."
            if not self._driver.session.statements.listed.relations:
                finish["Record statements…"] = actions["relations"].trigger
            self.no_mention.say(self._navigator.summary(), text, finish)
        elif self._driver.session.worker.is_searching(document):
            self.no_mention.say("Looking for mentions…", "You can begin to read meanwhile.", {})
        else:
            text = f"Select the words of a mention and press {mark}, or let Curator look for them."
            ways = {"Find mentions…": actions["find_mentions"].trigger, **finish}
            self.no_mention.say(self._navigator.summary(), text, ways)

    def _after_click(self) -> None:
        """After a click in a list, Up and Down choose among the proposals again."""
        if len(self.documents.selected()) == 1:
            self.take_keys()

    def _tick(self) -> None:
        group = self._navigator.group
        if self.checklist.list.hasFocus():
            self.checklist.toggle(self.checklist.list.position)
        elif self.elsewhere.list.hasFocus() and self.elsewhere.list.position >= 0:
            self.elsewhere.list.toggled.emit(self.elsewhere.list.position)
        elif group is not None and len(group) > 1:
            self._driver.do(lambda: self._navigator.toggle(group.focus))

    def _open_original(self) -> None:
        if (document := self._navigator.document) is not None:
            text = self.document.text
            stored = self._navigator.index.document(document)
            open_original(self, self._driver.project, stored, text.place, text.words_at_place())


def _stack(*widgets: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for widget in widgets:
        stack.addWidget(widget)
    return stack
