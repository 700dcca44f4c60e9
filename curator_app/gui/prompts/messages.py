"""Telling the curator something, and asking for a yes, a text or a type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

from curator_app.errors import CuratorError
from curator_app.gui.prompts.dialog import Dialog, Message
from curator_app.gui.widgets.plain import ENTER_KEYS, Label, line_edit, named


def tell(parent: QWidget, title: str, text: str, details: str = "") -> None:
    Message(parent, title, text, details).open()


def ask(parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object]) -> None:
    """Call `then` if the curator presses the button called `verb`."""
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
