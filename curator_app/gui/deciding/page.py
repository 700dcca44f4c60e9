"""What the two tabs in which mentions are decided have in common."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from curator_app.gui.deciding.choices import ChoicesView
from curator_app.gui.deciding.commands import DecidingCommands
from curator_app.gui.deciding.marked_text import MarkedTextView
from curator_app.gui.driver import Driver
from curator_app.ontology import Ontology
from curator_app.review.deciding.decider import Decider
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw, Update

Handlers = dict[str, Callable[[], object]]
"""What commands do, by their names."""


class DecidingPage(QWidget):
    """A tab with a text and the choices for its current mention. It rests while out of sight."""

    tree_wanted = Signal(Ontology, str)

    def __init__(
        self, driver: Driver, navigator: Navigator, decider: Decider, text: MarkedTextView
    ) -> None:
        super().__init__()
        self.navigator = navigator
        self.choices = ChoicesView(driver, navigator, decider)
        self.shared_panes: list[QWidget] = []
        """Lists outside the tab, which the keyboard reaches after its own."""
        self._driver = driver
        self._text = text
        self._deciding = DecidingCommands(driver, navigator, self.choices, text)
        text.editing_changed.connect(self._span_editing_changed)
        driver.changed.connect(self._changed)
        driver.updated.connect(self._updated)

    def handlers(self) -> Handlers:
        """The commands that this tab has while it is in sight."""
        return {
            **self._deciding.handlers(),
            "show_in_tree": self._show_in_tree,
            "next_pane": lambda: self._step_pane(1),
            "previous_pane": lambda: self._step_pane(-1),
        }

    def take_keys(self) -> None:
        """Put the focus where the deciding keys work."""
        raise NotImplementedError

    def panes(self) -> list[QWidget]:
        """The lists and texts, in the order in which the keyboard goes through them."""
        raise NotImplementedError

    def show_change(self, redraw: Redraw) -> None:
        """Draw what an action has changed."""
        raise NotImplementedError

    def show_update(self, update: Update) -> None:
        """Draw what work in the background has brought."""
        if update.choices or update.ontologies or update.errors or update.started:
            self.choices.refresh()

    def resume(self) -> None:
        """Catch up with what happened while the tab was out of sight."""
        self.navigator.resume()
        self.show_change(Redraw(queue=True, group=True, choices=True))

    def restyle(self) -> None:
        self._text.restyle()
        self.choices.describe(afresh=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.take_keys()
        else:
            super().keyPressEvent(event)

    def _changed(self, redraw: Redraw) -> None:
        if not self.navigator.resting:
            self.show_change(redraw)

    def _updated(self, update: Update) -> None:
        if not self.navigator.resting:
            self.show_update(update)

    def _step_pane(self, by: int) -> None:
        panes = [pane for pane in (*self.panes(), *self.shared_panes) if pane.isVisible()]
        focused = next((number for number, pane in enumerate(panes) if pane.hasFocus()), -by)
        panes[(focused + by) % len(panes)].setFocus()

    def _show_in_tree(self) -> None:
        if self.choices.ontology is not None and (choice := self.choices.concept):
            self.tree_wanted.emit(self.choices.ontology, choice.id)

    def _span_editing_changed(self, editing: bool) -> None:
        if not editing and self._text.hasFocus():
            self.take_keys()
