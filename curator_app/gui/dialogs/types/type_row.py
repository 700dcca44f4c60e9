"""One mention type in the table of types."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from curator_app.finding.finder import CLASS_TITLES, FinderSettings
from curator_app.gui.dialogs.ontologies.concepts import ConceptPicker, RankPicker, SpeciesPicker
from curator_app.gui.dialogs.types.fallbacks import Change, FallbackMenu, fallbacks_in_words
from curator_app.gui.dialogs.types.ontology_files import OntologyFiles
from curator_app.gui.widgets.layout import column, holder
from curator_app.gui.widgets.plain import (
    Label,
    OneLine,
    button,
    chooser,
    line_edit,
    named,
    one_line,
    shortened,
    tip,
    without_mnemonics,
)
from curator_app.ontology import Ontology
from curator_app.ontology.organisms import organism_of, species_in
from curator_app.project.exchange.project_setup import EVERY_TYPE, OntologyChoice
from curator_app.project.exchange.type_setup import TypeSetup
from curator_app.project.ontologies.concept_sources import ConceptSources

COLUMNS = ("Type", "Mentions", "Ontology", "Branch", "Ranks", "Find its mentions", "")
NO_ONTOLOGY, NOT_SOUGHT = "None", "Do not look"
OWN_TERMS = "Keep only the ontology’s own terms"


class TypeRow(QObject):
    """Edits `setup`. Without `drop`, the type can be neither dropped nor renamed here."""

    def __init__(
        self,
        table: QWidget,
        files: OntologyFiles,
        setup: TypeSetup,
        mentions: int,
        drop: Callable[[TypeRow], object] | None,
    ) -> None:
        super().__init__(table)
        self.setup = setup
        self.mentions = mentions
        self._table, self._files, self._drop = table, files, drop
        self._last_search = setup.search or FinderSettings()
        self._ways = {
            "Choose a file…": files.pick_file,
            "Choose a folder…": files.pick_folder,
            "Download…": files.download,
        }
        title = setup.name or "this type"
        hint = "Every type" if setup.was == EVERY_TYPE else "Name it"
        self.name = line_edit("Name of the type", hint, setup.name)
        self.name.setMaximumWidth(9 * self.name.fontMetrics().height())
        self.name.setCursorPosition(0)
        self.name.setToolTip(tip(setup.name))
        self.name.setEnabled(drop is not None)
        self.name.textEdited.connect(lambda text: self.change(name=one_line(text)))
        self.ontology = chooser(f"Ontology for {title}", [])
        self.ontology.activated.connect(self._choose_file)
        self.fallbacks = OneLine(look="muted")
        ontologies = holder(column(self.ontology, self.fallbacks, gap=2))
        ontologies.setFocusProxy(self.ontology)
        self.branch = button("", partial(self._limit_first, self._choose_branch))
        self.ranks = button("", partial(self._limit_first, self._choose_ranks))
        self.search = chooser(f"How to find {title}", [NOT_SOUGHT, *CLASS_TITLES.values()])
        self.search.setMinimumContentsLength(15)
        self.search.activated.connect(self._choose_search)
        self.more = named(QPushButton("More", autoDefault=False), f"More for {title}")
        self.menu = QMenu(self.more)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.more.setMenu(self.menu)
        count = Label(f"{mentions:,}")
        self.cells: tuple[QWidget, ...] = (
            self.name, count, ontologies, self.branch, self.ranks, self.search, self.more,
        )  # fmt: skip
        files.changed.connect(self._show)
        self._show()

    def change(self, **fields: Any) -> None:
        """Set these fields of `setup`, and show them."""
        self.setup = replace(self.setup, **fields)
        self._show()

    def use(self, path: Path) -> None:
        """Give the type this file. One that stands in for a missing file keeps its branch."""
        choice = self.setup.ontology
        if choice and not choice.path.exists():
            self.change(ontology=replace(choice, path=path))
        elif not choice or choice.path != path:
            listed = choice.listed if choice else []
            first = next(
                (assignment for assignment in listed if assignment.path == path),
                OntologyChoice(path),
            )
            rest = (assignment for assignment in listed[1:] if assignment.path != path)
            self.change(ontology=OntologyChoice.first_of([first, *rest]))

    def _show(self) -> None:
        choice, files, search = self.setup.ontology, self._files, self.setup.search
        ontology = files.opened.get(choice.path) if choice else None
        self.ontology.clear()
        self.ontology.addItems([NO_ONTOLOGY, *map(files.title, files.paths), *self._ways])
        self.ontology.setCurrentIndex(files.paths.index(choice.path) + 1 if choice else 0)
        self.fallbacks.setText(fallbacks_in_words(choice))
        self.fallbacks.setVisible(bool(choice and choice.fallbacks))
        root = (choice and choice.root) or ""
        label = ontology.label(root) if ontology and root in ontology else root
        label = ", ".join(organism_of(taxon).title for taxon in species_in(root)) or label
        of_species = ontology is not None and len(ontology.organisms) > 1
        whole = "All its species" if of_species else "Whole ontology"
        whole = "Its own terms" if choice and choice.own_terms else whole
        self.branch.setText(without_mnemonics(shortened(label or whole, 20)))
        has_parts = ontology is None or ontology.has_hierarchy or of_species
        self.branch.setEnabled(bool(choice) and has_parts)
        limited = ", ".join(choice.ranks) if choice else ""
        self.ranks.setText(without_mnemonics(shortened(limited or "All ranks", 16)))
        self.ranks.setEnabled(bool(choice) and (ontology is None or len(ontology.rank_names) > 1))
        self.search.setCurrentText(CLASS_TITLES[search.tagger_class] if search else NOT_SOUGHT)
        self.search.setEnabled(bool(self.setup.name) or self.setup.was is None)

    def _fill_menu(self) -> None:
        self.menu.clear()
        choice = self.setup.ontology
        ontology = self._files.opened.get(choice.path) if choice else None
        imported = f" (leave out {ontology.imported_count:,} imported)" if ontology else ""
        own = self.menu.addAction(f"{OWN_TERMS}{imported}")
        own.setCheckable(True)
        own.setChecked(bool(choice and choice.own_terms))
        may_import = ontology is None or ontology.imported_count > 0
        own.setEnabled(bool(choice) and (may_import or own.isChecked()))
        own.toggled.connect(self._keep_own_terms)
        if choice:
            limits = {
                "Choose a branch…": self._choose_branch,
                "Limit the ranks…": self._choose_ranks,
            }
            FallbackMenu(self._files, choice, self._set_ontology, self._ways, limits).fill(
                self.menu
            )
        self.menu.addSeparator()
        drop = self.menu.addAction("Drop this type", lambda: self._drop and self._drop(self))
        drop.setEnabled(self._drop is not None)

    def _keep_own_terms(self, wanted: bool) -> None:
        assert self.setup.ontology is not None
        self.change(ontology=replace(self.setup.ontology, own_terms=wanted))

    def _choose_file(self, number: int) -> None:
        def read(path: Path) -> None:
            self._files.add(path, lambda ontology: self.use(path))

        if number == 0:
            self.change(ontology=None)
        elif number <= len(self._files.paths):
            self.use(self._files.paths[number - 1])
        else:
            way = self._ways[self.ontology.itemText(number)]
            self._show()
            way(read)

    def _choose_search(self, number: int) -> None:
        tagger_class = list(CLASS_TITLES)[number - 1]
        search = replace(self._last_search, tagger_class=tagger_class) if number else None
        self.change(search=search)

    def _set_ontology(self, choice: OntologyChoice | None) -> None:
        self.change(ontology=choice)

    def _limit_first(self, pick: Callable[[OntologyChoice, Change], None]) -> None:
        assert self.setup.ontology is not None
        pick(self.setup.ontology, self._set_ontology)

    def _choose_branch(self, choice: OntologyChoice, then: Change) -> None:
        def pick(ontology: Ontology) -> None:
            if ontology.is_genes:
                SpeciesPicker(self._table, ontology, choice.root, keep).open()
                return
            hint = "Only this concept and those below it will be proposed and searched."
            sources = ConceptSources.of(ontology)
            picker = ConceptPicker(self._table, "Choose a branch", hint, sources, keep)
            picker.offer_none("Use the whole ontology")
            picker.browser.tree.reveal(choice.root or "")
            picker.open()

        def keep(root: str) -> None:
            then(replace(choice, root=root or None))

        self._files.open(choice.path, pick)

    def _choose_ranks(self, choice: OntologyChoice, then: Change) -> None:
        def pick(ontology: Ontology) -> None:
            RankPicker(self._table, ontology, choice.ranks, keep).open()

        def keep(ranks: tuple[str, ...]) -> None:
            then(replace(choice, ranks=ranks))

        self._files.open(choice.path, pick)
