"""Choosing the new release of one of the project's ontologies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curator_app.gui.dialogs.ontologies.downloads import DownloadDialog
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.widgets.layout import form, row
from curator_app.gui.widgets.plain import Label, button, chooser

HINT = (
    "No decision is changed. Those on concepts that the new release has made obsolete, merged "
    "or dropped go into the Release review queue, each with its proposed successor. So do "
    "those on requested terms that it now has."
)


class ReleaseDialog(Dialog):
    def __init__(
        self, parent: QWidget, files: Sequence[Path], then: Callable[[Path, Path], object]
    ) -> None:
        super().__init__(parent, "Load a new release")
        self._files = files
        self._then = then
        self.old = chooser("Ontology to replace", (path.name for path in files))
        folder = button(
            "Choose a folder…", lambda: self._use(pickers.pick_folder(self, "New release"))
        )
        fetch = button("Download…", lambda: DownloadDialog(self, self._use).open())
        self.buttons.insertLayout(0, row(fetch, folder))
        self.offer("Choose the file…", lambda: self._use(pickers.pick_file(self, "New release")))
        self.compose(Label(HINT, wrap=True), form(("In place of", self.old)), size=(36, 0))
        self.old.setFocus()

    def _use(self, new: Path | None) -> None:
        if new is not None:
            self.leave(lambda: self._then(self._files[self.old.currentIndex()], new))
