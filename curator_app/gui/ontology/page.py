"""The Ontology tab."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.ontology.browser import OntologyBrowser
from curator_app.gui.widgets.empty_state import EmptyState
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import ENTER_KEYS, OneLine, button, chooser
from curator_app.ontology import Ontology
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Update


class OntologyPage(QWidget):
    queue_wanted = Signal(QueueFilter)
    concept_wanted = Signal(str)
    """The curator wants this concept for the mention under review."""
    left = Signal()
    """The curator wants to go back without a concept."""

    def __init__(self, driver: Driver, actions: Actions) -> None:
        super().__init__()
        self._driver = driver
        self._actions = actions
        self._ontologies: list[Ontology] = []
        self._types: dict[Ontology, str] = {}
        self.which = chooser("Ontology", [])
        self.which.setMinimumContentsLength(34)
        self.facts = OneLine(look="muted")
        self.browser = OntologyBrowser("ontology", self._uses)
        self.empty = EmptyState()
        uses = button("Show its mentions", self._show_mentions)
        change = button("Ontologies…", actions["edit_ontologies"].trigger)
        self.use = button("Enter  Take it to the mention", self._use)
        header = row(self.which, self.facts, self.use, uses, change, grow=self.facts)
        self._content = holder(column(header, self.browser, grow=self.browser))
        self.setLayout(column(self._content, self.empty))
        self.which.activated.connect(self._show_chosen)
        self.browser.search.submitted.connect(self.browser.tree.setFocus)
        self.browser.search.escaped.connect(self.left)
        driver.updated.connect(self._show_update)

    def take_keys(self) -> None:
        self.browser.setFocus()

    def reveal(self, ontology: Ontology, concept_id: str) -> None:
        self._choose(ontology)
        self.browser.tree.reveal(concept_id)
        self.browser.tree.setFocus()

    def restyle(self) -> None:
        if self.browser.concept:
            self.browser.describe(self.browser.concept)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_ontologies()
        in_use = self._under_review()
        if in_use is not None and in_use in self._ontologies and not event.spontaneous():
            self._choose(in_use)
        self.restyle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.use.click()

    def _under_review(self) -> Ontology | None:
        session = self._driver.session
        group = session.current.group
        return session.index.ontology_for(group.type) if group else None

    def _uses(self, concept: str) -> list[tuple[str, int]]:
        ontology = self.browser.tree.ontology
        return self._driver.session.index.uses(concept, self._types[ontology]) if ontology else []

    def _use(self) -> None:
        if self.browser.concept and self.browser.tree.ontology is self._under_review():
            self.concept_wanted.emit(self.browser.concept)

    def _show_update(self, update: Update) -> None:
        if update.ontologies and self.isVisible():
            self._list_ontologies()

    def _list_ontologies(self) -> None:
        bindings = list_bindings(self._driver.project)
        titles: dict[Ontology, str] = {}
        for binding in bindings:
            ontology = self._driver.project.open_ontologies.get(binding.id)
            if ontology is not None:
                self._types[ontology] = next(iter(binding.types), "")
                titles[ontology] = f"{binding.name}, for {', '.join(binding.types) or 'every type'}"
        chosen = self.which.currentText()
        self._ontologies = list(titles)
        self.which.clear()
        self.which.addItems(list(titles.values()))
        self.which.setCurrentIndex(max(self.which.findText(chosen), 0))
        self._content.setVisible(bool(titles))
        self.empty.setVisible(not titles)
        ways = {"Choose ontologies…": self._actions["edit_ontologies"].trigger}
        if titles:
            self._show_chosen()
        elif bindings:
            text = "It appears here once it is indexed. If its file has moved, choose it again."
            self.empty.say("The ontology is not loaded yet", text, ways)
        else:
            self.empty.say("This project has no ontology", "Choose a file, or download one.", ways)

    def _choose(self, ontology: Ontology) -> None:
        self.which.setCurrentIndex(self._ontologies.index(ontology))
        self._show_chosen()

    def _show_chosen(self) -> None:
        ontology = self._ontologies[self.which.currentIndex()]
        self.facts.setText(f"{counted(len(ontology), 'concept')}  ·  version {ontology.version}")
        self.browser.show_ontology(ontology)
        self.use.setEnabled(ontology is self._under_review())

    def _show_mentions(self) -> None:
        self.queue_wanted.emit(QueueFilter(status=None, concept=self.browser.concept))
