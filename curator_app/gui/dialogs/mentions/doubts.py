"""The list of doubtful finds, where the wrong ones are turned down together."""

from __future__ import annotations

from PySide6.QtWidgets import QSpinBox

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.ontology.concept_list import percent
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, named, shortened
from curator_app.gui.widgets.row_list import TickList
from curator_app.review.finding.doubts import HIGHEST_SCORE, DoubtfulText, doubtful_texts, turn_down
from curator_app.review.group import excerpt
from curator_app.review.queue_index import QueueIndex

FIRST_THRESHOLD = 50
HINT = (
    "Tick what is not a mention, with Space or a click. That turns down all the places that "
    "are counted here. The others stay open, for you to decide in their documents."
)


class DoubtList(TickList[DoubtfulText]):
    """Each text in the first of its contexts."""

    def __init__(self, index: QueueIndex) -> None:
        super().__init__("Doubtful finds")
        self._index = index
        self.ticked: set[int] = set()

    def paint_row(self, row: DoubtfulText, number: int, lines: list[Line]) -> None:
        line = lines[0]
        line.tick_box(ticked=number in self.ticked)
        line.text(percent(row.score), colours().muted, at_end=True)
        line.chip(f"×{len(row.mentions):,}", at_end=True)
        line.chip(shortened(row.type, 16), at_end=True)
        line.excerpt(*excerpt(self._index.document(row.mentions[0].document), row.mentions[0]))

    def describe(self, row: DoubtfulText) -> str:
        return f"{row.text} as {row.type}, {percent(row.score)}"


class DoubtsDialog(Dialog):
    """The list is a snapshot, so no row moves while the finder goes on learning."""

    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "Doubtful finds")
        self._driver = driver
        self._rows = doubtful_texts(driver.session.index)
        self._chosen: dict[int, bool] = {}
        """The curator's own ticks, which outlast a change of the threshold."""
        highest = round(100 * HIGHEST_SCORE)
        self.threshold = named(
            QSpinBox(maximum=highest, value=FIRST_THRESHOLD, suffix="%"), "Tick those below"
        )
        self.threshold.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.list = DoubtList(driver.session.index)
        self.list.empty_text = f"No open found mention has a score below {highest}%."
        self.list.show_rows(self._rows)
        self.threshold.valueChanged.connect(self._show_ticks)
        self.list.toggled.connect(self._toggle)
        self.offer_and_close("Turn down", self._turn_down)
        limit = row(Label("Tick the texts with a score below"), self.threshold, None)
        self.compose(
            limit, self.list, Label(HINT, "muted", wrap=True), grow=self.list, size=(64, 42)
        )
        self._show_ticks()
        self.list.setFocus()

    def _toggle(self, number: int) -> None:
        self._chosen[number] = number not in self.list.ticked
        self._show_ticks()

    def _show_ticks(self) -> None:
        below = (round(100 * doubt.score) < self.threshold.value() for doubt in self._rows)
        self.list.ticked = {n for n, low in enumerate(below) if self._chosen.get(n, low)}
        self.list.viewport().update()
        mentions = sum(len(self._rows[number].mentions) for number in self.list.ticked)
        self.primary.setText(f"Turn down {counted(mentions, 'mention')}")
        self.primary.setEnabled(mentions > 0)

    def _turn_down(self) -> None:
        ticked = [self._rows[number] for number in sorted(self.list.ticked)]
        self._driver.do(lambda: turn_down(self._driver.session.current, ticked))
