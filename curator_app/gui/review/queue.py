"""The queue of groups, with its order and filters."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame

from curator_app.gui.deciding.contexts import STATUS_MARKS, STATUS_WORDS
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.ontology.concept_list import percent
from curator_app.gui.review.queue_filter import QueueFilterView
from curator_app.gui.sheets.value_table import ValueTableView
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.lazy_rows import LazyRows
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, button, chooser, shortened
from curator_app.gui.widgets.row_list import RowList
from curator_app.gui.widgets.search_box import MS_AFTER_TYPING, SearchBox
from curator_app.review.queue import QueueRow
from curator_app.review.queue_filter import Order, QueueFilter

QUEUES: dict[str, dict[str, Any]] = {
    "Open": {"source": "all", "status": "open"},
    "Accepted": {"source": "all", "status": "accepted"},
    "No concept": {"source": "all", "status": "no-concept"},
    "Not an entity": {"source": "all", "status": "not-an-entity"},
    "Everything": {"source": "all", "status": None},
    "Conflicts": {"source": "conflicts"},
    "Disagreements": {"source": "disagreements"},
    "Release review": {"source": "release"},
    "Audit": {"source": "audit"},
}
ORDERS: dict[str, Order] = {
    "Most repeated": "work",
    "Least sure": "confidence",
    "Reading order": "reading",
}
TABLE_ORDERS: dict[str, Order] = {
    **ORDERS,
    "By value": "value",
    "By proposal": "proposal",
    "By status": "status",
}


def _awaits_a_second_look(row: QueueRow) -> bool:
    return row.waiting > 0 and row.status not in ("open", "mixed")


class QueueList(RowList[QueueRow]):
    """One line for each group."""

    type_number: Callable[[str], int] | None = None
    """Set where the project has several types, so that each row names its own."""
    shows_chances = False
    """Set while they decide the order. Otherwise they would compete with the proposal's."""

    def paint_row(self, row: QueueRow, number: int, lines: list[Line]) -> None:
        scheme, line = colours(), lines[0]
        if _awaits_a_second_look(row):
            line.symbol("?", scheme.warning)
        elif mark := STATUS_MARKS[row.status]:
            line.symbol(mark, scheme.accent if row.status == "accepted" else scheme.muted)
        else:
            line.symbol("!" if row.doubtful else "", scheme.warning)
        if self.shows_chances and row.confidence is not None and row.status == "open":
            line.text(percent(row.confidence), scheme.muted, small=True, at_end=True)
        if row.flagged:
            line.text("⚑", scheme.danger, at_end=True)
        if self.type_number is not None:
            line.type_mark(shortened(row.type, 10), self.type_number(row.type), at_end=True)
        if row.count > 1:
            line.chip(f"×{row.count:,}", at_end=True)
        done = not row.waiting and row.status != "open"
        line.text(row.text, scheme.muted if done else "", bold=number == self.position)
        line.text(row.meaning, scheme.muted, small=True)

    def describe(self, row: QueueRow) -> str:
        facts = (
            f"{row.text} ({row.meaning})" if row.meaning else row.text,
            f"{row.type} ×{row.count:,}",
            STATUS_WORDS[row.status],
            row.signature and f"decided by {row.signature}",
            "to be checked" if _awaits_a_second_look(row) else "",
            "flagged" if row.flagged else "",
            "some contexts are doubtful" if row.doubtful else "",
        )
        return ", ".join(filter(None, facts))


class QueueView(QFrame):
    """The list of groups or the table of values, under the controls that choose and filter it."""

    finished = Signal()
    """The curator is done with the controls, and wants the keys back."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self._navigator = driver.session.navigator
        self.setProperty("look", "panel")
        self._driver = driver
        self._named: dict[int, tuple[QueueRow, QueueRow]] = {}
        self.list = QueueList("Queue")
        self.list.setSelectionMode(QueueList.SelectionMode.ExtendedSelection)
        self.which = chooser("Queue to show", QUEUES)
        self.which.setPlaceholderText("Selection")
        self.order = chooser("Order", ORDERS)
        self.text = SearchBox("Filter by text", "Filter by text")
        self.more = button("More", self._toggle_more, "quiet")
        self.more.setAccessibleName("More filters")
        self.filters = QueueFilterView(self._navigator.index)
        self.filters.hide()
        self.summary = Label(look="muted", wrap=True)
        self.table = ValueTableView(driver)
        self.view = button("", lambda: driver.do(self._navigator.toggle_table), "quiet")
        self.view.setToolTip(keys.command("toggle_table").title)
        filtering = row(self.text, self.more, self.view, gap=2)
        self._controls = column(row(self.which, self.order, gap=6), filtering, gap=6)
        lists = column(self.list, self.table)
        parts = (self._controls, self.filters, self.summary, lists)
        self.setLayout(column(*parts, grow=lists, margin=GAP, gap=6))

        self._typing = QTimer(self, singleShot=True, interval=MS_AFTER_TYPING)
        self._typing.timeout.connect(self._apply)
        for box in (self.text, self.filters.document, self.filters.concept):
            box.textEdited.connect(self._typing.start)
            box.submitted.connect(self._finish)
            box.escaped.connect(self._clear_and_finish)
            box.stepped.connect(self._step)
        for choice in (self.which, self.order):
            choice.activated.connect(self._finish)
        self.filters.chosen.connect(self._finish)
        self.filters.changed.connect(self._apply)
        self.list.moved.connect(self._go_to)

    def refresh(self, *, new_rows: bool) -> None:
        queue = self._navigator.queue
        if new_rows:
            self._show_view()
            self._show_filter(queue.filter)
        self.table.refresh()
        if self._navigator.table:
            return
        index = self._navigator.index
        several = len(+index.type_counts) > 1 and not queue.filter.type
        self.list.type_number = index.type_number if several else None
        self.list.shows_chances = queue.filter.order == "confidence"
        self.summary.setText(self._navigator.summary())
        self.summary.setVisible(len(queue) > 0)
        self.list.empty_text = "Nothing in this queue."
        if new_rows or len(self.list.rows) != len(queue):
            self.list.show_rows(LazyRows(len(queue), self._row), queue.position)
        elif self.list.position != queue.position:  # or a selection of several rows would go
            self.list.show_highlight(queue.position)
        self.list.update_changed()

    def start_filter(self) -> None:
        self.text.setFocus()
        self.text.selectAll()

    def start_more_filters(self) -> None:
        self._show_more(True)
        self.filters.type.setFocus()

    def reopen_selected(self) -> None:
        if table := self._navigator.table:
            rows = [cell for line in table.selection for cell in table.queue.lines[line]]
        else:
            rows = [index.row() for index in self.list.selectedIndexes()]
        self._driver.do(lambda: self._driver.session.reviser.reopen(rows))

    def _show_view(self) -> None:
        index, is_table = self._navigator.index, self._navigator.table is not None
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._controls.setDirection(across if is_table else down)
        self._controls.setStretch(0, 2 * is_table)
        self._controls.setStretch(1, 3 * is_table)
        self.table.setVisible(is_table)
        self.list.setVisible(not is_table)
        self.view.setText("Queue" if is_table else "Table")
        self.view.setVisible(bool(index.sheets.tables) and not index.only_sheets)
        self.filters.show_document(not is_table)
        if self.order.count() != len(orders := TABLE_ORDERS if is_table else ORDERS):
            self.order.clear()
            self.order.addItems(list(orders))
        if is_table:
            self.summary.hide()
            self.list.show_rows(())

    def _step(self, by: int) -> None:
        (self.table if self._navigator.table else self.list).step(by)

    def _row(self, number: int) -> QueueRow:
        """An accepted row names its concepts, so that a slip can be seen at a glance."""
        shown = self._navigator.queue.row(number)
        if shown.status != "accepted":
            return shown
        # The queue makes a new row only after a change, and every key compares the rows in view.
        if self._named.get(number, (None,))[0] is not shown:
            lead = self._navigator.queue.lead(number)
            labels = self._navigator.index.link_labels(lead.links, lead.type)
            self._named[number] = shown, replace(shown, meaning=f"→ {' + '.join(labels)}")
        return self._named[number][1]

    def _go_to(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.go_to(number))

    def _show_filter(self, wanted: QueueFilter) -> None:
        if self._typing.isActive():
            return
        shown = (title for title, fields in QUEUES.items() if replace(wanted, **fields) == wanted)
        self.which.setCurrentIndex(self.which.findText(next(shown, "")))
        self.order.setCurrentIndex(list(TABLE_ORDERS.values()).index(wanted.order))
        if self.text.text().strip() != wanted.text:
            self.text.setText(wanted.text)
        if replace(wanted, text="").is_filtered or not self.filters.isHidden():
            self._show_more(True)

    def _apply(self) -> None:
        self._typing.stop()
        earlier = self._navigator.queue.filter
        wanted = replace(
            self.filters.applied_to(earlier),
            **QUEUES.get(self.which.currentText(), {}),
            text=self.text.text().strip(),
        )
        if (order := TABLE_ORDERS[self.order.currentText()]) != wanted.order:
            wanted = wanted.sorted_by(order)
        if wanted.asks_who_or_when and (wanted.source, wanted.status) == ("all", "open"):
            # Nobody has decided an open mention, so the later of the two choices holds.
            if earlier.asks_who_or_when:
                wanted = replace(wanted, curator="", since="", until="")
            else:
                wanted = replace(wanted, status=None)
        self._driver.do(lambda: self._navigator.show(wanted))

    def _finish(self) -> None:
        self._apply()
        self.finished.emit()

    def _clear_and_finish(self) -> None:
        if isinstance(box := self.sender(), SearchBox) and box.text():
            box.clear()
            self._apply()
        self.finished.emit()

    def _toggle_more(self) -> None:
        self._show_more(self.filters.isHidden())
        if self.filters.isHidden():
            self._finish()

    def _show_more(self, shown: bool) -> None:
        """A filter that cannot be seen must not apply."""
        self.filters.show_filter(self._navigator.queue.filter if shown else QueueFilter())
        self.filters.setVisible(shown)
        self.more.setText("Fewer" if shown else "More")
