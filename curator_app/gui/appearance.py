"""The View menu's theme and text size, remembered between starts."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from curator_app.gui.keyboard.actions import Actions
from curator_app.gui.preferences import Preferences
from curator_app.gui.theme import ZOOM_STEPS, apply_theme

THEMES = ("system", "light", "dark")
NORMAL_ZOOM = 100


class Appearance(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self._preferences = preferences
        theme, zoom = preferences.text("theme"), preferences.text("zoom")
        self.theme = theme if theme in THEMES else THEMES[0]
        self.zoom = int(zoom) if zoom in map(str, ZOOM_STEPS) else NORMAL_ZOOM
        apply_theme(self.theme, self.zoom)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_the_system)

    def offer_in(self, actions: Actions) -> None:
        actions.bind(
            zoom_in=partial(self._step, 1),
            zoom_out=partial(self._step, -1),
            zoom_reset=lambda: self.choose(self.theme, NORMAL_ZOOM),
            **{f"theme_{theme}": partial(self._choose_theme, theme) for theme in THEMES},
        )
        actions[f"theme_{self.theme}"].setChecked(True)

    def choose(self, theme: str, zoom: int) -> None:
        self.theme, self.zoom = theme, zoom
        self._preferences.set("theme", theme)
        self._preferences.set("zoom", str(zoom))
        apply_theme(theme, zoom)
        self.changed.emit()

    def _choose_theme(self, theme: str) -> None:
        self.choose(theme, self.zoom)

    def _step(self, by: int) -> None:
        step = min(max(ZOOM_STEPS.index(self.zoom) + by, 0), len(ZOOM_STEPS) - 1)
        self.choose(self.theme, ZOOM_STEPS[step])

    def _follow_the_system(self) -> None:
        if self.theme == "system":
            self.choose(self.theme, self.zoom)
