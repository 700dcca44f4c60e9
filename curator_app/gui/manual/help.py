"""Opens the manual at the page for what is in view. The manual is loaded only when asked for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from curator_app.errors import CuratorError
from curator_app.locations import shipped_manual

if TYPE_CHECKING:
    from curator_app.gui.manual.window import ManualWindow

GUIDES = {
    "gui.dialogs.sheets": "sheets",
    "gui.sheets": "sheets",
    "gui.dialogs.types": "ontologies",
    "gui.dialogs.ontologies.method": "review",
    "gui.dialogs.ontologies": "ontologies",
    "gui.guidance": "ontologies",
    "gui.dialogs.importing.fetch": "papers",
    "gui.dialogs.importing": "start",
    "gui.dialogs.mentions.finding": "papers",
    "gui.dialogs.mentions.doubts": "papers",
    "gui.dialogs.mentions.find_changes": "papers",
    "gui.dialogs.mentions": "review",
    "gui.dialogs.files.export": "export",
    "gui.dialogs.files.backups": "safety",
    "gui.statements": "statements",
    "gui.documents": "papers",
    "gui.team": "teams",
}
"""The guide for a dialog that shows a widget of this module or folder. The first counts."""


class Help(QObject):
    def __init__(self, window: QWidget, guide_in_view: Callable[[], str]) -> None:
        super().__init__(window)
        self.manual: ManualWindow | None = None
        self._guide_in_view = guide_in_view

    def explain(self, dialog: QWidget | None = None) -> None:
        """A dialog with no guide of its own has that of the screen behind it."""
        self._open(f"guide/{(dialog and _guide_for(dialog)) or self._guide_in_view()}.md")

    def show_contents(self) -> None:
        self._open("README.md")

    def restyle(self) -> None:
        if self.manual is not None:
            self.manual.restyle()

    def close(self) -> None:
        manual, self.manual = self.manual, None
        if manual is not None:
            manual.close()
            manual.deleteLater()

    def _open(self, name: str) -> None:
        from curator_app.gui.manual.window import ManualWindow
        from curator_app.review.manual import Manual, Place

        if not (page := shipped_manual() / name).is_file():
            raise CuratorError(f"The manual’s page {name} is missing, so install Curator again.")
        manual = self.manual = self.manual or ManualWindow(Manual(shipped_manual()))
        manual.showNormal() if manual.isMinimized() else manual.show()
        manual.go_to(Place(page))
        manual.raise_()
        manual.activateWindow()
        manual.view.setFocus()


def help_for(widget: QWidget) -> Help | None:
    """That of the main window to which a dialog belongs."""
    while (parent := widget.parentWidget()) is not None:
        widget = parent
    return widget.findChild(Help)


def _guide_for(dialog: QWidget) -> str:
    shown = (dialog, *(part for part in dialog.findChildren(QWidget) if part.isVisible()))
    modules = {f"{type(widget).__module__}." for widget in shown}
    fitting = (
        guide
        for folder, guide in GUIDES.items()
        if any(module.startswith(f"curator_app.{folder}.") for module in modules)
    )
    return next(fitting, "")
