"""Choosing a concept or some ranks from an ontology."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from curator_app.gui.background import Background
from curator_app.gui.ontology.browser import OntologyBrowser
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.plain import Label, button, named
from curator_app.ontology import Ontology
from curator_app.ontology.organisms import species_in, species_root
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


class _TickPicker(Dialog):
    """Some of an ontology's ranks or organisms, each with its number of concepts."""

    def __init__(
        self,
        parent: QWidget,
        words: tuple[str, str],
        counts: Mapping[str, int],
        chosen: Sequence[str],
        then: Callable[[tuple[str, ...]], object],
    ) -> None:
        title, hint = words
        super().__init__(parent, title)
        self._names = sorted(filter(counts.get, counts), key=lambda name: -counts[name])
        self.list = named(QListWidget(), title)
        for name in self._names:
            item = QListWidgetItem(f"{name}  ({counts[name]:,})", self.list)
            item.setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)
        self.list.setCurrentRow(0)
        self.offer_and_close("Choose", lambda: then(self._ticked()))
        hint = f"{hint} are proposed and searched. With none ticked, all are."
        self.compose(Label(hint, "muted", wrap=True), self.list, grow=self.list, size=(26, 28))
        self.list.setFocus()

    def _ticked(self) -> tuple[str, ...]:
        return tuple(
            name
            for number, name in enumerate(self._names)
            if self.list.item(number).checkState() == Qt.CheckState.Checked
        )


class RankPicker(_TickPicker):
    def __init__(
        self,
        parent: QWidget,
        ontology: Ontology,
        chosen: Sequence[str],
        then: Callable[[tuple[str, ...]], object],
    ) -> None:
        counts = np.bincount(ontology.rank_codes, minlength=len(ontology.rank_names)).tolist()
        by_rank = dict(zip(ontology.rank_names[1:], counts[1:], strict=True))
        words = ("Limit the ranks", "Only taxa of the ticked ranks")
        super().__init__(parent, words, by_rank, chosen, then)


class SpeciesPicker(_TickPicker):
    """It is given, and gives back, the root that stands for some species."""

    def __init__(
        self, parent: QWidget, ontology: Ontology, root: str | None, then: Callable[[str], object]
    ) -> None:
        counts = Counter(ontology.gene_taxa.tolist())
        taxa = {
            organism.title: taxon for taxon, organism in ontology.organisms.items() if taxon > 0
        }
        super().__init__(
            parent,
            ("Choose the species", "Only the genes of the ticked species"),
            {title: counts[taxon] for title, taxon in taxa.items()},
            [title for title, taxon in taxa.items() if taxon in species_in(root)],
            lambda titles: then(species_root(map(taxa.__getitem__, titles)) or ""),
        )
