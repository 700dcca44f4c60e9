"""A read-only text of any length, of which only the part near the view is laid out."""

from __future__ import annotations

from typing import cast

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextLine,
)
from PySide6.QtWidgets import QScrollBar, QTextEdit

from curator_app.gui.widgets.offsets import Offsets
from curator_app.gui.widgets.plain import restyle

Stretch = tuple[int, int]
"""Start and exclusive end, in code points of the whole text."""

LINE_HEIGHT = 132
LEAST_REACH = 2000
"""So many characters are laid out on each side of the view, or a screenful if that is more."""
FURTHEST_BREAK = 1000
"""The part laid out ends with a paragraph if one ends this near, so that lines keep their words."""


class LongText(QTextEdit):
    """The part that is laid out slides along as the reader scrolls. Offsets count the whole."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setAcceptDrops(False)
        self.document().setDocumentMargin(8)
        self.source = ""
        self.part: Stretch = (0, 0)
        """What is laid out."""
        self.has_paragraphs = False
        """Each line break of the source ends a paragraph, so none is taken for a wrapped line."""
        self._offsets = Offsets("")
        self._holding_still = False
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # one layout pass
        self._bar = self.verticalScrollBar()
        self._bar.setEnabled(False)
        self._bar.rangeChanged.connect(lambda least, most: self._bar.setEnabled(most > least))
        self._bar.valueChanged.connect(self._scrolled)
        self.whole_bar = QScrollBar(self)
        """Counts characters of the whole. It covers Qt's own bar while that has only a part."""
        self.whole_bar.setAccessibleName("Place in the text")
        self.whole_bar.hide()
        self.whole_bar.valueChanged.connect(self.scroll_to)

    @property
    def top(self) -> int:
        """The offset at which the view begins."""
        return self.offset_at(QPoint(0, 0))

    @property
    def in_view(self) -> Stretch:
        return self.top, self.offset_at(self.viewport().rect().bottomRight())

    def format_part(self) -> None:
        """Called while a part is being laid out, for a subclass to choose its fonts."""

    def decorate(self) -> None:
        """Called whenever another part has been laid out, for a subclass to mark it."""

    def set_source(self, text: str, around: int = 0) -> None:
        """Show another text, laying out what is near the offset `around`."""
        self.source = text
        self._lay_out(around)

    def reveal(self, offset: int) -> None:
        """Centre a place, unless it is well within view already."""
        self._lay_out_near(offset)
        place, height = self.cursorRect(self.cursor_over((offset, offset))), self._height
        if not 2 * place.height() <= place.top() <= height - 3 * place.height():
            self._put(offset, (height - place.height()) // 2)

    def scroll_to(self, offset: int) -> None:
        """Put the line with this offset at the top, or as high as the end of the text allows."""
        if offset >= self.whole_bar.maximum() > 0:
            offset = len(self.source)
        self._lay_out_near(offset)
        self._put(offset, 0)

    def offset_at(self, point: QPoint) -> int:
        """The offset under a point of the viewport."""
        return self._offset(self.cursorForPosition(point).position())

    def selected(self) -> Stretch:
        cursor = self.textCursor()
        return self._offset(cursor.selectionStart()), self._offset(cursor.selectionEnd())

    def select(self, stretch: Stretch) -> None:
        """Select a stretch, and bring it into view."""
        self.reveal(stretch[0])
        self._set_cursor(self.cursor_over(stretch))

    def turn_page(self, by: int) -> None:
        """Scroll down by most of the view's height, or with -1 up."""
        self._bar.setValue(
            self._bar.value() + by * (self._height - 2 * self.fontMetrics().height())
        )

    def boxes(self, stretch: Stretch) -> list[QRectF]:
        """Where a stretch lies in the viewport: a rectangle for each line that it is on."""
        start, end = self._positions(stretch)
        boxes, block = [], self.document().findBlock(start)
        while start < end and block.isValid():
            layout, first = block.layout(), block.position()
            origin = layout.position() - QPointF(0, self._bar.value())
            line = layout.lineForTextPosition(start - first)
            if not line.isValid():
                break
            stop = min(end, first + line.textStart() + line.textLength())
            left, right = sorted(_x_of(line, at - first) for at in (start, stop))
            boxes.append(QRectF(left, line.y(), right - left, line.height()).translated(origin))
            start = stop
            if start >= first + block.length() - 1:
                start, block = first + block.length(), block.next()
        return boxes

    def deselect(self) -> None:
        cursor = self.textCursor()
        if cursor.hasSelection():
            cursor.clearSelection()
            self._set_cursor(cursor)

    def cursor_over(self, stretch: Stretch) -> QTextCursor:
        """A cursor that selects as much of the stretch as is laid out."""
        start, end = self._positions(stretch)
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Home:
            self.scroll_to(0)
        elif event.key() == Qt.Key.Key_End:
            self.scroll_to(len(self.source))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # Qt would lose the start of a selection that is being dragged.
        self._holding_still = event.button() == Qt.MouseButton.LeftButton
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._holding_still = False
        self._scrolled()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        left, room = self.viewport().geometry().right() + 1, self.contentsRect()
        self.whole_bar.setGeometry(left, room.top(), room.right() + 1 - left, room.height())

    @property
    def _height(self) -> int:
        return self.viewport().height()

    @property
    def _screenful(self) -> int:
        """About as many characters as the view can hold."""
        metrics = self.fontMetrics()
        per_line = self.viewport().width() // metrics.averageCharWidth()
        return per_line * self._height // metrics.lineSpacing()

    def _stretch_around(self, offset: int, share: float) -> Stretch:
        reach = round(share * max(LEAST_REACH, 2 * self._screenful))
        return max(offset - reach, 0), min(offset + reach, len(self.source))

    def _lay_out_near(self, offset: int) -> None:
        first, last = self._stretch_around(offset, 0.6)
        if first < self.part[0] or self.part[1] < last:
            self._lay_out_again(offset)

    def _lay_out_again(self, around: int) -> None:
        start, end = self.selected()
        self._lay_out(around)
        if self.part[0] <= start < end <= self.part[1]:
            self._set_cursor(self.cursor_over((start, end)))

    def _lay_out(self, around: int) -> None:
        first, last = self.part = _to_breaks(self.source, *self._stretch_around(around, 1))
        self._offsets = Offsets(self.source[first:last], rejoin=not self.has_paragraphs)
        held, self._holding_still = self._holding_still, True
        self.setExtraSelections([])
        self.clear()
        spacing = QTextBlockFormat()
        spacing.setLineHeight(
            LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value
        )
        spacing.setBottomMargin(6)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setBlockFormat(spacing)
        cursor.setBlockCharFormat(QTextCharFormat())
        cursor.insertText(self._offsets.shown, QTextCharFormat())
        self.format_part()
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._holding_still = held
        self.decorate()
        self._show_place()

    def _put(self, offset: int, top: int) -> None:
        """Scroll so that the line with `offset` begins `top` pixels down."""
        held, self._holding_still = self._holding_still, True
        wanted = self._bar.value() + self._top_of(offset) - top
        # The layout is lazy, and the scroll bar learns of its progress late.
        self._bar.setMaximum(max(round(self.document().size().height()) - self._height, 0))
        self._bar.setValue(wanted)
        self._holding_still = held
        self._show_place()

    def _scrolled(self) -> None:
        if self._holding_still or self.part == (0, len(self.source)):
            return
        above, below = self._bar.value(), self._bar.maximum() - self._bar.value()
        near_the_start = self.part[0] > 0 and above < self._height / 2
        near_the_end = self.part[1] < len(self.source) and below < self._height / 2
        if near_the_start or near_the_end:
            middle = self.offset_at(QPoint(0, self._height // 2))
            top = self._top_of(middle)
            self._lay_out_again(middle)
            self._put(middle, top)
        self._show_place()

    def _show_place(self) -> None:
        is_cut = self.part != (0, len(self.source))
        self.whole_bar.setVisible(is_cut)
        restyle(self._bar, "look", "covered" if is_cut else "")
        if self.whole_bar.isSliderDown():
            return
        self.whole_bar.blockSignals(True)
        page = self._screenful // 2
        self.whole_bar.setRange(0, max(len(self.source) - page, 0) if is_cut else 0)
        self.whole_bar.setPageStep(page)
        self.whole_bar.setSingleStep(page // 5)
        if is_cut:
            self.whole_bar.setValue(self.top)
        self.whole_bar.blockSignals(False)

    def _set_cursor(self, cursor: QTextCursor) -> None:
        """Without the scrolling that Qt adds."""
        held, self._holding_still = self._holding_still, True
        scrolled = self._bar.value()
        self.setTextCursor(cursor)
        self._bar.setValue(scrolled)
        self._holding_still = held

    def _top_of(self, offset: int) -> int:
        return self.cursorRect(self.cursor_over((offset, offset))).top()

    def _positions(self, stretch: Stretch) -> list[int]:
        first, last = self.part
        return [self._offsets.position(min(max(at, first), last) - first) for at in stretch]

    def _offset(self, position: int) -> int:
        return self.part[0] + self._offsets.offset(position)


def _x_of(line: QTextLine, position: int) -> float:
    return cast("tuple[float, int]", line.cursorToX(position))[0]


def _to_breaks(text: str, first: int, last: int) -> Stretch:
    """Widen a stretch to whole paragraphs, or failing that to whole words."""
    lowest, highest = max(first - FURTHEST_BREAK, 0), min(last + FURTHEST_BREAK, len(text))
    before = (found + 1 for mark in "\n " if (found := text.rfind(mark, lowest, first)) >= 0)
    after = (found for mark in "\n " if (found := text.find(mark, last, highest)) >= 0)
    return (
        next(before, first) if lowest else 0,
        next(after, last) if highest < len(text) else highest,
    )
