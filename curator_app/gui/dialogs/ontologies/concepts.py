"""Choosing a concept or some ranks from an ontology."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from curator_app.gui.background import Background
from curator_app.gui.ontology.browser import OntologyBrowser
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.plain import Label, button, named
from curator_app.ontology import Ontology
from curator_app.project.ontologies.concept_sources import ConceptSources


class ConceptPicker(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        hint: str,
        sources: ConceptSources,
        then: Callable[[str], object],
    ) -> None:
        super().__init__(parent, title)
        self._then = then
        self.browser = OntologyBrowser("picker")
        self.browser.show_concepts(sources)
        self.browser.search.submitted.connect(self.primary.click)
        self.browser.search.escaped.connect(self.reject)
        self.offer("Choose", self._choose)
        self.compose(
            Label(hint, "muted", wrap=True), self.browser, grow=self.browser, size=(82, 40)
        )
        self.browser.setFocus()

    def offer_none(self, name: str) -> None:
        self.buttons.insertWidget(0, button(name, lambda: self.leave(lambda: self._then(""))))

    def done(self, result: int) -> None:
        for background in self.findChildren(Background):
            background.stop()
        super().done(result)

    def _choose(self) -> None:
        search = self.browser.search
        if search.hasFocus() and search.query and (search.searching or not self.browser.hits.rows):
            return  # the tree still shows a concept that was not asked for
        self.leave(lambda: self._then(self.browser.concept))


class RankPicker(Dialog):
    def __init__(
        self,
        parent: QWidget,
        ontology: Ontology,
        chosen: Sequence[str],
        then: Callable[[tuple[str, ...]], object],
    ) -> None:
        super().__init__(parent, "Limit the ranks")
        counts = np.bincount(ontology.rank_codes, minlength=len(ontology.rank_names))
        self._ranks = [
            ontology.rank_names[code] for code in np.argsort(-counts) if code and counts[code]
        ]
        self.list = named(QListWidget(), "Ranks")
        for rank in self._ranks:
            item = QListWidgetItem(
                f"{rank}  ({counts[ontology.rank_names.index(rank)]:,})", self.list
            )
            item.setCheckState(Qt.CheckState.Checked if rank in chosen else Qt.CheckState.Unchecked)
        self.list.setCurrentRow(0)
        hint = "Only taxa of the ticked ranks are proposed and searched. With none ticked, all are."
        self.offer_and_close("Choose", lambda: then(self._ticked()))
        self.compose(Label(hint, "muted", wrap=True), self.list, grow=self.list, size=(26, 28))
        self.list.setFocus()

    def _ticked(self) -> tuple[str, ...]:
        return tuple(
            rank
            for number, rank in enumerate(self._ranks)
            if self.list.item(number).checkState() == Qt.CheckState.Checked
        )
