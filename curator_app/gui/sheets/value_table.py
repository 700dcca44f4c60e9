"""The table of a sheet's values, with the buttons that decide many of them at once."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from curator_app.files.text import counted
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.sheets.value_list import HowSelected, ValueHeader, ValueList
from curator_app.gui.widgets.layout import column, row
from curator_app.gui.widgets.plain import OneLine, button, shortened, tip, without_mnemonics
from curator_app.review.queue_filter import Order

LONGEST_OFFER = 64


class ValueTableView(QWidget):
    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self._driver = driver
        self._navigator = navigator = driver.session.navigator
        self._revision = -1
        self.list = ValueList(navigator.index.type_number)
        self.header = ValueHeader(self.list)
        self.summary = OneLine(look="muted")
        self.offer = button("", self.take_offer, "link")
        self.accept = button("", self.accept_in_view, "link")
        for link in (self.offer, self.accept):
            link.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        above = row(self.summary, self.offer, self.accept, grow=self.summary, gap=14)
        above.setContentsMargins(6, 0, 0, 4)
        self.setLayout(column(above, self.header, self.list, grow=self.list, gap=0))

        self.list.chosen.connect(self._choose)
        self.list.stepped.connect(self.step)
        self.list.field_stepped.connect(self.step_field)
        self.list.view_changed.connect(self._look)
        self.header.clicked.connect(self._sort)

    def refresh(self) -> None:
        """It scrolls only to follow the curator out of view."""
        if (table := self._navigator.table) is None:
            self.list.show_rows(())
            return
        values, sets = self.list, self._navigator.index.sheets.field_sets
        values.fields = table.fields
        values.most_fields = len(table.fields) or max(map(len, sets), default=1)
        values.empty_text = self._navigator.summary()
        if values.rows is not table or self._revision != table.queue.revision:
            self._revision = table.queue.revision
            top = values.in_view.start if values.rows is table else 0
            values.show_rows(table, -1)
            values.put_on_top(top)
        if values.position != table.position:
            values.show_highlight(table.position)
        values.show_selection(table.selection)
        self.header.wanted = table.queue.filter
        self.header.update()
        self.summary.setText(self._navigator.summary() if len(table) else "")
        self._look()
        self.show_proposals()

    def show_proposals(self) -> None:
        """Follow the highlight, and the rankings that have come in."""
        self.list.update_changed()
        title = self._driver.session.part_offer.title
        shown = f"{keys.hint('repeat_fix')}  {shortened(title, LONGEST_OFFER)}"
        self.offer.setText(without_mnemonics(shown))
        self.offer.setToolTip(tip(title))
        self.offer.setVisible(bool(title))

    def step(self, by: int, extend: bool = False) -> None:
        self._driver.do(lambda: self._navigator.step(by, extend=extend))

    def step_field(self, by: int) -> None:
        self._driver.do(lambda: self._navigator.step_field(by))

    def turn_page(self, pages: int) -> None:
        in_view = self.list.in_view
        self.list.put_on_top(max(in_view.start + pages * len(in_view), 0))
        if len(in_view):
            has_moved = self.list.in_view != in_view
            line = self.list.in_view.start if has_moved or pages < 0 else in_view[-1]
            self._choose(line, "", "alone")

    def accept_in_view(self) -> None:
        """Accept those on screen, and bring the next that wait to the top."""
        before = self.list.in_view
        self._driver.do(self._driver.session.decider.accept_in_view)
        if self.list.position >= 0 and self.list.position not in before:
            self.list.put_on_top(self.list.position)

    def take_offer(self) -> None:
        self._driver.do(partial(self._driver.session.part_offer.take, self._navigator))

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        if (table := self._navigator.table) is None or table is not self.list.rows:
            return
        self._navigator.look_at(self.list.in_view)
        waiting = len(table.lines_to_accept())
        what = f"the {counted(waiting, 'open value')}" if waiting else "those"
        self.accept.setText(f"{keys.hint('accept_in_view')}  Accept {what} in view")
        self.accept.setEnabled(waiting > 0)

    def _choose(self, line: int, type: str, how: HowSelected) -> None:
        navigator = self._navigator
        ways = {
            "alone": navigator.go_to_line,
            "range": navigator.select_to,
            "toggle": navigator.toggle_line,
        }
        self._driver.do(lambda: ways[how](line, type))

    def _sort(self, order: Order, field: str) -> None:
        navigator = self._navigator
        self._driver.do(lambda: navigator.show(navigator.queue.filter.sorted_by(order, field)))
