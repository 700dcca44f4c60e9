"""Asking for a new term, and the list of the terms that were asked for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.guidance.writing import TextBox, WritingDialog
from curator_app.gui.keyboard import keys
from curator_app.gui.ontology.concept_list import ConceptList
from curator_app.gui.ontology.search import OntologySearch
from curator_app.gui.prompts.dialog import Dialog, presenting_errors
from curator_app.gui.prompts.messages import ask
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import column, form, panel
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, OneLine, button, line_edit
from curator_app.gui.widgets.row_list import RowList
from curator_app.project import RequestedTerm
from curator_app.project.decisions.history import local_time
from curator_app.project.ontologies.term_requests import TermWish, checked_term
from curator_app.review.choices import Choice
from curator_app.review.deciding.guiding import Guide
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Redraw

NO_PARENT = Choice("", "No parent", reason="leave it to the ontology’s maintainers")
LIST_HINT = (
    "To send these to the ontology’s maintainers, export them as “Requests for new terms”. When "
    "you load a release that has one, the Release review queue offers its real id."
)


class TermDialog(WritingDialog):
    """Takes a label, a parent and a definition. With `id`, it changes that request.

    `parents` are offered until the curator searches for another, and the first is highlighted.
    """

    def __init__(
        self,
        parent: QWidget,
        driver: Driver,
        type: str,
        wish: TermWish,
        parents: Sequence[Choice],
        then: Callable[[RequestedTerm], Redraw],
        *,
        hint: str,
        id: str = "",
    ) -> None:
        if not driver.session.worker.can_search(type):
            raise CuratorError("A term can be asked for once its type’s ontology is indexed.")
        super().__init__(parent, driver, "Change the request" if id else "Ask for a new term")
        self._type, self._id, self._then = type, id, then
        self._offered = [*parents, NO_PARENT]
        self.label = line_edit("Label", "Its name, in the singular", wish.label)
        self.search = OntologySearch("Search for another; Up and Down choose")
        self.parents = ConceptList("Parents")
        self.parents.sources = sources = driver.session.index.concepts.sources(type)
        self.parents.empty_text = "Nothing is called that."
        self.search.look_in(sources)
        self.definition = TextBox("Definition", wish.definition, "A … that …")
        self.definition.setFixedHeight(round(4.5 * self.fontMetrics().height()))
        self._placed = OneLine(look="heading")
        choosing = column(self.search, panel(self.parents), self._placed, gap=6)
        fields = form(("Label", self.label), ("Parent", choosing), ("Definition", self.definition))
        self.offer("Save" if id else "Ask for it", self._submit_term)
        self.compose(Label(hint, "muted", wrap=True), fields, grow=fields, size=(42, 35))
        self.parents.setFocusProxy(self.search)
        self.search.found.connect(self._show_parents)
        self.search.stepped.connect(self.parents.step)
        self.search.submitted.connect(self.definition.setFocus)
        self.search.escaped.connect(self.reject)
        self.parents.moved.connect(self._show_place)
        self._show_parents([])
        self.label.setFocus()
        self.label.selectAll()

    def done(self, result: int) -> None:
        self.search.stop()
        super().done(result)

    def _show_parents(self, hits: list[Choice]) -> None:
        self.parents.show_rows(hits if self.search.query else self._offered)
        self._show_place()

    def _show_place(self) -> None:
        parent = self.parents.highlighted
        self._placed.setText(f"It is a kind of {parent.label}" if parent and parent.id else "")

    def _submit_term(self) -> None:
        if self.search.searching or (parent := self.parents.highlighted) is None:
            raise CuratorError("Highlight a parent in the list, or empty its search box.")
        wish = TermWish(self.label.text(), parent.id, self.definition.toPlainText())
        term = checked_term(self.driver.project, self._type, wish, self._id)
        self.save(partial(self._then, term))


class TermList(RowList[RequestedTerm]):
    """Each request with its parent, its definition and how often it is used."""

    lines = 3

    def __init__(self, index: QueueIndex) -> None:
        super().__init__("Requested terms")
        self._index = index

    def paint_row(self, row: RequestedTerm, number: int, lines: list[Line]) -> None:
        title, definition, facts = lines
        title.text(counted(self.uses(row), "mention"), colours().muted, small=True, at_end=True)
        title.label(row.label, row.ontology)
        definition.text(
            row.definition or "No definition",
            "" if row.definition else colours().warning,
            small=True,
        )
        facts.text(self._facts(row), colours().muted, small=True)

    def describe(self, row: RequestedTerm) -> str:
        return "\n".join(filter(None, (row.label, row.definition, self._facts(row))))

    def uses(self, term: RequestedTerm) -> int:
        """How many mentions are accepted as the term."""
        return sum(count for _, count in self._index.uses(term.id, term.type))

    def _facts(self, term: RequestedTerm) -> str:
        place = f"under {self._index.label(term.parent, term.type)}" if term.parent else "no parent"
        return "  ·  ".join((term.id, place, f"{term.curator}, {local_time(term.time)[:10]}"))


class RequestedTermsDialog(Dialog):
    """The open requests, each of which can be changed or withdrawn."""

    def __init__(self, driver: Driver, first: str, export: Callable[[], object]) -> None:
        super().__init__(driver.owner, "Requested terms")
        self._driver = driver
        self._guide = Guide(driver.session.current)
        self.list = TermList(driver.session.index)
        key = keys.hint("request_term")
        self.list.empty_text = f"No request is open.\nWhere no concept fits, press {key}."
        self._buttons = (
            button("Change…", self._change),
            button("Withdraw…", self._withdraw),
            button("Export…", lambda: self.leave(export)),
        )
        for number, term_button in enumerate(self._buttons):
            self.buttons.insertWidget(number, term_button)
        self.cancel.hide()
        listed = panel(self.list)
        self.compose(Label(LIST_HINT, "muted", wrap=True), listed, grow=listed, size=(44, 30))
        self.list.doubleClicked.connect(self._change)
        driver.changed.connect(self._show)
        self._show()
        ids = list(driver.session.index.concepts.terms)
        self.list.show_highlight(ids.index(first) if first in ids else 0)
        self.list.setFocus()

    def _show(self) -> None:
        terms = list(self._driver.session.index.concepts.terms.values())
        self.list.show_rows(terms, min(max(self.list.position, 0), len(terms) - 1))
        for term_button in self._buttons:
            term_button.setEnabled(bool(terms))

    def _change(self) -> None:
        if (term := self.list.highlighted) is None:
            return
        label = self._driver.session.index.label(term.parent, term.type)
        parents = [Choice(term.parent, label)] if term.parent else []
        wish = TermWish(term.label, term.parent, term.definition)
        hint = f"It keeps its id, {term.id}, so the decisions that use it follow."
        save = self._guide.save_term
        with presenting_errors(self):
            TermDialog(
                self, self._driver, term.type, wish, parents, save, hint=hint, id=term.id
            ).open()

    def _withdraw(self) -> None:
        if (term := self.list.highlighted) is None:
            return
        text = "It will no longer be proposed or exported."
        if uses := self.list.uses(term):
            text += (
                f" The decisions on its {counted(uses, 'mention')} go to the Release review queue."
            )
        withdraw = partial(self._driver.do, partial(self._guide.withdraw_term, term.id))
        ask(self, f"Withdraw {term.label}?", text, "Withdraw", withdraw)
