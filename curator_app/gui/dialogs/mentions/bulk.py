"""The preview of a bulk accept, where any row can be unticked."""

from __future__ import annotations

from PySide6.QtWidgets import QSpinBox

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.ontology.concept_list import percent
from curator_app.gui.prompts.dialog import Dialog
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label
from curator_app.gui.widgets.row_list import TickList
from curator_app.linking.methods import DEFAULT_METHOD
from curator_app.review.deciding import bulk
from curator_app.review.deciding.bulk import BulkRow
from curator_app.review.queue_index import QueueIndex
from curator_app.review.sheet_wording import counted_values, in_context, times

FIRST_THRESHOLD = 95
NO_CONFIDENCE = "Only the recommended method says how likely its proposals are."
HINT = (
    "Untick what looks wrong, with Space or a click. Doubtful rows, marked !, start unticked. "
    "Afterwards you check a random sample, which gives the error rate of the whole batch."
)


class BulkList(TickList[BulkRow]):
    def __init__(self, index: QueueIndex) -> None:
        super().__init__("Proposals to accept")
        self._index = index
        self.unticked: set[int] = set()

    def paint_row(self, row: BulkRow, number: int, lines: list[Line]) -> None:
        scheme, line = colours(), lines[0]
        line.tick_box(ticked=number not in self.unticked)
        line.symbol("!" if row.doubtful else "", scheme.warning)
        line.text(percent(row.confidence), scheme.muted, at_end=True)
        line.chip(times(self._index, row.count), at_end=True)
        line.cell(row.text, self.viewport().width() * 0.34)
        line.text("→", scheme.muted)
        line.text(" + ".join(row.labels), bold=True)
        line.text(" + ".join(row.concepts), scheme.muted, small=True)

    def describe(self, row: BulkRow) -> str:
        return f"{row.text} as {' + '.join(row.labels)}, {percent(row.confidence)}"


class BulkDialog(Dialog):
    def __init__(self, driver: Driver) -> None:
        super().__init__(driver.owner, "Bulk accept")
        self._driver = driver
        self._rows: list[BulkRow] = []
        self._verdicts: dict[tuple[str, tuple[str, ...]], bool] = {}
        """The curator's own ticks, which outlast a change of the threshold."""
        self.threshold = QSpinBox(minimum=50, maximum=99, value=FIRST_THRESHOLD, suffix="%")
        self.threshold.setAccessibleName("Least confidence")
        self.threshold.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.list = BulkList(driver.session.index)
        advice = (
            "Try a lower figure."
            if driver.session.index.method == DEFAULT_METHOD
            else NO_CONFIDENCE
        )
        noun = "value" if driver.session.index.only_sheets else "mention"
        self.list.empty_text = f"No open {noun} in this queue has so likely a proposal.\n{advice}"
        self.context = Label(wrap=True)
        self.context.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self.list.moved.connect(self._show_context)
        self.threshold.valueChanged.connect(self._preview)
        self.list.toggled.connect(self._toggle)
        self.offer_and_close("Accept", self._accept)
        limit = row(
            Label("Accept the proposals that are at least"), self.threshold, Label("likely"), None
        )
        hint = Label(HINT, "muted", wrap=True)
        self.compose(limit, self.list, self.context, hint, grow=self.list, size=(64, 42))
        self._preview()
        self.list.setFocus()

    def _preview(self) -> None:
        self._rows = bulk.preview(self._driver.session.navigator, self.threshold.value() / 100)
        self.list.show_rows(self._rows)
        self._show_ticks()
        self._show_context()

    def _show_context(self) -> None:
        self.context.clear()
        if chosen := self.list.highlighted:
            index = self._driver.session.index
            self.context.setText(in_context(index, index.states[chosen.mentions[0]]))

    def _is_ticked(self, row: BulkRow) -> bool:
        return self._verdicts.get((row.mentions[0], row.concepts), not row.doubtful)

    def _toggle(self, number: int) -> None:
        chosen = self._rows[number]
        self._verdicts[chosen.mentions[0], chosen.concepts] = not self._is_ticked(chosen)
        self._show_ticks()

    def _show_ticks(self) -> None:
        self.list.unticked = {n for n, row in enumerate(self._rows) if not self._is_ticked(row)}
        self.list.viewport().update()
        index, ticked = self._driver.session.index, list(filter(self._is_ticked, self._rows))
        amount = counted(sum(row.count for row in ticked), "mention")
        if index.only_sheets:
            states = (index.states.get(id) for row in ticked for id in row.mentions)
            amount = counted_values(index, filter(None, states))
        self.primary.setText(f"Accept {amount}")
        self.primary.setEnabled(bool(ticked))

    def _accept(self) -> None:
        ticked = list(filter(self._is_ticked, self._rows))
        self._driver.do(lambda: bulk.accept_rows(self._driver.session.navigator, ticked))
