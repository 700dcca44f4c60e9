"""The system's file dialogs, which start in the folder last used."""

from __future__ import annotations

import os
from pathlib import Path

from PySide6.QtCore import QMimeData, QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from curator_app.errors import CuratorError
from curator_app.gui.preferences import Preferences
from curator_app.locations import data_folder

PROJECT_SUFFIX = ".curator"
PROJECTS = f"Curator projects (*{PROJECT_SUFFIX});;All files (*)"


def documents_folder() -> Path:
    name = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(name) if name and Path(name).is_dir() else Path.home()


def last_folder() -> Path:
    name = Preferences().text("folder")
    return Path(name) if name and Path(name).is_dir() else documents_folder()


def folder_for_results(project: Path) -> Path:
    """Beside the project, unless that is the sample, in a folder that nobody would look in."""
    return documents_folder() if project.is_relative_to(data_folder()) else project.parent


def typed_path(text: str, suffix: str) -> Path:
    """A path as people type or paste it: in quotes, from `~`, or a bare name with no suffix."""
    name = text.strip().strip('"')
    if not name:
        raise CuratorError("Say where to save it.")
    path = documents_folder() / os.path.expanduser(name)  # noqa: PTH111  (never raises)
    return path if path.name.lower().endswith(suffix) else Path(f"{path}{suffix}")


def pick_files(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(last_folder()), kinds)
    return [path for name in names if (path := _remembered(name))]


def pick_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    return _remembered(QFileDialog.getOpenFileName(parent, title, str(last_folder()), kinds)[0])


def pick_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(QFileDialog.getExistingDirectory(parent, title, str(last_folder())))


def pick_new_file(parent: QWidget, title: str, suggested: Path, *, confirm: bool) -> Path | None:
    """Without `confirm`, the caller sees to a file that is already there."""
    options = QFileDialog.Option(0) if confirm else QFileDialog.Option.DontConfirmOverwrite
    name, _ = QFileDialog.getSaveFileName(parent, title, str(suggested), options=options)
    return _remembered(name)


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _remembered(name: str) -> Path | None:
    if not name:
        return None
    Preferences().set("folder", str(Path(name).parent))
    return Path(name)
