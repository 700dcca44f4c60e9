"""Choosing a backup to go back to."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from curator_app.files.text import counted
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label
from curator_app.gui.widgets.row_list import RowList
from curator_app.project import Backup
from curator_app.project.upkeep import backups_of

REASONS = {
    "opening": "on opening",
    "closing": "on closing",
    "working": "while you worked",
    "crash": "after a crash",
    "rescue": "rescued when the file was replaced",
    "migration": "before an upgrade",
    "restore": "before a restore",
    "superseded": "the last of a project that another replaced",
}


class BackupList(RowList[Backup]):
    def paint_row(self, row: Backup, number: int, lines: list[Line]) -> None:
        lines[0].text(f"{counted(row.decided, 'mention')} decided", at_end=True)
        lines[0].text(_time(row), bold=True)
        lines[0].text(REASONS.get(row.reason, row.reason), colours().muted)

    def describe(self, row: Backup) -> str:
        return f"{_time(row)}, {counted(row.decided, 'mention')} decided"


class BackupDialog(Dialog):
    def __init__(
        self, parent: QWidget, project: Path, restore: Callable[[Path], object], *, damaged: bool
    ) -> None:
        super().__init__(parent, "The project is damaged" if damaged else "Restore a backup")
        self.list = BackupList("Backups")
        self.list.empty_text = "This computer has no backup of the project."
        self.list.show_rows(backups_of(project))
        cause = f"{project.name} cannot be read as a project. " if damaged else ""
        text = f"{cause}A backup takes the place of the file, which is kept among the backups."
        self.compose(Label(text, wrap=True), self.list, grow=self.list, size=(36, 22))
        self.offer_and_close("Restore", lambda: restore(self.list.rows[self.list.position].path))
        self.primary.setEnabled(bool(self.list.rows))
        self.list.setFocus()


def _time(backup: Backup) -> str:
    return f"{backup.time.astimezone():%a %d %b %Y, %H:%M}"
