"""The keys and clicks that judge statements, and their taking turns with those for mentions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction

from curator_app.gui.deciding.marked_text import MarkedTextView
from curator_app.gui.deciding.page import Handlers
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.keyboard.context_menu import ContextMenu, offer_menu
from curator_app.gui.prompts.messages import ask_text
from curator_app.gui.statements.pane import StatementsPane
from curator_app.project.decisions.log import ActionResult
from curator_app.review.redraw import Redraw
from curator_app.review.statements.judge import Judge

STATEMENT_KEY_BAR = {
    "accept_statement": "Accept",
    "reject_statement": "Reject",
    "negate": "Negate",
    "change_relation": "Relation",
    "next_evidence": "Sentence",
    "add_statement": "Add",
    "skip_statement": "Skip",
    "flag_statement": "Flag",
    "comment_statement": "Comment",
    "finish": "Finish",
}
_FOR_THE_PAPER = (
    "next_group", "previous_group", "page_down", "page_up", "original", "finish", "unfinish",
    "statements", "document_history", "refresh_found",
    *(command.name for command in keys.SCREENING),
)  # fmt: skip
"""Of the tab's other keys, those that work among the statements too."""
_TO_A_MENTION = (
    "next_mention", "previous_mention", "mark", "accept_ticked", "next_row", "previous_row",
)  # fmt: skip
"""These go back to the concepts, whose checklist stays in sight."""


class StatementCommands:
    def __init__(
        self, driver: Driver, actions: Actions, pane: StatementsPane, text: MarkedTextView
    ) -> None:
        self._driver, self._actions, self._pane, self._text = driver, actions, pane, text
        self._navigator = navigator = driver.session.statements
        self._judge = Judge(navigator)
        self._last_change = ActionResult()
        self._own_keys = [actions[command.name] for command in keys.STATEMENT_KEYS]
        self._own_keys += [actions[name] for name in (*_FOR_THE_PAPER, *_TO_A_MENTION)]
        self._keys_set_aside: list[QAction] = []
        pane.list.addActions(self._own_keys)
        offer_menu(pane.list, actions, self._fill_menu)
        text.mention_clicked.connect(self._click_mention)
        text.customContextMenuRequested.connect(lambda: self.leave())
        navigator.documents.index.followers.append(self._remember)

    def handlers(self, others: Handlers) -> Handlers:
        """The tab's `others`, of which none may then decide a mention that is not framed."""
        navigator, judge, do = self._navigator, self._judge, self._driver.do
        on_a_row: Handlers = {
            "reject_statement": partial(do, judge.reject),
            "skip_statement": partial(do, navigator.advance),
            "next_evidence": partial(do, partial(judge.step_evidence, 1)),
            "previous_evidence": partial(do, partial(judge.step_evidence, -1)),
            "select_evidence": lambda: do(
                lambda: judge.choose_evidence(self._text.selected_spans())
            ),
            "change_relation": partial(self._with_relation, judge.change_relation),
            "reopen_statement": partial(do, judge.reopen),
            "flag_statement": partial(do, judge.flag),
            "comment_statement": self._comment,
        }
        own: Handlers = {
            **{name: partial(self._unless_picking, handler) for name, handler in on_a_row.items()},
            "accept_statement": partial(self._accept, negated=False),
            "negate": partial(self._accept, negated=True),
            "next_statement": partial(do, partial(navigator.step, 1)),
            "previous_statement": partial(do, partial(navigator.step, -1)),
            "leave_statements": partial(do, navigator.back),
        }
        letters = {command.name for command in (*keys.REVIEW_KEYS, *keys.DOCUMENT_KEYS)}
        for_mentions = (letters & others.keys()) - {*_FOR_THE_PAPER, "remove_documents"}
        return {
            **others,
            **{name: partial(self._for_mentions, name, others[name]) for name in for_mentions},
            **{name: partial(self._follow, others[name]) for name in ("undo", "redo")},
            **{name: partial(self._for_statements, handler) for name, handler in own.items()},
            "statements": self._enter_or_leave,
            "add_statement": partial(do, navigator.start_picking),
            "newer_statements": partial(do, navigator.show_newer),
        }

    def _enter_or_leave(self) -> None:
        """Without a relation there are no statements, so it asks for one."""
        navigator = self._navigator
        if navigator.listed.relations:
            self._driver.do(navigator.leave if navigator.active else navigator.enter)
        else:
            self._actions["relations"].trigger()

    def hand_over_keys(self) -> bool:
        """Give the text the keys for statements, or those for mentions. True if that is news."""
        if is_news := self._navigator.active != bool(self._keys_set_aside):
            present = self._text.actions()
            for action in present:
                self._text.removeAction(action)
            self._text.addActions(self._keys_set_aside or self._own_keys)
            self._keys_set_aside = [] if self._keys_set_aside else present
        return is_news

    def leave(self) -> None:
        if self._navigator.active:
            self._driver.do(self._navigator.leave)

    def _for_statements(self, handler: Callable[[], object]) -> None:
        if self._navigator.active:
            handler()
        else:
            self._driver.do(self._navigator.enter)

    def _for_mentions(self, name: str, handler: Callable[[], object]) -> None:
        navigator = self._navigator
        if navigator.picker and name in _TO_A_MENTION[:2]:
            self._driver.do(partial(navigator.step, 1 if name == "next_mention" else -1))
            return
        is_unseen = navigator.active and navigator.documents.group is not None
        if name != "accept_ticked":
            self.leave()
        if name in _TO_A_MENTION[2:] or not is_unseen:
            handler()

    def _unless_picking(self, handler: Callable[[], object]) -> None:
        if self._navigator.picker:
            self._driver.say("Pick the mentions first, or press Esc")
        else:
            handler()

    def _accept(self, *, negated: bool) -> None:
        picker, judge = self._navigator.picker, self._judge
        if picker is None:
            self._driver.do(judge.negate if negated else judge.accept)
        elif picker.first:
            self._with_relation(partial(judge.add, negated=negated))
        else:
            taken = picker.take_first()
            self._driver.say("" if taken else "No relation joins that to another concept here")

    def _with_relation(self, then: Callable[[str], Redraw]) -> None:
        """Where there is a choice, a menu offers it."""
        names = [relation.name for relation in self._judge.relations_on_offer()]
        if len(names) < 2:
            nothing = Redraw("No other relation joins these two types")
            self._driver.do(lambda: then(names[0]) if names else nothing)
            return
        menu = ContextMenu(self._pane.list, self._actions)
        menu.aboutToHide.connect(menu.deleteLater)
        for number, name in enumerate(names, 1):
            entry = menu.entry(name, partial(self._driver.do, partial(then, name)))
            entry.setText(f"&{number}  {entry.text()}" if number < 10 else entry.text())
        rows = self._pane.list
        menu.popup(rows.viewport().mapToGlobal(rows.visualRect(rows.currentIndex()).center()))
        menu.setActiveAction(menu.actions()[0])

    def _click_mention(self, mention: str) -> None:
        if (picker := self._navigator.picker) is None:
            self.leave()
        elif not picker.go_to(mention):
            self._driver.say("That mention has no concept, or no relation joins its type")
        elif picker.first is None:
            self._accept(negated=False)
        else:
            self._driver.say("")

    def _comment(self) -> None:
        def save(text: str) -> None:
            self._driver.do(lambda: self._judge.comment(text))

        if current := self._navigator.current:
            hint = "It is kept with the statement. An empty comment removes it."
            ask_text(self._pane, "Comment", hint, current.state.comment, save)

    def _remember(self, change: ActionResult) -> None:
        self._last_change = change

    def _follow(self, undo_or_redo: Callable[[], object]) -> None:
        """Give the keys to what was taken back or done again."""
        self._last_change, was_active = ActionResult(), self._navigator.active
        undo_or_redo()
        change = self._last_change
        if change.statements and (not change.after or was_active):
            states = sorted(change.statements.values(), key=lambda s: s.status != "accepted")
            self._driver.do(partial(self._navigator.reveal, states[0].document, states[0].id))
        elif change.after:
            self.leave()

    def _fill_menu(self, menu: ContextMenu, point: QPoint) -> None:
        if self._pane.list.indexAt(point).isValid() and (current := self._navigator.current):
            menu.heading(str(current))
            menu.commands(*(command.name for command in keys.JUDGING))
            menu.commands("next_evidence", "select_evidence")
        menu.commands("add_statement", "relations", "all_statements")
