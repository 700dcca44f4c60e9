"""What the window remembers between starts, in one INI file in the user's data folder."""

from __future__ import annotations

import json
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from curator_app.locations import data_folder

MOST_RECENT_PROJECTS = 10


class Preferences:
    def __init__(self) -> None:
        self._file = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)

    def text(self, name: str, default: str = "") -> str:
        value = self._file.value(name)
        return value if isinstance(value, str) else default

    def layout(self, name: str) -> QByteArray:
        value = self._file.value(f"layout/{name}")
        return value if isinstance(value, QByteArray) else QByteArray()

    def set(self, name: str, value: str) -> None:
        self._file.setValue(name, value)
        self._file.sync()  # so that a killed process still reopens the right project

    def set_layout(self, name: str, state: QByteArray) -> None:
        self._file.setValue(f"layout/{name}", state)

    def recent_projects(self) -> list[Path]:
        """The latest first."""
        try:
            return [Path(name) for name in json.loads(self.text("recent", "[]"))]
        except (ValueError, TypeError):
            return []

    def add_recent_project(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent_projects()])
        self.set("recent", json.dumps([str(path) for path in paths][:MOST_RECENT_PROJECTS]))
