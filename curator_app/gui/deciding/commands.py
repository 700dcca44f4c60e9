"""The keys that decide or edit a mention, which are the same in every tab."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from curator_app.corpus.model import Span
from curator_app.gui.deciding.choices import ChoicesView
from curator_app.gui.deciding.marked_text import MarkedTextView
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts.messages import ask_text, ask_type
from curator_app.project import MentionState
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.deciding.reviser import Reviser
from curator_app.review.navigator import Navigator


class DecidingCommands:
    """Joins the commands of `keys` to one navigator, its choices and its text."""

    def __init__(
        self, driver: Driver, navigator: Navigator, choices: ChoicesView, text: MarkedTextView
    ) -> None:
        self._driver = driver
        self._navigator = navigator
        self._decider = choices.decider
        self._editor = MentionEditor(navigator)
        self._reviser = Reviser(navigator)
        self._last_marked_type = ""
        self._choices = choices
        self._text = text

    def handlers(self) -> dict[str, Callable[[], object]]:
        """By the name of the command."""
        choices, decider, do = self._choices, self._decider, self._driver.do
        session = self._driver.session
        on_a_group: dict[str, Callable[[], object]] = {
            "accept": choices.accept,
            **{command.name: partial(choices.accept, n) for n, command in enumerate(keys.NUMBERED)},
            "add": choices.add,
            "match": choices.match.step,
            "reject": choices.reject,
            "comment": self._comment,
            "next_choice": partial(choices.list.step, 1),
            "previous_choice": partial(choices.list.step, -1),
            "refresh": choices.show_newer,
            "search": choices.start_search,
            "parents": partial(choices.walk, up=True),
            "children": partial(choices.walk, up=False),
            "back": choices.back,
            "edit_span": self._edit_span,
            "retype": self._retype,
            "organism": self._set_organism,
        }
        return {
            "accept_answer": partial(do, decider.accept_answer),
            "no_concept": partial(do, decider.no_concept),
            "not_an_entity": partial(do, decider.not_an_entity),
            "flag": partial(do, decider.flag),
            "mark": self._mark,
            "repeat_fix": partial(do, partial(session.fix_offer.take, self._navigator)),
            "refresh_found": partial(do, session.finds.refresh_here),
            "page_down": partial(self._text.turn_page, 1),
            "page_up": partial(self._text.turn_page, -1),
            "reopen": partial(do, self._reviser.reopen),
            "undo": partial(do, self._reviser.undo),
            "redo": partial(do, self._reviser.redo),
            **{name: partial(self._if_group, handler) for name, handler in on_a_group.items()},
        }

    @property
    def _focused(self) -> MentionState:
        assert self._navigator.group is not None
        return self._navigator.group.in_place

    def _if_group(self, handler: Callable[[], object]) -> None:
        if self._navigator.group is not None:
            handler()

    def _comment(self) -> None:
        def save(text: str) -> None:
            self._driver.do(lambda: self._decider.comment(text))

        hint = "It is kept with the ticked mentions. An empty comment removes it."
        ask_text(self._choices, "Comment", hint, self._focused.comment, save)

    def _edit_span(self) -> None:
        def save(spans: tuple[Span, ...]) -> None:
            self._driver.do(lambda: self._editor.edit_mention(spans=spans))

        self._text.edit_span(self._text.selected_spans() or self._focused.spans, save)

    def _retype(self) -> None:
        def save(chosen: str) -> None:
            self._driver.do(lambda: self._editor.edit_mention(type=chosen))

        types = self._navigator.index.types()
        ask_type(self._choices, "Change the mention’s type", types, self._focused.type, save)

    def _set_organism(self) -> None:
        ontology, choice = self._choices.ontology, self._choices.concept
        row = ontology.row(choice.id) if ontology and choice else None
        taxon = int(ontology.gene_taxa[row]) if ontology and row is not None else 0
        self._driver.do(lambda: self._editor.set_organism(taxon))

    def _mark(self) -> None:
        if (document := self._navigator.document) is None:
            return

        def add(spans: tuple[Span, ...], type: str) -> None:
            self._last_marked_type = type
            self._driver.do(lambda: self._editor.add_mention(document, spans, type))

        def choose_type(spans: tuple[Span, ...]) -> None:
            if type := self._editor.evident_type(document, spans):
                add(spans, type)
                return
            group = self._navigator.group
            first = self._last_marked_type or (group.type if group else "")
            question, types = self._text.type_question(spans), self._navigator.index.types()
            ask_type(self._text, question, types, first, partial(add, spans))

        self._text.mark_new(choose_type)
