"""The document around the mention, and the group's other contexts with their tick boxes."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from curator_app.corpus.sheets.model import place_of
from curator_app.gui.deciding.contexts import RemarksView
from curator_app.gui.deciding.marked_text import MarkedTextView
from curator_app.gui.driver import Driver
from curator_app.gui.sheets.missing_words import MissingWordList
from curator_app.gui.sheets.row_table import ColumnPicker, RowTable
from curator_app.gui.widgets.layout import column, panel, row, split
from curator_app.gui.widgets.lazy_rows import LazyRows
from curator_app.gui.widgets.plain import Label, OneLine, button, one_line, shortened, tip
from curator_app.project import MentionState
from curator_app.review.group import Occurrence
from curator_app.review.sheets.navigator import TableNavigator
from curator_app.review.sheets.row_columns import RowColumns


class MentionGroupView(QWidget):
    """The focused mention in its document, above the list of the group's contexts.

    Under the table of values it is that list alone, but for while a span is drawn.
    """

    def __init__(self, driver: Driver, navigator: TableNavigator) -> None:
        super().__init__()
        self._navigator = navigator
        self._driver = driver
        self.title = OneLine(look="heading")
        self.place = Label(look="muted")
        self.text = MarkedTextView(navigator.index.type_number)
        self.remarks = RemarksView()
        self.count = OneLine(look="heading")
        self.list = RowTable("The same mention elsewhere")
        self.words = MissingWordList(driver, navigator)
        for rows in (self.list, self.words):  # so that a remark takes no line from the table
            rows.setMinimumHeight(rows.height_of(1))
        self._row_columns = RowColumns(navigator.index)
        self._pick = button("Columns…", self.pick_columns, "quiet")
        self._pick.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._hint = Label("Shift+↑↓ look  ·  Space ticks", "muted")
        header = row(self.title, self.place, grow=self.title)
        self._above = above = panel(header, self.text, self.remarks, grow=self.text)
        table = column(self.list.header, self.list, grow=self.list, gap=0)
        lists = row(self.words, table, grow=table)
        self.division = OneLine(look="muted")
        self.value_remarks = RemarksView()
        heading = row(self.count, self.division, self._hint, self._pick, gap=12)
        heading.setStretch(0, 1)
        heading.setStretch(1, 1)
        self._others = panel(heading, self.value_remarks, lists, grow=lists)
        shares = ((above, 58), (self._others, 42))
        self.splitter = split("contexts", Qt.Orientation.Vertical, *shares)
        self.setLayout(column(self.splitter))

        self.text.editing_changed.connect(self._show_remarks)
        self.text.mention_clicked.connect(self._go_to_mention)
        self.list.moved.connect(self._focus)
        self.list.toggled.connect(self._toggle)

    @property
    def here(self) -> Occurrence:
        """The mention whose document is shown."""
        return self.list.rows[self.list.position]

    def tick(self) -> None:
        if len(self.list.rows) > 1:  # a lone context shows no tick box
            self._toggle(self.list.position)

    def tick_only(self) -> None:
        group = self._navigator.group
        if group is None:
            return
        if group.ticked_count == 1 and self.here.ticked:
            self._driver.do(lambda: self._navigator.tick_all(True))
        else:
            self._driver.do(lambda: self._navigator.tick_only(self.list.position))

    def pick_columns(self) -> None:
        """Ask which of a sheet's columns the table shows."""
        group = self._navigator.group
        if group is None or not (header := list(self.here.cells)):
            self._driver.say("Only the rows of a sheet have columns.")
            return

        def show(names: list[str]) -> None:
            self._row_columns.pick(header, names)
            self.refresh()

        ColumnPicker(self, header, self._row_columns.picked(group.in_place), show).open()

    def refresh(self) -> None:
        group = self._navigator.group
        if group is None:
            self.list.show_rows([])
            return
        here = group.occurrence(group.focus)
        self.title.setText(here.text)
        row_number = place_of(here.document)[1] if here.cells else 0
        place = f"row {row_number:,}" if row_number else shortened(one_line(here.paper), 36)
        self.place.setText(f"in {place}")
        self.place.setToolTip(tip(here.document))
        self.list.show_rows(LazyRows(len(group), group.occurrence), group.focus)
        picked, state = self._row_columns, group.in_place
        self.list.show_columns([picked.own(state), *picked.others(state)] if here.cells else ())
        self._pick.setVisible(bool(here.cells))
        self.words.refresh()
        contexts = "rows" if here.cells else "contexts"
        ticked = f"{group.ticked_count:,} of {len(group):,} {contexts} ticked"
        in_table = self._navigator.table is not None
        self.count.setText(here.text if in_table else ticked)
        told = (_division(state), ticked if len(group) > 1 else "")
        self.division.setText("  ·  ".join(filter(None, told)))
        self.division.setVisible(in_table)
        self._hint.setVisible(not in_table)
        if len(group) == 1 and self.list.hasFocus() and not in_table:
            self.text.setFocus()  # or Qt would hand the keys to the next widget, a drop-down list
        self._show_remarks(False)
        self.text.show_text(self._navigator.index.marked_text(here.document), group)

    def refresh_marks(self) -> None:
        """Show new mentions in the text, and leave its scrolling and a span being drawn alone."""
        if group := self._navigator.group:
            self.text.update_marks(
                self._navigator.index.marked_text(group.in_place.document), group
            )

    def _show_remarks(self, editing: bool) -> None:
        in_table, here = self._navigator.table is not None, self.list.highlighted
        self.remarks.show_remarks(here, editing=editing)
        self.value_remarks.show_remarks(here if in_table else None)
        self._above.setVisible(editing or not in_table)
        self._others.setVisible(not editing if in_table else len(self.list.rows) > 1)
        if editing:
            self.text.setFocus()

    def _go_to_mention(self, mention: str) -> None:
        self._driver.do(lambda: self._navigator.go_to_mention(mention))

    def _focus(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.focus(number))

    def _toggle(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.toggle(number))


def _division(state: MentionState) -> str:
    """Which words the current field took, and which no field did."""
    if state.words is None:
        return ""
    took = f"{state.type} takes “{state.words}”" if state.words else f"no word for {state.type}"
    return f"{took}  ·  left over: {state.leftover}" if state.leftover else took
