"""Telling and asking. Every error that the curator sees goes through `present`."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QWidget

from curator_app.errors import Cancelled, CuratorError
from curator_app.gui.dialogs.dialog import Dialog
from curator_app.gui.widgets.plain import ENTER_KEYS, Label, line_edit, named


class Message(Dialog):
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


def tell(parent: QWidget, title: str, text: str, details: str = "") -> None:
    Message(parent, title, text, details).open()


def ask(parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object]) -> None:
    question = Message(parent, title, text)
    question.cancel.show()
    question.offer_and_close(verb, then)
    question.open()


def ask_text(
    parent: QWidget, title: str, hint: str, text: str, then: Callable[[str], object]
) -> None:
    dialog = Dialog(parent, title)
    box = line_edit(title, text=text)
    dialog.compose(Label(hint, "muted", wrap=True), box)
    dialog.offer_and_close("Save", lambda: then(box.text().strip()))
    dialog.open()


class _TypeBox(QComboBox):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            event.ignore()  # an editable box would keep Enter from the dialog
        else:
            super().keyPressEvent(event)


class TypeDialog(Dialog):
    """Choose a mention type, or type a new one."""

    def __init__(
        self, parent: QWidget, title: str, types: Sequence[str], first: str, *more: QWidget
    ) -> None:
        super().__init__(parent, title)
        self.box = named(_TypeBox(editable=True), "Mention type")
        self.box.addItems(list(types))
        self.box.setCurrentIndex(max(self.box.findText(first), 0))
        hint = Label("Up and Down choose a mention type, or type a new one.", "muted", wrap=True)
        self.compose(hint, self.box, *more)
        self.box.setFocus()
        if (editor := self.box.lineEdit()) is not None:
            editor.selectAll()

    def type(self) -> str:
        if not (chosen := self.box.currentText().strip()):
            raise CuratorError("Give the type a name, such as Disease or Species.")
        return chosen


def ask_type(
    parent: QWidget, title: str, types: Sequence[str], first: str, then: Callable[[str], object]
) -> None:
    dialog = TypeDialog(parent, title, types, first)
    dialog.offer("Save", lambda: dialog.leave(partial(then, dialog.type())))
    dialog.open()


def present(parent: QWidget, error: BaseException, title: str = "That did not work") -> None:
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
    shown = (each for each in parent.window().findChildren(Message) if each.isVisible())
    if not any(each.text.text() == text for each in shown):
        tell(parent, title, text, details)


@contextmanager
def presenting_errors(parent: QWidget) -> Iterator[None]:
    """Present what a user can mend. Bugs go on to `sys.excepthook`, which presents them too."""
    try:
        yield
    except (CuratorError, OSError) as error:
        present(parent, error)
