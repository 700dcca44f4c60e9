"""Replacing one concept by another in every decision."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.gui.dialogs.ontologies.concepts import ConceptPicker
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.row_list import RowList
from curator_app.gui.widgets.search_box import SearchBox


class UsedConcept(NamedTuple):
    """A concept that some mentions are accepted as."""

    id: str
    label: str
    type: str
    mentions: int


class UsedList(RowList[UsedConcept]):
    """The concepts in use, each with its number of mentions."""

    def paint_row(self, row: UsedConcept, number: int, lines: list[Line]) -> None:
        lines[0].chip(f"×{row.mentions:,}", at_end=True)
        lines[0].text(row.label, bold=True)
        lines[0].text(row.id, colours().muted, small=True)

    def describe(self, row: UsedConcept) -> str:
        return f"{row.label}, {row.id}, {counted(row.mentions, 'mention')}"


class ReplaceDialog(Dialog):
    """Asks which concept is to go, and then opens the picker for its successor."""

    def __init__(self, driver: Driver, first: str) -> None:
        super().__init__(driver.owner, "Replace which concept?")
        self._driver = driver
        index = driver.session.index
        links = [(link, state.type) for state in index.states.values() for link in state.links]
        types = {(link.ontology, link.id): type for link, type in links}
        counts = Counter((link.ontology, link.id) for link, _ in links)
        used = (
            UsedConcept(id, index.label(id, types[ontology, id]), types[ontology, id], number)
            for (ontology, id), number in counts.most_common()
        )
        self._used = sorted(used, key=lambda each: each.id != first)
        self.filter = SearchBox("Filter the concepts", "Filter by label or id")
        self.list = UsedList("Concepts in use")
        self.list.empty_text = "No decision has such a concept."
        self.filter.textChanged.connect(self._show)
        self.filter.stepped.connect(self.list.step)
        self.filter.submitted.connect(self.primary.click)
        self.filter.escaped.connect(self.reject)
        self.list.doubleClicked.connect(self.primary.click)
        self.offer("Next", self._choose_successor)
        self.compose(self.filter, self.list, grow=self.list, size=(36, 26))
        self._show("")
        self.filter.setFocus()

    def _show(self, typed: str) -> None:
        wanted = typed.strip().casefold()
        self.list.show_rows([u for u in self._used if wanted in f"{u.label} {u.id}".casefold()])
        self.primary.setEnabled(bool(self.list.rows))

    def _choose_successor(self) -> None:
        driver, old = self._driver, self.list.rows[self.list.position]
        sources = driver.session.index.concepts.sources(old.type)
        if not sources.ontologies:
            raise CuratorError(f"No ontology is loaded for the type {old.type}.")

        def replace(new: str) -> None:
            driver.do(lambda: driver.session.reviser.replace_concept(old.id, new, old.type))

        title = f"Replace {old.label} by…"
        changed = counted(old.mentions, "mention")
        hint = f"This changes {changed}, as one step that {keys.hint('undo')} undoes."
        picker = ConceptPicker(driver.owner, title, hint, sources, replace)
        picker.primary.setText("Replace")
        picker.browser.reveal(old.id)
        self.leave(picker.open)
