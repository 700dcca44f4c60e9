"""A list of files and folders, filled by a picker or by dropping them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from curator_app.gui.prompts import pickers
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import column, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import button
from curator_app.gui.widgets.row_list import RowList


class PathList(RowList[Path]):
    def paint_row(self, row: Path, number: int, lines: list[Line]) -> None:
        lines[0].text(row.name, bold=True)
        lines[0].text(str(row.parent), colours().muted, small=True)

    def describe(self, row: Path) -> str:
        return str(row)


class PathChooser(QWidget):
    """`more` are further buttons, which stand beside those that add files."""

    def __init__(self, name: str, empty_text: str, paths: Iterable[Path], *more: QWidget) -> None:
        super().__init__(acceptDrops=True)
        self.paths: list[Path] = []
        self._name = name
        self.list = PathList(name)
        self.list.empty_text = empty_text
        self._remove = button("Remove", self._remove_highlighted)
        self._add_files = button("Add files…", lambda: self.add(pickers.pick_files(self, name)))
        buttons = row(
            self._add_files, button("Add a folder…", self._pick_folder), *more, None, self._remove
        )
        self.setLayout(column(self.list, buttons, grow=self.list))
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove_highlighted)
        self.add(paths)

    def add(self, paths: Iterable[Path]) -> None:
        self.paths = list(dict.fromkeys([*self.paths, *paths]))
        self.list.show_rows(self.paths, len(self.paths) - 1)
        self._remove.setEnabled(bool(self.paths))
        self.take_keys()

    def remove(self, path: Path | None) -> None:
        self.paths = [listed for listed in self.paths if listed != path]
        self.add([])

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
        self.remove(self.list.highlighted)
