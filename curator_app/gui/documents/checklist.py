"""Beside the document: the checklist of its concepts."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from curator_app.files.text import counted
from curator_app.gui.deciding.contexts import STATUS_MARKS, STATUS_WORDS
from curator_app.gui.driver import Driver
from curator_app.gui.keyboard import keys
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import GAP, column, row
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import OneLine, button
from curator_app.gui.widgets.row_list import TickList
from curator_app.review.documents.checklist import Checklist, ChecklistRow
from curator_app.review.documents.ticked_rows import accept_ticked
from curator_app.review.queue_index import QueueIndex

_MARGIN = 1.25
"""The room of a tick box, in lines."""


class ChecklistRows(TickList[ChecklistRow]):
    """A concept with its texts, and under it one of them in its context."""

    lines = 2
    padding = 1

    def __init__(self, index: QueueIndex) -> None:
        super().__init__("The concepts of this document")
        self._index = index

    @property
    def in_view(self) -> range:
        """The rows that are wholly on screen."""
        if not self.rows or not self.isVisible():
            return range(0)
        first = max(self.rowAt(0), 0)
        first += self.rowViewportPosition(first) < 0
        cut = self.rowAt(self.viewport().height())
        return range(first, len(self.rows) if cut < 0 else cut)

    def put_on_top(self, number: int) -> None:
        self.executeDelayedItemsLayout()
        self.scrollTo(self.model().index(number, 0), self.ScrollHint.PositionAtTop)

    def paint_row(self, row: ChecklistRow, number: int, lines: list[Line]) -> None:
        scheme, (line, below) = colours(), lines
        width = _MARGIN * self.fontMetrics().height() - GAP
        mark = line.column(width)
        below.skip(width)
        if row.ticked is not None:
            mark.tick_box(ticked=row.ticked)
        else:
            colour = scheme.accent if row.status == "accepted" else scheme.muted
            mark.symbol(STATUS_MARKS[row.status] or "○", colour)
        count = f"{row.open:,} of {row.count:,}" if row.status == "mixed" else f"×{row.count:,}"
        line.text(count, scheme.muted, small=True, at_end=True)
        is_first_of_type = not number or self.rows[number - 1].type != row.type
        if is_first_of_type and len(+self._index.type_counts) > 1:
            line.type_mark(row.type, self._index.type_number(row.type), at_end=True)
        if not row.ticked:
            below.text(row.doubt, scheme.warning, small=True, at_end=True)
        is_refused = row.status == "not-an-entity"
        line.label(row.label, "", "" if row.open else scheme.muted, struck=is_refused)
        line.text(row.texts, scheme.muted, small=True)
        below.mention(*row.context, self._index.type_number(row.type))

    def describe(self, row: ChecklistRow) -> str:
        before, text, after = row.context
        standing = f"{row.open:,} open" if row.status == "mixed" else STATUS_WORDS[row.status]
        tick = {True: "ticked", False: "not ticked", None: ""}[row.ticked]
        written = f"written as {row.texts}" if row.texts else ""
        facts = (f"{row.label} ×{row.count:,}", row.type, standing, tick, row.doubt, written)
        signed = f"\nDecided by {row.signature}" if row.signature else ""
        return f"{', '.join(filter(None, facts))}\n{before}[{text}]{after}{signed}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the highlighted row counts as a move too, to the row's next mention."""
        number = self.indexAt(event.position().toPoint()).row()
        is_again = number == self.position >= 0 and event.button() == Qt.MouseButton.LeftButton
        if is_again and event.position().x() >= self.rowHeight(number):
            self.moved.emit(number)
        else:
            super().mousePressEvent(event)


class ChecklistView(QFrame):
    """Moving to a row goes to its mention."""

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.setProperty("look", "panel")
        self._driver = driver
        self._navigator = navigator = driver.session.documents
        self._drawn: tuple[Checklist | None, int] = (None, 0)
        self._had_ticks = False
        self._current: str | None = None
        self.list = ChecklistRows(navigator.index)
        self.progress = OneLine(look="heading")
        self.accept = button("", self.accept_ticked, "link")
        self.accept.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.accept.setToolTip(keys.command("accept_ticked").title)
        header = row(self.progress, self.accept, grow=self.progress)
        self.setLayout(column(header, self.list, grow=self.list, margin=GAP, gap=4))
        self.list.moved.connect(self._go_to)
        self.list.toggled.connect(self.toggle)
        self.list.verticalScrollBar().valueChanged.connect(self._show_reach)

    def refresh(self) -> None:
        """It scrolls only to follow the curator out of view, or to show its first ticked rows."""
        navigator, checklist = self._navigator, self._navigator.checklist
        earlier, self._drawn = self._drawn, (checklist, checklist.revision)
        left, self._current = self._current, navigator.focused_id
        if earlier == self._drawn and left == self._current:
            return
        bar, position = self.list.verticalScrollBar(), checklist.row_of(self._current)
        top, in_view = bar.value(), self.list.in_view
        waiting = f"Ranking {counted(len(checklist.awaited), 'text')}…"
        self.list.empty_text = waiting if checklist.awaited else "Nothing is marked yet."
        self.list.show_rows(checklist, -1 if position is None else position)
        if earlier[0] is not checklist:
            self._had_ticks = False
        elif left == self._current or position is None or position in in_view:
            self.list.executeDelayedItemsLayout()
            bar.setValue(top)
        if not self._had_ticks:
            self._had_ticks = self._show_ticked()
        if navigator.document is not None:
            shown = navigator.documents.describe(navigator.document)
            self.progress.setText(f"{shown.decided:,} of {shown.mentions:,} decided")
            self.setVisible(shown.mentions > 0)
        self._show_reach()

    def accept_ticked(self) -> None:
        """Accept those in view, and then bring the next ticked or open ones into view."""
        self._driver.do(lambda: accept_ticked(self._navigator, self.list.in_view))
        if not self._show_ticked() and self.list.position >= 0:
            self.list.put_on_top(self.list.position)
        self._show_reach()

    def toggle(self, number: int) -> None:
        self._had_ticks = True
        self._driver.do(lambda: self._navigator.toggle_row(number))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_reach()

    def _show_ticked(self) -> bool:
        ticked = self._navigator.checklist.ticked()
        if ticked and not set(ticked).issubset(self.list.in_view):
            self.list.put_on_top(ticked[0])
        return bool(ticked)

    def _show_reach(self) -> None:
        checklist = self._drawn[0]
        ticked = checklist.ticked() if checklist else []
        here = sum(map(self.list.in_view.__contains__, ticked))
        of_all = f" of {len(ticked):,}" if here < len(ticked) else ""
        what = f"Accept {here:,}{of_all} ticked" if here else f"Show {len(ticked):,} ticked"
        self.accept.setText(f"{keys.hint('accept_ticked')}  {what if ticked else 'Accept ticked'}")
        self.accept.setEnabled(bool(ticked))

    def _go_to(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.go_to_row(number))
