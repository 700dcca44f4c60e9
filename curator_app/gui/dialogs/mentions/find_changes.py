"""The list of finds that the finder has withdrawn or added, where one key takes a change back."""

from __future__ import annotations

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.project.decisions.found import ChangedText
from curator_app.review.group import excerpt
from curator_app.review.queue_index import QueueIndex

HINT = (
    "As the finder learns, it changes the untouched finds in the unfinished documents. A text "
    "that you bring back stays open for you to decide, and is not withdrawn there again."
)


class ChangeList(RowList[ChangedText]):
    """Each text in the first of its contexts."""

    def __init__(self, index: QueueIndex) -> None:
        super().__init__("Withdrawn and added finds")
        self._index = index

    def paint_row(self, row: ChangedText, number: int, lines: list[Line]) -> None:
        line, first = lines[0], row.mentions[0]
        line.text(row.change, colours().muted, at_end=True)
        line.chip(f"×{len(row.mentions):,}", at_end=True)
        line.chip(shortened(first.type, 16), at_end=True)
        line.excerpt(*excerpt(self._index.document(first.document), first))

    def describe(self, row: ChangedText) -> str:
        return f"{row.text}, {row.change} in {counted(len(row.mentions), 'place')}"


class FindChangesDialog(Dialog):
    """The list is a snapshot, so no row moves while the finder goes on learning."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "Withdrawn and added finds")
        self._driver = driver
        self.list = ChangeList(driver.session.index)
        self.list.empty_text = "The finder has changed nothing since the project was opened."
        self.list.show_rows(driver.session.find_changes.texts())
        self.list.moved.connect(self._name_the_key)
        self.offer_and_close("Bring back", self._take_back)
        self.compose(self.list, Label(HINT, "muted", wrap=True), grow=self.list, size=(64, 42))
        self._name_the_key()
        self.list.setFocus()

    def _name_the_key(self) -> None:
        self.primary.setEnabled(bool(self.list.rows))
        if row := self.list.highlighted:
            verb = "Bring back" if row.withdrawn else "Turn down"
            self.primary.setText(f"{verb} {counted(len(row.mentions), 'mention')}")

    def _take_back(self) -> None:
        if row := self.list.highlighted:
            session = self._driver.session
            self._driver.do(lambda: session.find_changes.take_back(session.current, row))
