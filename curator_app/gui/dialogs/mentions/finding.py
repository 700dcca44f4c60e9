"""Choosing the types whose mentions Curator looks for, and how."""

from __future__ import annotations

from dataclasses import replace
from typing import get_args

from PySide6.QtWidgets import QCheckBox, QGridLayout

from curator_app.corpus.model import CONTENT, SectionKind
from curator_app.errors import CuratorError
from curator_app.finding.finder import (
    AUTOMATIC,
    CLASS_TITLES,
    LEAN_TITLES,
    UNNAMED_TYPE,
    FinderSettings,
)
from curator_app.gui.driver import Driver
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.layout import GAP, row
from curator_app.gui.widgets.plain import (
    Label,
    chooser,
    line_edit,
    named,
    shortened,
    without_mnemonics,
)

HINT = (
    "Curator searches the unfinished documents while you work, and learns from each one that you "
    "finish. If you untick a type, its found mentions that nobody has touched are withdrawn."
)
DICTIONARY = "Exact names only, with no scores"
LONGEST_TYPE = 30
_SECTION_TITLES = {
    "body": "Main text",
    "caption": "Captions",
    "table": "Tables",
    "authors": "Authors, addresses",
}


class SearchRow:
    """The widgets of one type."""

    def __init__(self, type: str, saved: FinderSettings | None, worked_out: str | None) -> None:
        self._type = type
        self._settings = settings = saved or FinderSettings()
        is_nameless = type == UNNAMED_TYPE and saved is None
        self.name = line_edit("Name of the type", text=type) if is_nameless else None
        title = "" if is_nameless else without_mnemonics(shortened(type, LONGEST_TYPE))
        self.wanted = named(QCheckBox(title), f"Look for {type}")
        self.wanted.setChecked(saved is not None)
        titles = {settings.tagger_class: settings.tagger_class} | CLASS_TITLES
        if worked_out and settings.tagger_class == AUTOMATIC and settings.method == "learning":
            titles[AUTOMATIC] += f": {titles.get(worked_out, worked_out).lower()}"
        self._classes = list(CLASS_TITLES | titles)
        self.kind = chooser(
            f"What {type} is", [*map(titles.__getitem__, self._classes), DICTIONARY]
        )
        by_name = settings.method == "dictionary"
        self.kind.setCurrentIndex(
            [*self._classes, ""].index("" if by_name else settings.tagger_class)
        )
        self.lean = chooser(f"Lean for {type}", LEAN_TITLES.values())
        self.lean.setCurrentText(LEAN_TITLES[settings.lean])
        self.wanted.toggled.connect(self._enable)
        self.kind.currentIndexChanged.connect(self._enable)
        self._enable()

    def add_to(self, grid: QGridLayout) -> None:
        number = grid.rowCount()
        grid.addLayout(row(self.wanted, self.name), number, 0)
        grid.addWidget(self.kind, number, 1)
        grid.addWidget(self.lean, number, 2)

    def type(self) -> str:
        """Its name, which the curator gives where the project has none yet."""
        if not (name := self.name.text().strip() if self.name else self._type):
            raise CuratorError("Give the type a name, such as Disease or Species.")
        return name

    def settings(
        self, everywhere: bool, sections: tuple[SectionKind, ...] | None
    ) -> FinderSettings:
        """What the widgets say now. Without `sections`, the type keeps its own."""
        lean = list(LEAN_TITLES)[self.lean.currentIndex()]
        settings = replace(self._settings, lean=lean, everywhere=everywhere)
        settings = replace(settings, sections=sections or settings.sections)
        if self._by_name:
            return replace(settings, method="dictionary")
        tagger_class = self._classes[self.kind.currentIndex()]
        return replace(settings, method="learning", tagger_class=tagger_class)

    @property
    def _by_name(self) -> bool:
        return self.kind.currentIndex() == len(self._classes)

    def _enable(self) -> None:
        self.kind.setEnabled(self.wanted.isChecked())
        self.lean.setEnabled(self.wanted.isChecked() and not self._by_name)


class FindDialog(Dialog):
    """A row for each type that has an ontology. The first time, all are ticked."""

    def __init__(self, driver: Driver) -> None:
        choices, classes = (
            driver.session.control.findable_types(),
            driver.session.worker.tagger_classes,
        )
        super().__init__(driver.owner, "Find mentions")
        self._driver = driver
        self.rows = [
            SearchRow(type, settings, classes.get(type)) for type, settings in choices.items()
        ]
        grid = QGridLayout()
        grid.setSpacing(GAP)
        headings = {"Look for": 2, "Find them as": 4, "When in doubt": 3}
        for number, (heading, share) in enumerate(headings.items()):
            grid.addWidget(Label(heading, "muted"), 0, number)
            grid.setColumnStretch(number, share)
        saved = [settings for settings in choices.values() if settings]
        for search_row in self.rows:
            search_row.add_to(grid)
            search_row.wanted.setChecked(search_row.wanted.isChecked() or not saved)
        self.everywhere = QCheckBox("Also in documents that came with such mentions")
        self.everywhere.setChecked(any(settings.everywhere for settings in saved))
        self._searched = {kind for settings in saved for kind in settings.sections} or {*CONTENT}
        self.sections: dict[SectionKind, QCheckBox] = {}
        boxes = QGridLayout()
        for number, kind in enumerate(get_args(SectionKind)):
            box = self.sections[kind] = QCheckBox(_SECTION_TITLES.get(kind, kind.capitalize()))
            box.setChecked(kind in self._searched)
            boxes.addWidget(box, *divmod(number, len(CONTENT)))
        where = (self.everywhere, Label("In these sections", "muted"), boxes)
        self.compose(Label(HINT, "muted", wrap=True), grid, *where, size=(44, 0))
        self._is_uniform = len({settings.sections for settings in saved}) < 2
        self.offer("Apply" if saved else "Find", self._apply)
        self.primary.setFocus()

    def _apply(self) -> None:
        everywhere, driver = self.everywhere.isChecked(), self._driver
        ticked = tuple(kind for kind, box in self.sections.items() if box.isChecked())
        if not ticked:
            raise CuratorError("Tick at least one section to search.")
        sections = ticked if self._is_uniform or set(ticked) != self._searched else None
        wanted = {
            r.type(): r.settings(everywhere, sections) for r in self.rows if r.wanted.isChecked()
        }
        self.leave(lambda: driver.do(lambda: driver.session.control.look_for(wanted)))
