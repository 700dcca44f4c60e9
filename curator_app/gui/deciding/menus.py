"""The context menus of the two tabs in which mentions are decided.

A right click first moves to what it is on, as a left click would. The entries then do what the
keys do.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint

from curator_app.corpus.model import Span
from curator_app.files.text import counted
from curator_app.gui.deciding.choices import ChoicesView
from curator_app.gui.deciding.marked_text import MarkedTextView
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.keyboard.context_menu import ContextMenu, offer_menu
from curator_app.gui.ontology.concept_menu import add_concept_entries, add_guidance_entries, copy
from curator_app.gui.widgets.plain import shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.project import count_mentions
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.group import MentionGroup
from curator_app.review.navigator import Navigator

LONGEST_QUOTE = 28


class DecidingMenus:
    """Gives the text and the choices their menus. The tab adds its own lists."""

    def __init__(
        self,
        driver: Driver,
        actions: Actions,
        navigator: Navigator,
        choices: ChoicesView,
        text: MarkedTextView,
    ) -> None:
        self._driver = driver
        self._actions = actions
        self._navigator = navigator
        self._editor = MentionEditor(navigator)
        self._choices = choices
        self._text = text
        offer_menu(text, actions, self._fill_for_text)
        offer_menu(choices.details, actions, self._fill_for_details)
        offer_menu(choices.list, actions, self._fill_for_choices)

    def offer_on_mentions(self, rows: RowList[Any]) -> None:
        """For a list in which each row leads to a mention."""
        self.offer_on_rows(rows, self.fill_for_mention)

    def offer_on_queue(self, rows: RowList[Any]) -> None:
        """Several rows can be reopened together, but are decided one at a time."""

        def fill(menu: ContextMenu) -> None:
            if (selected := len(rows.selectedIndexes())) > 1:
                menu.heading(counted(selected, "selected row"))
                menu.command("reopen_rows", "Reopen them")
            else:
                self.fill_for_mention(menu)

        self.offer_on_rows(rows, fill)

    def offer_on_rows(self, rows: RowList[Any], fill: Callable[[ContextMenu], object]) -> None:
        """`fill` makes the menu for the highlighted row. The space below the rows has none."""

        def fill_on_a_row(menu: ContextMenu, point: QPoint) -> None:
            if rows.indexAt(point).isValid():
                fill(menu)

        offer_menu(rows, self._actions, fill_on_a_row)

    def _fill_for_text(self, menu: ContextMenu, point: QPoint) -> None:
        text = self._text
        if text.editing:
            menu.entry("Save the span", text.save_span, "Enter")
            menu.entry("Keep this part, and select another", text.start_another_part, "+")
            menu.entry("Drop the last part", text.drop_part, "Backspace")
            menu.entry("Cancel", text.stop_editing, "Esc")
        elif spans := text.selection_at(point):
            self._fill_for_selection(menu, spans)
        elif mention := text.mention_under(point):
            text.deselect()
            if mention.id != self._navigator.focused_id:
                text.mention_clicked.emit(mention.id)
            if mention.id == self._navigator.focused_id:
                self.fill_for_mention(menu)
        elif spans := text.select_word_at(point):
            self._fill_for_selection(menu, spans)
        else:
            menu.commands("mark", "finish", "original", "document_history", "guidelines")

    def _fill_for_selection(self, menu: ContextMenu, spans: tuple[Span, ...]) -> None:
        document, group, do = self._navigator.document, self._navigator.group, self._driver.do
        words = " ".join(self._text.source[start:end] for start, end in spans)
        if document is None:
            return
        menu.heading(_quoted(words))
        types = self._navigator.index.types()
        for type in types:
            mark = partial(self._editor.add_mention, document, spans, type)
            menu.entry(f"Mark as {type}", partial(do, mark), keys.hint("mark") * (len(types) == 1))
        if not types:
            menu.command("mark")
        if group is not None:
            resize = partial(self._editor.edit_mention, spans=spans)
            menu.entry(f"Make this the span of {_quoted(group.focused.text)}", partial(do, resize))
            menu.addSeparator()
            menu.entry("Search the ontology for it", partial(self._choices.search_for, words))
        menu.entry("Copy", partial(copy, words), keys.key_cap(keys.COPY))

    def fill_for_mention(self, menu: ContextMenu) -> None:
        if (group := self._navigator.group) is None:
            return
        state, index = group.focused, self._navigator.index
        menu.heading(f"{_quoted(state.text)}, {self._ticked(group)}")
        self._add_accepting(menu)
        menu.command("search")
        menu.commands("no_concept", "request_term", "not_an_entity", "skip")
        if any(state.decided or state.rejected for state in group.ticked):
            menu.command("reopen", "Reopen")
        if len(group) > 1:
            menu.command("tick_only")
        if state.links and self._actions["quote"].isEnabled():
            menu.command("quote", "Stop quoting it" if state.quoted else "Quote this sentence")
        menu.commands("flag", "comment", "edit_span", "retype")
        menu.commands("mention_history", "other_tab")
        menu.entry("Copy the text", partial(copy, state.text))
        highlighted = self._choices.concept
        concepts = state.concepts or ([highlighted.id] if highlighted else [])
        for id in concepts:
            label = index.label(id, state.type)
            entries = menu.submenu(label) if concepts[1:] else menu
            is_highlighted = highlighted is not None and highlighted.id == id
            add_concept_entries(entries, id, label, highlighted=is_highlighted)

    def _ticked(self, group: MentionGroup) -> str:
        in_sheet = self._navigator.index.sheets.table_of(group.focused.document)
        return counted(count_mentions(group.targets), "row" if in_sheet else "ticked mention")

    def _add_accepting(self, menu: ContextMenu) -> None:
        listed = self._choices.list
        if listed.highlighted is None:
            return
        menu.command("accept", f"Accept {listed.highlighted.label}")
        if len(listed.rows) > 1:
            others = menu.submenu("Accept another")
            for number, command in enumerate(keys.NUMBERED[: len(listed.rows)]):
                choice = listed.rows[number]
                origin = listed.sources.origin(choice.id)
                others.command(command.name, choice.label + (f" ({origin})" if origin else ""))

    def _fill_for_choices(self, menu: ContextMenu, point: QPoint) -> None:
        choices, group = self._choices, self._navigator.group
        if group is None:
            return
        if choices.list.indexAt(point).isValid() and choices.list.highlighted:
            self._fill_for_choice(menu, group)
        else:
            menu.commands("search", "no_concept", "request_term")
        if choices.browsing:
            menu.commands("back")

    def _fill_for_choice(self, menu: ContextMenu, group: MentionGroup) -> None:
        choices = self._choices
        menu.command("accept", f"Accept for {self._ticked(group)}")
        if (choice := choices.concept) is None:
            menu.commands("search", "request_term")
            return
        menu.command("add", "Add, and stay to choose another")
        if not choices.browsing:
            menu.command("reject", "Reject")
        if choice.in_answer:
            menu.command("accept_answer")
        menu.commands("parents", "children", "show_in_tree")
        add_guidance_entries(menu, choice.id, choices.list.sources.note(choice.id))
        add_concept_entries(menu, choice.id, choice.label, highlighted=True)

    def _fill_for_details(self, menu: ContextMenu, point: QPoint) -> None:
        details = self._choices.details
        if details.textCursor().hasSelection():
            menu.entry("Copy", details.copy, keys.key_cap(keys.COPY))
        if choice := self._choices.concept:
            add_guidance_entries(menu, choice.id, self._choices.list.sources.note(choice.id))
            add_concept_entries(menu, choice.id, choice.label, highlighted=True)


def _quoted(text: str) -> str:
    return f"“{shortened(text, LONGEST_QUOTE)}”"
