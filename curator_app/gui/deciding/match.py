"""The drop-down list that says how well the next accepted concept fits."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.widgets.layout import row
from curator_app.gui.widgets.plain import chooser, restyle
from curator_app.review.matches import MATCHES, following
from curator_app.review.navigator import Navigator


class MatchChooser(QWidget):
    """Choosing decides nothing, and holds until the group is left. Out of use, it is hidden."""

    def __init__(self, driver: Driver, navigator: Navigator) -> None:
        super().__init__()
        self._driver = driver
        self._navigator = navigator
        self.box = chooser("How well the concept fits", (f"{match} match" for match in MATCHES))
        self.box.setMinimumContentsLength(10)
        self.box.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.box.setToolTip(f"How well the concept fits ({keys.hint('match')})")
        for number, meaning in enumerate(MATCHES.values()):
            self.box.setItemData(number, meaning.capitalize(), Qt.ItemDataRole.ToolTipRole)
        self.box.activated.connect(self._choose)
        self.setLayout(row(self.box))
        self.hide()

    def step(self) -> None:
        """Choose the next kind of match."""
        match = following(list(MATCHES)[self.box.currentIndex()])
        self._driver.do(lambda: self._navigator.choose_match(match))

    def show_for(self, concept: str) -> None:
        """Show the match that accepting this concept would record."""
        group = self._navigator.group
        match = group.match_for(concept) if group else "exact"
        self.box.setCurrentIndex(list(MATCHES).index(match))
        self.setVisible(match != "exact" or bool(group and group.match))
        restyle(self.box, "look", "" if match == "exact" else "notice")

    def _choose(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.choose_match(list(MATCHES)[number]))
