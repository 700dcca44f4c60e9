"""The frame that all dialogs share, and the one that shows an error."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from curator_app.errors import Cancelled, CuratorError
from curator_app.gui.manual.help import help_for
from curator_app.gui.widgets.layout import Part, column, row
from curator_app.gui.widgets.plain import ENTER_KEYS, Label, button, named


class Dialog(QDialog):
    """A heading, some parts and two buttons. None blocks: each hands its answer to a callback."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.heading = Label(title, "title", wrap=True)
        self.problem = Label(look="danger", wrap=True)
        self.problem.hide()
        self.primary = button("Close", self._submit, "primary")
        self.cancel = button("Cancel", self.reject)
        self.buttons = row(None, self.cancel, self.primary)
        self._action: Callable[[], object] = self.accept

    def compose(self, *parts: Part, grow: Part = None, size: tuple[int, int] = (30, 0)) -> None:
        """Lay the dialog out. `size` is in heights of a line, so that it follows the zoom."""
        parts = (self.heading, *parts, self.problem, self.buttons)
        self.setLayout(column(*parts, grow=grow, margin=18, gap=12))
        self.ensurePolished()
        line, room = self.fontMetrics().height(), self.screen().availableSize() * 0.92
        width = min(size[0] * line, room.width())
        needed = max(size[1] * line, self.heightForWidth(width), self.minimumSizeHint().height())
        self.resize(width, min(needed, room.height()))

    def fit_height(self) -> None:
        """Follow parts that have come or gone. By itself, Qt only ever makes a dialog taller."""
        if layout := self.layout():
            layout.activate()
            needed = max(self.heightForWidth(self.width()), self.minimumSizeHint().height())
            self.resize(self.width(), needed)

    def grow_by(self, lines: int) -> None:
        """Make room for more, and stay on the screen."""
        screen, more = self.screen().availableGeometry(), lines * self.fontMetrics().height()
        height = min(self.height() + more, round(screen.height() * 0.92))
        self.resize(self.width(), height)
        if self.isVisible():
            self.move(self.x(), max(screen.top(), self.y() - more // 2))

    def offer(self, verb: str, action: Callable[[], object]) -> None:
        """Name the main button. A CuratorError from `action` is shown under the fields."""
        self.primary.setText(verb)
        self._action = action

    def offer_and_close(self, verb: str, then: Callable[[], object]) -> None:
        self.offer(verb, lambda: self.leave(then))

    def leave(self, then: Callable[[], object]) -> None:
        """Close first, so that what follows can open a dialog of its own."""
        parent = self.parentWidget()
        assert parent is not None
        self.accept()
        with presenting_errors(parent):
            then()

    def complain(self, problem: str) -> None:
        """Show a problem under the fields, or with no text hide it."""
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        # Qt makes room for one more line, and cuts off the others of a wrapped text.
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def fail(self, error: CuratorError) -> None:
        self.complain("" if isinstance(error, Cancelled) else str(error))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F1 and (help := help_for(self)):
            with presenting_errors(self):
                help.explain(self)
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # the Enter that opened the dialog may still be down
            self.primary.click()

    def _submit(self) -> None:
        self.complain("")
        try:
            self._action()
        except CuratorError as error:
            self.complain(str(error))


class Message(Dialog):
    """A text to read, perhaps with details to copy."""

    def __init__(self, parent: QWidget, title: str, text: str, details: str = "") -> None:
        super().__init__(parent, title)
        self.text = Label(text, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.cancel.hide()
        if details:
            box = named(QPlainTextEdit(details, readOnly=True), "Details")
            self.compose(self.text, box, grow=box, size=(40, 22))
        else:
            self.compose(self.text)
        self.primary.setFocus()


def present(parent: QWidget, error: BaseException, title: str = "That did not work") -> None:
    """Show an error. Every one that the curator sees comes through here."""
    if isinstance(error, Cancelled):
        return
    if isinstance(error, CuratorError):
        text, details = str(error), ""
    elif isinstance(error, OSError) and error.strerror:
        text, details = ": ".join(filter(None, (str(error.filename or ""), error.strerror))), ""
    else:
        title = "Curator ran into a fault of its own"
        text = "Decisions shown as saved are safe. Please pass these details to its maintainers."
        details = "".join(traceback.format_exception(error))
    # A fault in a timer or in painting comes back many times a second.
    shown = (
        message_box
        for message_box in parent.window().findChildren(Message)
        if message_box.isVisible()
    )
    if not any(message_box.text.text() == text for message_box in shown):
        Message(parent, title, text, details).open()


@contextmanager
def presenting_errors(parent: QWidget) -> Iterator[None]:
    """Present what a user can mend. Bugs go on to `sys.excepthook`, which presents them too."""
    try:
        yield
    except (CuratorError, OSError) as error:
        present(parent, error)
