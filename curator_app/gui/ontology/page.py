"""The Ontology tab."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QWidget

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.keyboard.context_menu import ContextMenu, offer_menu
from curator_app.gui.ontology.browser import OntologyBrowser
from curator_app.gui.ontology.concept_menu import add_concept_entries, add_guidance_entries
from curator_app.gui.widgets.empty_state import EmptyState
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import ENTER_KEYS, OneLine, button, chooser
from curator_app.ontology import Ontology
from curator_app.project.ontologies.bindings import Binding, bindings_for
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.redraw import Redraw, Update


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
        self._bindings: list[Binding] = []
        self.which = chooser("Ontology", [])
        self.which.setMinimumContentsLength(34)
        self.facts = OneLine(look="muted")
        self.browser = OntologyBrowser("ontology", self._uses)
        self.empty = EmptyState()
        uses = button("Show its mentions", self._show_mentions)
        note = button("Note…", actions["note"].trigger)
        change = button("Ontologies…", actions["edit_ontologies"].trigger)
        self.use = button("Enter  Take it to the mention", self._use)
        header = row(self.which, self.facts, self.use, uses, note, change, grow=self.facts)
        self._content = holder(column(header, self.browser, grow=self.browser))
        self.setLayout(column(self._content, self.empty))
        self.which.activated.connect(self._show_chosen)
        self.browser.search.submitted.connect(self.browser.tree.setFocus)
        self.browser.search.escaped.connect(self.left)
        driver.updated.connect(self._show_update)
        driver.changed.connect(self._show_change)
        for view in (self.browser.hits, self.browser.tree, self.browser.details):
            offer_menu(view, actions, partial(self._fill_menu, view))

    @property
    def type(self) -> str:
        """A mention type that the ontology on screen serves."""
        return self._chosen.places[0][0] if self._bindings else ""

    def take_keys(self) -> None:
        self.browser.setFocus()

    def reveal(self, ontology: Ontology, concept_id: str) -> None:
        opened = self._driver.project.open_ontologies
        self._choose(
            [binding for binding in self._under_review() if opened.get(binding.id) is ontology]
        )
        self.browser.reveal(concept_id)
        self.browser.tree.setFocus()

    def restyle(self) -> None:
        if self.browser.concept:
            self.browser.describe(self.browser.concept)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_ontologies()
        if self._bindings and self._chosen not in self._under_review() and not event.spontaneous():
            self._choose(self._under_review())
        self.restyle()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.use.click()

    @property
    def _chosen(self) -> Binding:
        return self._bindings[self.which.currentIndex()]

    def _under_review(self) -> list[Binding]:
        session = self._driver.session
        group = session.current.group
        return bindings_for(session.index.bindings, group.type) if group else []

    def _uses(self, concept: str) -> list[tuple[str, int]]:
        return self._driver.session.index.uses(concept, self.type)

    def _use(self) -> None:
        if self.browser.concept and self._chosen in self._under_review():
            self.concept_wanted.emit(self.browser.concept)

    def _fill_menu(self, view: QWidget, menu: ContextMenu, point: QPoint) -> None:
        browser, id = self.browser, self.browser.concept
        if view is browser.details and browser.details.textCursor().hasSelection():
            menu.entry("Copy", browser.details.copy)
        if not id or (isinstance(view, QAbstractItemView) and not view.indexAt(point).isValid()):
            return
        sources = browser.hits.sources
        menu.heading(sources.label(id))
        if self.use.isEnabled():
            menu.entry("Take it to the review", self._use, "Enter")
        menu.entry("Show its mentions", self._show_mentions)
        add_guidance_entries(menu, id, sources.note(id))
        add_concept_entries(menu, id, sources.label(id), highlighted=True)

    def _show_change(self, redraw: Redraw) -> None:
        if redraw.saved and self.isVisible():
            self._list_ontologies()
            self.restyle()

    def _show_update(self, update: Update) -> None:
        if update.ontologies and self.isVisible():
            self._list_ontologies()

    def _list_ontologies(self) -> None:
        bindings, titles = self._driver.session.index.bindings, {}
        for binding in (
            binding for binding in bindings if binding.id in self._driver.project.open_ontologies
        ):
            titles[binding] = f"{binding.name}, for {', '.join(binding.types) or 'every type'}"
        chosen = self.which.currentText()
        self._bindings = list(titles)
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

    def _choose(self, wanted: Sequence[Binding]) -> None:
        """Show the first of these that is loaded."""
        for binding in [binding for binding in wanted if binding in self._bindings][:1]:
            self.which.setCurrentIndex(self._bindings.index(binding))
            self._show_chosen()

    def _show_chosen(self) -> None:
        sources = self._driver.session.index.concepts.sources_among([self._chosen])
        (ontology,) = sources.ontologies
        # A file that names no version has its checksum for one, which tells a reader nothing.
        named = "" if ontology.version.startswith("sha256:") else f"  ·  version {ontology.version}"
        self.facts.setText(f"{counted(len(ontology), 'concept')}{named}")
        self.browser.show_concepts(sources)
        self.use.setEnabled(self._chosen in self._under_review())

    def _show_mentions(self) -> None:
        self.queue_wanted.emit(QueueFilter(status=None, concept=self.browser.concept))
