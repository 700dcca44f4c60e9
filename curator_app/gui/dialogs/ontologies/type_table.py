"""A row for each mention type, with its ontology, branch and ranks."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QPushButton, QScrollArea, QWidget

from curator_app.gui.dialogs.ontologies.concepts import ConceptPicker, RankPicker
from curator_app.gui.dialogs.ontologies.downloads import DownloadDialog
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.working import watch
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import (
    Label,
    button,
    chooser,
    named,
    shortened,
    without_mnemonics,
)
from curator_app.notices import Notices
from curator_app.ontology import Ontology, open_ontology
from curator_app.project.exchange.project_setup import (
    OntologyChoice,
    OntologyChoices,
    index_ontology,
    likely_types,
)
from curator_app.review.background.jobs import Job

NONE = "None"
HINT = (
    "Give each mention type its ontology: OBO, OWL, SKOS, MEDIC, a taxdump or a sheet of your own. "
    "You can also drop the file here. A type with none is kept, and gets no proposals."
)


class TypeTable(QWidget):
    def __init__(
        self, counts: Mapping[str, int], chosen: OntologyChoices, ids: Mapping[str, Sequence[str]]
    ) -> None:
        super().__init__(acceptDrops=True)
        self.chosen = dict(chosen)
        self._ids = ids
        self._hint = Label(HINT, "muted", wrap=True)
        self.notices = Notices()
        """What indexing had to say; an ontology that is already in the cache says it no more."""
        self._files = list(dict.fromkeys(each.path for each in chosen.values() if each))
        self._opened: dict[Path, Ontology] = {}
        self.rows: dict[str, tuple[QComboBox, QPushButton, QPushButton]] = {}
        grid = QGridLayout()
        grid.setColumnStretch(2, 1)
        grid.setHorizontalSpacing(12)
        for number, title in enumerate(("Type", "Mentions", "Ontology", "Branch", "Ranks")):
            grid.addWidget(Label(title, "muted"), 0, number)
        for line, type in enumerate(self.chosen, 1):
            name = Label(shortened(type or "Every type", 28), "heading")
            cells = (name, Label(f"{counts.get(type, 0):,}"), *self._add_row(type))
            for number, cell in enumerate(cells):
                grid.addWidget(cell, line, number)
        sheet = named(QScrollArea(widgetResizable=True), "Mention types")
        sheet.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        sheet.setWidget(holder(column(grid, None, margin=12), "panel"))
        self.buttons = (
            button("Add an ontology file…", self._pick_file),
            button("Add a taxdump folder…", self._pick_folder),
            button("Download…", lambda: DownloadDialog(self, self.add_file).open()),
        )
        adding = row(*self.buttons, None)
        self.setLayout(column(self._hint, sheet, adding, grow=sheet))
        self._show()

    def add_file(self, path: Path) -> None:
        """Index the file, and give it to the types with no ontology that it seems to suit."""

        def give(ontology: Ontology) -> None:
            self._files = list(dict.fromkeys([*self._files, path]))
            lacking = [t for t, each in self.chosen.items() if not (each and each.path.exists())]
            for type in likely_types(ontology, lacking, self._ids):
                earlier = self.chosen[type]
                self.chosen[type] = replace(earlier, path=path) if earlier else OntologyChoice(path)
            self._hint.setText(
                HINT if lacking else f"{path.name} is now in the lists. Choose it for a type."
            )
            self._show()
            next(iter(self.rows.values()))[0].setFocus()

        self._opened.pop(path, None)
        self._with_ontology(path, give)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if len(pickers.dropped_paths(event.mimeData())) == 1:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.add_file(pickers.dropped_paths(event.mimeData())[0])

    def _add_row(self, type: str) -> tuple[QComboBox, QPushButton, QPushButton]:
        files = chooser(f"Ontology for {type or 'every type'}", [])
        files.activated.connect(partial(self._choose_file, type))
        branch = button("", partial(self._choose_branch, type))
        ranks = button("", partial(self._choose_ranks, type))
        self.rows[type] = files, branch, ranks
        return self.rows[type]

    def _show(self) -> None:
        for type, (files, branch, ranks) in self.rows.items():
            choice = self.chosen[type]
            ontology = self._opened.get(choice.path) if choice else None
            files.clear()
            files.addItems([NONE, *map(self._title, self._files)])
            files.setCurrentIndex(self._files.index(choice.path) + 1 if choice else 0)
            root = (choice and choice.root) or ""
            label = ontology.label(root) if ontology and root in ontology else root
            branch.setText(without_mnemonics(shortened(label or "Whole ontology", 26)))
            branch.setEnabled(bool(choice) and (ontology is None or ontology.has_hierarchy))
            limited = ", ".join(choice.ranks) if choice else ""
            ranks.setText(without_mnemonics(shortened(limited or "All ranks", 22)))
            ranks.setEnabled(bool(choice) and (ontology is None or len(ontology.rank_names) > 1))

    def _title(self, path: Path) -> str:
        if ontology := self._opened.get(path):
            return f"{path.name}  ({len(ontology):,} concepts)"
        return path.name if path.exists() else f"{path.name}  (the file is missing)"

    def _with_ontology(self, path: Path, then: Callable[[Ontology], object]) -> None:
        def indexed(nothing: None, notices: Notices) -> None:
            self.notices.items += notices.items
            self._opened[path] = open_ontology(path)
            self._show()
            then(self._opened[path])

        if path in self._opened:
            then(self._opened[path])
        else:
            watch(self, f"Reading {path.name}", Job.in_process(index_ontology, path), indexed)

    def _pick_file(self) -> None:
        if path := pickers.pick_file(self, "Choose an ontology"):
            self.add_file(path)

    def _pick_folder(self) -> None:
        if path := pickers.pick_folder(self, "Choose a taxdump folder"):
            self.add_file(path)

    def _set(self, type: str, choice: OntologyChoice | None) -> None:
        self.chosen[type] = choice
        self._show()

    def _choose_file(self, type: str, number: int) -> None:
        path, choice = self._files[number - 1] if number else None, self.chosen[type]
        if path != (choice and choice.path):
            self._set(type, OntologyChoice(path) if path else None)

    def _choose_branch(self, type: str) -> None:
        choice = self.chosen[type]
        assert choice is not None

        def pick(ontology: Ontology) -> None:
            hint = "Only this concept and those below it will be proposed and searched."
            picker = ConceptPicker(self, "Choose a branch", hint, ontology, keep)
            picker.offer_none("Use the whole ontology")
            picker.browser.tree.reveal(choice.root or "")
            picker.open()

        def keep(root: str) -> None:
            self._set(type, replace(choice, root=root or None))

        self._with_ontology(choice.path, pick)

    def _choose_ranks(self, type: str) -> None:
        choice = self.chosen[type]
        assert choice is not None

        def keep(ranks: tuple[str, ...]) -> None:
            self._set(type, replace(choice, ranks=ranks))

        self._with_ontology(
            choice.path, lambda ontology: RankPicker(self, ontology, choice.ranks, keep).open()
        )
