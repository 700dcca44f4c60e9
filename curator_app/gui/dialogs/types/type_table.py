"""A row for each mention type, and the buttons that add types and ontologies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from curator_app.finding.finder import FinderSettings
from curator_app.gui.dialogs.types.ontology_files import OntologyFiles
from curator_app.gui.dialogs.types.type_row import COLUMNS, TypeRow
from curator_app.gui.prompts import pickers
from curator_app.gui.widgets.layout import column, holder, row
from curator_app.gui.widgets.plain import Label, button, named
from curator_app.ontology import Ontology
from curator_app.project.exchange.project_setup import EVERY_TYPE, OntologyChoice, likely_types
from curator_app.project.exchange.type_setup import TypeSetup, check_setups

COMMON_TYPES = ("Disease", "Species", "Chemical", "Gene", "Cell", "Anatomy", "Habitat")
HINT = (
    "Each type needs an ontology. Download a usual one, or add or drop a file: OBO, OWL, SKOS, "
    "MEDIC, NCBI’s genes or taxdump, or a sheet of your own."
)
AS_BEFORE = "The ontologies shown are those that you last used for these types."
NO_TYPES = "Press a button above for each kind of thing that you want to find in the texts."


class TypeTable(QWidget):
    """`ids` are some concept ids that the files give each type, which tell its ontology.

    The types in `setups` can be renamed and dropped only if they are `editable`. A type that is
    added starts with the ontology `shared`. Nothing is looked for in sheets, so `for_sheets` hides
    those controls.
    """

    def __init__(
        self,
        setups: Sequence[TypeSetup],
        counts: Mapping[str, int],
        ids: Mapping[str, Sequence[str]],
        *,
        editable: bool,
        shared: OntologyChoice | None = None,
        for_sheets: bool = False,
    ) -> None:
        super().__init__(acceptDrops=True)
        self.rows: list[TypeRow] = []
        self.dropped: list[TypeRow] = []
        choices = (shared, *(setup.ontology for setup in setups))
        self.files = OntologyFiles(
            self, (e.path for first in choices if first for e in first.listed)
        )
        self._ids, self._shared, self._for_sheets = ids, shared, for_sheets
        self._hint = Label(HINT, "muted", wrap=True)
        self._no_types = Label(NO_TYPES, "muted", wrap=True)
        self._no_types.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.adders = {name: button(name, partial(self.add_type, name)) for name in COMMON_TYPES}
        self._other = button("Something else", partial(self.add_type, ""))
        self._grid = QGridLayout()
        self._grid.setColumnStretch(COLUMNS.index("Ontology"), 1)
        self._grid.setHorizontalSpacing(10)
        self._titles = [Label(title, "muted") for title in COLUMNS]
        for number, title in enumerate(self._titles):
            self._grid.addWidget(title, 0, number)
        sheet = named(QScrollArea(widgetResizable=True), "Mention types")
        sheet.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        sheet.setWidget(holder(column(self._grid, None, self._no_types, None, margin=12), "panel"))
        self.buttons = (
            button("Add an ontology file…", lambda: self.files.pick_file(self.add_file)),
            button("Add a folder…", lambda: self.files.pick_folder(self.add_file)),
            button("Download…", lambda: self.files.download(self.add_file)),
        )
        adding = holder(row(Label("Look for", "heading"), *self.adders.values(), self._other, None))
        self.setLayout(column(adding, sheet, self._hint, row(*self.buttons, None), grow=sheet))
        if for_sheets:
            adding.hide()
            self._titles[COLUMNS.index("Mentions")].setText("Rows")
            self._titles.pop(COLUMNS.index("Find its mentions")).hide()
        for setup in setups:
            can_change = setup.was is None or (editable and setup.was != EVERY_TYPE)
            self._add_row(setup, counts.get(setup.was or "", 0), can_change)
        self._arrange()

    def setups(self) -> list[TypeSetup]:
        """As they stand; an error if they cannot be used."""
        check_setups(setups := [type_row.setup for type_row in self.rows])
        return setups

    def row_of(self, name: str) -> TypeRow | None:
        return next((e for e in self.rows if e.setup.name.casefold() == name.casefold()), None)

    def take_keys(self) -> None:
        (self.buttons[0] if self.rows else self.adders[COMMON_TYPES[0]]).setFocus()

    def offer_again(self, used: Mapping[str, OntologyChoice]) -> None:
        """List the ontologies of earlier projects. A sheet's type gets the one that it had."""
        paths = (each.path for first in used.values() for each in first.listed)
        self.files.paths = list(dict.fromkeys([*self.files.paths, *paths]))
        self.files.changed.emit()
        for type_row in self.rows if self._for_sheets else ():
            if not type_row.setup.ontology and (choice := used.get(type_row.setup.name.casefold())):
                type_row.change(ontology=choice)
                self._hint.setText(f"{AS_BEFORE} {HINT}")

    def take_over(self, earlier: TypeTable) -> None:
        """Keep what was chosen before the curator went back a step."""
        self.files.paths = list(dict.fromkeys([*self.files.paths, *earlier.files.paths]))
        self.files.opened, self.files.notices = earlier.files.opened, earlier.files.notices
        for setup in (type_row.setup for type_row in earlier.rows):
            if kept := self.add_type(setup.name) if setup.was is None else self.row_of(setup.name):
                kept.change(ontology=setup.ontology, search=setup.search)
        self.files.changed.emit()

    def add_type(self, name: str) -> TypeRow:
        """Look for this type, in a new row unless it has one. With no name, ask for one."""
        if known := self.row_of(name) if name else None:
            known.change(search=known.setup.search or FinderSettings())
            return known
        added = self._add_row(TypeSetup(name, self._shared, FinderSettings()), 0, True)
        self._arrange()
        if not name:
            added.name.setFocus()
        return added

    def add_file(self, path: Path) -> None:
        """Read an ontology, and give it to the types with none that it seems to suit."""

        def give(ontology: Ontology) -> None:
            if not self.rows:
                self.add_type("Species" if len(ontology.rank_names) > 1 else "")
            suited = self._suited(ontology)
            for type_row in suited:
                type_row.use(path)
            spare = f"{path.name} is now in the lists. Choose it for a type."
            borrows = (
                f"{path.name} holds {ontology.imported_count:,} terms that it imports from other "
                "ontologies. To leave them out, press More in the type’s row."
            )
            self._hint.setText(
                spare if not suited else borrows if ontology.imported_count else HINT
            )
            first = (suited or self.rows)[0]
            (first.ontology if first.setup.name or first.setup.was else first.name).setFocus()

        self.files.add(path, give)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if len(pickers.dropped_paths(event.mimeData())) == 1:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.add_file(pickers.dropped_paths(event.mimeData())[0])

    def _suited(self, ontology: Ontology) -> list[TypeRow]:
        lacking = [
            type_row
            for type_row in self.rows
            if not (type_row.setup.ontology and type_row.setup.ontology.path.exists())
        ]
        likely = likely_types(ontology, [type_row.setup.name for type_row in lacking], self._ids)
        return [type_row for type_row in lacking if type_row.setup.name in likely]

    def _add_row(self, setup: TypeSetup, mentions: int, can_change: bool) -> TypeRow:
        added = TypeRow(self, self.files, setup, mentions, self._drop if can_change else None)
        self.rows.append(added)
        line = self._grid.rowCount()
        for number, cell in enumerate(added.cells):
            self._grid.addWidget(cell, line, number)
            cell.show()  # now, so that it can take the focus
        added.search.setVisible(not self._for_sheets)
        return added

    def _drop(self, dropped: TypeRow) -> None:
        self.rows.remove(dropped)
        self.dropped += [dropped] if dropped.setup.was else []
        for cell in dropped.cells:
            cell.hide()
        self._arrange()
        self.take_keys()

    def _arrange(self) -> None:
        self._no_types.setVisible(not self.rows)
        for title in self._titles:
            title.setVisible(bool(self.rows))
        # A new row would come last for the Tab key, after the dialog's own buttons.
        cells = (
            cell for type_row in self.rows for cell in type_row.cells if not isinstance(cell, Label)
        )
        for first, second in pairwise((*self.adders.values(), self._other, *cells, *self.buttons)):
            QWidget.setTabOrder(first, second)
