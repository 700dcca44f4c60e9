"""The part of a type's menu that adds, orders and removes the ontologies that it falls back on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from curator_app.gui.dialogs.types.ontology_files import OntologyFiles, UsePath
from curator_app.gui.widgets.plain import without_mnemonics
from curator_app.project.exchange.project_setup import OntologyChoice

Change = Callable[[OntologyChoice], object]


class FallbackMenu:
    """Gives `changed` the type's whole list after each choice.

    `ways` get a file that the dialog does not know yet. `limits` each open a picker for one part
    of an ontology, such as its branch.
    """

    def __init__(
        self,
        files: OntologyFiles,
        choice: OntologyChoice,
        changed: Callable[[OntologyChoice | None], object],
        ways: Mapping[str, Callable[[UsePath], None]],
        limits: Mapping[str, Callable[[OntologyChoice, Change], None]],
    ) -> None:
        self._files, self._ways, self._limits = files, ways, limits
        self._listed = choice.listed
        self._report = changed

    def fill(self, menu: QMenu) -> None:
        adding = menu.addMenu("Fall back on another ontology")
        used = {assignment.path for assignment in self._listed}
        for path in (path for path in self._files.paths if path not in used):
            adding.addAction(without_mnemonics(self._files.title(path)), partial(self._add, path))
        adding.addSeparator()
        for title, way in self._ways.items():
            adding.addAction(title, partial(way, self._add))
        for place, assignment in enumerate(self._listed[1:], 1):
            self._fill_for(
                menu.addMenu(without_mnemonics(f"Fallback {place}: {assignment.path.name}")), place
            )

    def _fill_for(self, menu: QMenu, place: int) -> None:
        listed, put = self._listed, partial(self._put, place)
        choice, before = listed[place], listed[place - 1]
        swapped = [*listed[: place - 1], choice, before, *listed[place + 1 :]]
        menu.addAction(
            without_mnemonics(f"Prefer it to {before.path.name}"), partial(self._changed, swapped)
        )
        for title, pick in self._limits.items():
            menu.addAction(title, partial(pick, choice, put))
        own = menu.addAction("Keep only its own terms")
        own.setCheckable(True)
        own.setChecked(choice.own_terms)
        own.toggled.connect(lambda wanted: put(replace(choice, own_terms=wanted)))
        menu.addAction("Remove it", partial(self._changed, [*listed[:place], *listed[place + 1 :]]))

    def _changed(self, listed: list[OntologyChoice]) -> None:
        self._report(OntologyChoice.first_of(listed))

    def _put(self, place: int, choice: OntologyChoice) -> None:
        self._changed([*self._listed[:place], choice, *self._listed[place + 1 :]])

    def _add(self, path: Path) -> None:
        if all(assignment.path != path for assignment in self._listed):
            self._files.open(path, lambda _: self._changed([*self._listed, OntologyChoice(path)]))


def fallbacks_in_words(choice: OntologyChoice | None) -> str:
    """As in "then mesh.tsv (under MESH:D004194)"; empty if there are none."""
    names = []
    for assignment in choice.fallbacks if choice else ():
        parts = (
            assignment.root and f"under {assignment.root}",
            "own terms" * assignment.own_terms,
            *assignment.ranks,
        )
        limits = (
            ", ".join(filter(None, parts)) if assignment.path.exists() else "the file is missing"
        )
        names.append(f"then {assignment.path.name}" + (f" ({limits})" if limits else ""))
    return ", ".join(names)
