"""The choice of the method that makes the proposals."""

from __future__ import annotations

from curator_app.gui.driver import Driver
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import panel
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label
from curator_app.gui.widgets.row_list import RowList
from curator_app.linking.methods import METHOD_NAMES
from curator_app.review.method_names import PLAIN_NAMES

HINT = "The open mentions get new proposals. Your decisions stay as they are."


class MethodList(RowList[str]):
    """Each has its name on the command line beside it, which reports use too."""

    lines = 2

    def __init__(self, in_use: str) -> None:
        super().__init__("Methods")
        self._in_use = in_use

    def paint_row(self, row: str, number: int, lines: list[Line]) -> None:
        scheme, (title, purpose) = colours(), PLAIN_NAMES[row]
        lines[0].text(row, scheme.muted, small=True, at_end=True)
        lines[0].text(title, bold=True)
        lines[0].chip("in use" if row == self._in_use else "", scheme.accent)
        lines[1].text(purpose, scheme.muted, small=True)

    def describe(self, row: str) -> str:
        return f"{'. '.join(PLAIN_NAMES[row])}{' In use.' * (row == self._in_use)}"


class MethodDialog(Dialog):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "How proposals are made")
        control = driver.session.control
        self.list = MethodList(control.method)
        listed = panel(self.list)
        self.compose(Label(HINT, "muted", wrap=True), listed, grow=listed, size=(38, 32))
        known = control.method in METHOD_NAMES
        self.list.show_rows(METHOD_NAMES, METHOD_NAMES.index(control.method) if known else 0)
        self.offer_and_close(
            "Use it",
            lambda: driver.do(lambda: control.set_method(METHOD_NAMES[self.list.position])),
        )
        self.list.doubleClicked.connect(self.primary.click)
        self.list.setFocus()
