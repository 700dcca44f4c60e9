"""The ontology files that a dialog knows of, and the ways to get another."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from curator_app.gui.dialogs.ontologies.downloads import DownloadDialog
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.working import watch
from curator_app.notices import Notices
from curator_app.ontology import Ontology, open_ontology
from curator_app.project.exchange.project_setup import index_ontology
from curator_app.review.background.jobs import Job

UsePath = Callable[[Path], object]


class OntologyFiles(QObject):
    """Shared by the rows of a table of types, so that each file is read once."""

    changed = Signal()

    def __init__(self, owner: QWidget, paths: Iterable[Path]) -> None:
        super().__init__(owner)
        self.paths = list(dict.fromkeys(paths))
        self.opened: dict[Path, Ontology] = {}
        self.notices = Notices()
        """What indexing had to say; an ontology that is already in the cache says it no more."""
        self._owner = owner

    def title(self, path: Path) -> str:
        if ontology := self.opened.get(path):
            return f"{path.name}  ({len(ontology):,} concepts)"
        return path.name if path.exists() else f"{path.name}  (the file is missing)"

    def add(self, path: Path, then: Callable[[Ontology], object]) -> None:
        """Read the file afresh, since it may have changed."""
        self.opened.pop(path, None)
        self.open(path, then)

    def open(self, path: Path, then: Callable[[Ontology], object]) -> None:
        """Index the file in the background, unless it is open already."""

        def indexed(nothing: None, notices: Notices) -> None:
            self.notices.items += notices.items
            self.opened[path] = open_ontology(path)
            self.paths = list(dict.fromkeys([*self.paths, path]))
            self.changed.emit()
            then(self.opened[path])

        if path in self.opened:
            then(self.opened[path])
        else:
            job = Job.in_process(index_ontology, path)
            watch(self._owner, f"Reading {path.name}", job, indexed)

    def pick_file(self, then: UsePath) -> None:
        if path := pickers.pick_file(self._owner, "Choose an ontology"):
            then(path)

    def pick_folder(self, then: UsePath) -> None:
        if path := pickers.pick_folder(self._owner, "Choose a folder of ontology files"):
            then(path)

    def download(self, then: UsePath) -> None:
        DownloadDialog(self._owner, then).open()
