"""Choosing the files to import, by picker or by dropping them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from curator_app.errors import CuratorError
from curator_app.gui.prompts import pickers
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import column, form, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import button, chooser
from curator_app.gui.widgets.row_list import RowList
from curator_app.project.exchange.importing import IdsAre

IDS_ARE: dict[str, IdsAre] = {
    "Suggestions, for me to check": "suggested",
    "Decisions that are already validated": "validated",
    "Reference answers, hidden from me and used for scoring": "reference",
}
DROP_HERE = (
    "Drop files, folders or archives here.\n\n"
    "PubTator, brat, BioNLP-ST, BioC, plain text, or a sheet of mentions."
)


class PathList(RowList[Path]):
    def paint_row(self, row: Path, number: int, lines: list[Line]) -> None:
        lines[0].text(row.name, bold=True)
        lines[0].text(str(row.parent), colours().muted, small=True)

    def describe(self, row: Path) -> str:
        return str(row)


class PathChooser(QWidget):
    def __init__(self, name: str, empty_text: str, paths: Iterable[Path] = ()) -> None:
        super().__init__(acceptDrops=True)
        self.paths: list[Path] = []
        self._name = name
        self.list = PathList(name)
        self.list.empty_text = empty_text
        self._remove = button("Remove", self._remove_highlighted)
        self._add_files = button("Add files…", lambda: self.add(pickers.pick_files(self, name)))
        buttons = row(
            self._add_files, button("Add a folder…", self._pick_folder), None, self._remove
        )
        self.setLayout(column(self.list, buttons, grow=self.list))
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove_highlighted)
        self.add(paths)

    def add(self, paths: Iterable[Path]) -> None:
        self.paths = list(dict.fromkeys([*self.paths, *paths]))
        self.list.show_rows(self.paths, len(self.paths) - 1)
        self._remove.setEnabled(bool(self.paths))
        self.take_keys()

    def take_keys(self) -> None:
        """Enter opens the picker while there are no files, and goes on once there are."""
        (self.list if self.paths else self._add_files).setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if pickers.dropped_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.add(pickers.dropped_paths(event.mimeData()))

    def _pick_folder(self) -> None:
        if folder := pickers.pick_folder(self, self._name):
            self.add([folder])

    def _remove_highlighted(self) -> None:
        self.paths = [path for path in self.paths if path != self.list.highlighted]
        self.add([])


class DocumentChooser(QWidget):
    def __init__(self, paths: Iterable[Path]) -> None:
        super().__init__()
        self.files = PathChooser("Documents", DROP_HERE, paths)
        self.ids = chooser("What the concept ids in the files are", IDS_ARE)
        self.setLayout(
            column(self.files, form(("Ids in the files are", self.ids)), grow=self.files)
        )

    def choice(self) -> tuple[list[Path], IdsAre]:
        if not self.files.paths:
            raise CuratorError("Add a file or a folder first.")
        return self.files.paths, IDS_ARE[self.ids.currentText()]


class ImportDialog(Dialog):
    def __init__(
        self, parent: QWidget, paths: Sequence[Path], then: Callable[[list[Path], IdsAre], object]
    ) -> None:
        super().__init__(parent, "Import documents")
        self.documents = DocumentChooser(paths)

        def finish() -> None:
            choice = self.documents.choice()
            self.leave(lambda: then(*choice))

        self.offer("Import", finish)
        self.compose(self.documents, grow=self.documents, size=(40, 24))
        self.documents.files.take_keys()
