"""The dialog in which a project's relations are added and removed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox

from curator_app.corpus.model import Relation
from curator_app.corpus.statements import plain_name
from curator_app.errors import CuratorError
from curator_app.gui.driver import Driver
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import form, panel, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, button, chooser, line_edit
from curator_app.gui.widgets.row_list import TickList
from curator_app.project.decisions.log import ActionResult
from curator_app.project.statements.relations import add_relation, list_relations, remove_relation
from curator_app.project.statements.usual import usual_relations
from curator_app.review.deciding.next_screen import stay

HINT = (
    "Tick the relations that you want to record. For each paper, Curator then proposes statements "
    "that join its concepts. Each change is saved at once, and can be undone."
)


class Offer(NamedTuple):
    relation: Relation
    is_held: bool


class RelationRows(TickList[Offer]):
    def paint_row(self, row: Offer, number: int, lines: list[Line]) -> None:
        line, muted = lines[0], colours().muted
        line.tick_box(ticked=row.is_held)
        line.chip(row.relation.id, at_end=True)
        line.text(row.relation.name, bold=True)
        line.text(_joins(row.relation), muted)

    def describe(self, row: Offer) -> str:
        state = "Ticked" if row.is_held else "Not ticked"
        return f"{state}, {row.relation.name}: {_joins(row.relation)}"


class RelationsDialog(Dialog):
    """The project's own and the usual ones for its types, and fields for any other."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "Relations")
        self._driver, self._project = driver, driver.project
        self._offers: list[Offer] = []
        types = driver.session.index.types()
        self.list = RelationRows("Relations")
        self.list.empty_text = "No usual relation fits this project’s types. Name your own below."
        self.name = line_edit("Name", "Such as: is resistant to")
        self.id = line_edit("Id", "Optional, such as RO:0002303")
        self.subject, self.object = chooser("Subject", types), chooser("Object", types)
        self.object.setCurrentIndex(min(1, len(types) - 1))
        self.symmetric = QCheckBox("It says the same in both directions")
        sentence = row(self.subject, self.name, self.object, grow=self.name)
        for box in (self.subject, self.object):
            box.setMinimumContentsLength(12)
        more = row(self.id, self.symmetric, button("Add", self._add_own), grow=self.id)
        listed = panel(self.list)
        self.cancel.hide()
        self.offer("Done", self._finish)
        hint = Label(HINT, "muted", wrap=True)
        self.compose(
            hint, listed, form(("Another", sentence), ("", more)), grow=listed, size=(42, 26)
        )
        self.list.toggled.connect(self._toggle)
        self._show()
        self.list.setFocus()

    def _show(self) -> None:
        """Rows keep their places, and one that was unticked stays on offer."""
        held = list_relations(self._project)
        earlier = [offer.relation for offer in self._offers]
        split = [r for own in held for r in _by_join(own)]
        known = {_key(r): r for r in (*earlier, *split, *usual_relations(self._project), *split)}
        self._offers = [Offer(relation, relation in split) for relation in known.values()]
        self.list.show_rows(self._offers, max(self.list.position, 0))

    def _toggle(self, number: int) -> None:
        relation, is_held = self._offers[number]
        ((subject, object),) = relation.joins
        if is_held:
            self._save(partial(remove_relation, self._project, relation.name))
        else:
            given = self._project, relation.name, subject, object, relation.id
            self._save(partial(add_relation, *given, symmetric=relation.symmetric))

    def _add_own(self) -> bool:
        types = self.subject.currentText(), self.object.currentText()
        given = self._project, self.name.text(), *types, self.id.text().strip()
        if saved := self._save(partial(add_relation, *given, symmetric=self.symmetric.isChecked())):
            self.name.clear()
            self.id.clear()
        return saved

    def _finish(self) -> None:
        """A name that was typed is not thrown away."""
        if not self.name.text().strip() or self._add_own():
            self.accept()

    def _save(self, action: Callable[[], ActionResult]) -> bool:
        try:
            change = action()
        except CuratorError as error:
            self.fail(error)
            return False
        self.complain("")
        self._driver.do(lambda: stay(self._driver.session.current, change))
        self._show()
        return True


def _by_join(relation: Relation) -> list[Relation]:
    return [replace(relation, joins=(pair,)) for pair in relation.joins]


def _key(relation: Relation) -> object:
    return plain_name(relation.name), relation.joins


def _joins(relation: Relation) -> str:
    arrow = "↔" if relation.symmetric else "→"
    return ", ".join(f"{subject} {arrow} {object}" for subject, object in relation.joins)
