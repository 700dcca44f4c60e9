"""The document around the mention, and the group's other contexts with their tick boxes."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from curator_app.gui.deciding.marked_text import SPAN_HELP, MarkedTextView
from curator_app.gui.driver import Driver
from curator_app.gui.review.queue import STATUS_MARKS, STATUS_WORDS
from curator_app.gui.theme import colours
from curator_app.gui.widgets.layout import column, holder, panel, row, split
from curator_app.gui.widgets.lazy_rows import LazyRows
from curator_app.gui.widgets.line import Line
from curator_app.gui.widgets.plain import Label, OneLine, one_line, shortened, tip
from curator_app.gui.widgets.row_list import TickList
from curator_app.review.group import Occurrence
from curator_app.review.navigator import Navigator


class ContextList(TickList[Occurrence]):
    """One line for each of a group's mentions, with its tick box."""

    def paint_row(self, row: Occurrence, number: int, lines: list[Line]) -> None:
        scheme, line = colours(), lines[0]
        line.tick_box(ticked=row.ticked)
        if mark := STATUS_MARKS[row.status]:
            line.symbol(mark, scheme.accent)
        else:
            line.symbol("!" if row.doubt else "", scheme.warning)
        line.text("⚑" if row.flagged else "", scheme.danger, at_end=True)
        line.chip("note" if row.comment else "", at_end=True)
        if row.status != "open":
            line.chip(shortened(_verdict(row), 26), scheme.accent, at_end=True)
        line.excerpt(row.before, row.text, row.after)

    def describe(self, row: Occurrence) -> str:
        state = "Ticked" if row.ticked else "Not ticked"
        excerpt = f"{row.before}[{row.text}]{row.after}"
        return "\n".join([f"{state}, document {row.document}", excerpt, *_remarks(row)])


class MentionGroupView(QWidget):
    """The focused mention in its document, above the list of the group's contexts."""

    def __init__(self, driver: Driver, navigator: Navigator) -> None:
        super().__init__()
        self._navigator = navigator
        self._driver = driver
        self.title = OneLine(look="heading")
        self.type = Label(look="tag")
        self.place = Label(look="muted")
        self.text = MarkedTextView()
        self.remarks = Label(wrap=True)
        self._notice = holder(row(self.remarks, margin=6), "notice")
        self.count = OneLine(look="heading")
        self.list = ContextList("The same mention elsewhere")
        hint = Label("Shift+↑↓ look  ·  Space ticks", "muted")
        header = row(self.type, self.title, self.place, grow=self.title)
        above = panel(header, self.text, self._notice, grow=self.text)
        self._others = panel(row(self.count, hint, grow=self.count), self.list, grow=self.list)
        shares = ((above, 58), (self._others, 42))
        self.setLayout(column(split("contexts", Qt.Orientation.Vertical, *shares)))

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

    def refresh(self) -> None:
        group = self._navigator.group
        if group is None:
            self.list.show_rows([])
            return
        here = group.occurrence(group.focus)
        self.title.setText(here.text)
        self.type.setText(shortened(one_line(here.type), 24))
        self.place.setText(f"in {shortened(one_line(here.document), 26)}")
        self.place.setToolTip(tip(here.document))
        self.list.show_rows(LazyRows(len(group), group.occurrence), group.focus)
        self.count.setText(f"{group.ticked_count:,} of {len(group):,} contexts ticked")
        if len(group) == 1 and self.list.hasFocus():
            self.text.setFocus()  # or Qt would hand the keys to the next widget, a drop-down list
        self._others.setVisible(len(group) > 1)
        self._show_remarks(False)
        self.text.show_text(self._navigator.index.marked_text(here.document), here.spans)

    def _show_remarks(self, editing: bool) -> None:
        here = self.list.highlighted
        remarks = [SPAN_HELP] if editing else _remarks(here) if here else []
        self.remarks.setText("\n".join(shortened(remark, 240) for remark in remarks))
        self._notice.setVisible(bool(remarks))

    def _go_to_mention(self, mention: str) -> None:
        self._driver.do(lambda: self._navigator.go_to_mention(mention))

    def _focus(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.focus(number))

    def _toggle(self, number: int) -> None:
        self._driver.do(lambda: self._navigator.toggle(number))


def _verdict(mention: Occurrence) -> str:
    return " + ".join(mention.labels) or STATUS_WORDS[mention.status]


def _remarks(mention: Occurrence) -> list[str]:
    how = f" ({mention.how})" if mention.how else ""
    remarks = (
        f"Decided{how}: {_verdict(mention)}" if mention.status != "open" else "",
        f"Doubtful: {mention.doubt}" if mention.doubt else "",
        "Flagged" if mention.flagged else "",
        f"Comment: {mention.comment}" if mention.comment else "",
    )
    return [remark for remark in remarks if remark]
