"""A document's text with its mentions marked, where a span can be drawn by key or by mouse."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QTextCharFormat,
)
from PySide6.QtWidgets import QTextEdit

from curator_app.corpus.model import Span
from curator_app.gui.deciding.row_form import format_row, paint_column_names
from curator_app.gui.deciding.sections import format_sections, section_labels
from curator_app.gui.theme import colours
from curator_app.gui.widgets import marks
from curator_app.gui.widgets.long_text import LongText
from curator_app.gui.widgets.plain import ENTER_KEYS, one_line, shortened
from curator_app.project import MentionState
from curator_app.review.deciding.span_editor import SpanEditor
from curator_app.review.group import MentionGroup
from curator_app.review.marked_text import MarkedText

SPAN_HELP = (
    "Left and Right move the end; with Shift, the start. Up and Down jump to another word. "
    "Or select with the mouse. Enter saves and Esc cancels; a right click offers both."
)

_PASSING = (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)
"""Reasons for losing the focus that leave a span being drawn."""
_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
}


class MarkedTextView(LongText):
    """Marks only the mentions near the view, so its speed does not depend on the document."""

    mention_clicked = Signal(str)
    editing_changed = Signal(bool)

    def __init__(self, type_number: Callable[[str], int] = lambda type: 0) -> None:
        super().__init__()
        self.setAccessibleName("Document")
        self.setProperty("look", "reading")
        self._type_number = type_number
        self._marked = MarkedText()
        self._group: MentionGroup | None = None
        self._current: MentionState | None = None
        self._evidence: Sequence[Span] = ()
        self._ends: Sequence[Span] = ()
        self._labels: dict[int, str] = {}
        self._has_been_shown = False
        self._editor: SpanEditor | None = None
        self._finish: Callable[[tuple[Span, ...]], object] | None = None

    @property
    def editing(self) -> bool:
        """Whether a span is being drawn."""
        return self._editor is not None

    @property
    def place(self) -> int:
        """Where the curator is: at the selection or the current mention, else at the top."""
        (start, end), (first, last) = self._stretch_at_place(), self.in_view
        return start if start < end and first <= start <= last else first

    def words_at_place(self) -> str:
        """The selected words, or else those of the current mention."""
        return self.source[slice(*self._stretch_at_place())]

    def show_text(self, marked: MarkedText, group: MentionGroup | None = None) -> None:
        """Show a document, with the group's focused mention framed and in view."""
        self.stop_editing()
        self.deselect()
        is_new = (marked.text, marked.sections) != (self.source, self._marked.sections)
        is_new |= marked.columns != self._marked.columns
        self.update_marks(marked, group)
        if is_new:
            self._labels = dict(section_labels(marked.sections))
            self.has_paragraphs = len(marked.sections) > 2 or bool(marked.columns)
            self.set_source(marked.text, self._current.start if self._current else 0)
        self.reveal_mention()

    def update_marks(self, marked: MarkedText, group: MentionGroup | None) -> None:
        """Mark the same text afresh, and leave the scrolling and the selection alone."""
        self._marked, self._group = marked, group
        self._current = group.in_place if group else None
        self.viewport().update()

    def point_out(self, evidence: Sequence[Span], ends: Sequence[Span], *, scroll: bool) -> None:
        """Shade a statement's sentences and frame its ends. If they are new, scroll to the last."""
        is_new = (evidence, ends) != (self._evidence, self._ends)
        self._evidence, self._ends = evidence, ends
        self.viewport().update()
        if is_new and scroll:
            for start, _ in ends or evidence:
                self.reveal(start)

    def reveal_mention(self) -> None:
        """Bring the framed mention into view."""
        if self._current:
            self.reveal(self._current.start)

    def restyle(self) -> None:
        """Follow a change of the theme or the size of text."""
        top = self.top
        self.set_source(self.source, top)
        self.scroll_to(top)
        self.reveal_mention()

    def marks(self) -> list[tuple[MentionState, int]]:
        """The mentions in view, each with how many layers of others it holds."""
        return self._marked.layered(*self.in_view)

    def format_part(self) -> None:
        format_sections(self, self._marked.sections)
        if self._marked.columns:
            format_row(self, self._marked.columns)

    def decorate(self) -> None:
        """Show the span that is being drawn."""
        look = QTextCharFormat()
        look.setBackground(QColor(colours().accent))
        look.setForeground(QColor(colours().on_accent))
        spans = self._editor.spans() if self._editor else ()
        self.setExtraSelections([self._selection(span, look) for span in spans])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_marks(painter)
            self._paint_labels(painter)
            if self._marked.columns:
                paint_column_names(painter, self, self._marked.columns)
        super().paintEvent(event)

    def selected_spans(self) -> tuple[Span, ...]:
        """What the mouse has selected, without white space at its edges."""
        return SpanEditor(self.source, [self.selected()]).spans()

    def edit_span(
        self, spans: Sequence[Span], finish: Callable[[tuple[Span, ...]], object]
    ) -> None:
        """Let the curator move `spans`, and on Enter give the result to `finish`."""
        self._editor, self._finish = SpanEditor(self.source, spans), finish
        self.deselect()
        self.setFocus()
        self.decorate()
        self.editing_changed.emit(True)

    def mark_new(self, finish: Callable[[tuple[Span, ...]], object]) -> None:
        """Take what is selected, or else draw a span, from the current mention if it is in view."""
        if selected := self.selected_spans():
            finish(selected)
        elif self._current and self.place == self._current.start:
            self.edit_span(self._current.spans[-1:], finish)
        elif first_word := SpanEditor(self.source, (), self.top).spans():
            self.edit_span(first_word, finish)

    def type_question(self, spans: Sequence[Span]) -> str:
        """The heading of the dialog that asks for the type of a new mention."""
        words = " … ".join(one_line(self.source[start:end]) for start, end in spans)
        return f"Type of “{shortened(words, 60)}”"

    def save_span(self) -> None:
        """End the drawing of a span, and hand it on."""
        if self._editor and (finish := self._finish) and (spans := self._editor.spans()):
            self.stop_editing()
            finish(spans)

    def start_another_part(self) -> None:
        """Keep what is drawn, and go on to a further part of the same mention."""
        if self._editor:
            self._editor.start_another_part()
            self.decorate()

    def drop_part(self) -> None:
        """Go back to the part before."""
        if self._editor:
            self._editor.drop_part()
            self.decorate()

    def selection_at(self, point: QPoint) -> tuple[Span, ...]:
        """The selection, if this point of the viewport is on it."""
        return self.selected_spans() if self._covers([self.selected()], point) else ()

    def mention_under(self, point: QPoint) -> MentionState | None:
        """The framed mention if the point is on it, and otherwise the shortest one there."""
        if self._current and self._covers(self._current.spans, point):
            return self._current
        mention = self._marked.mention_at(self.offset_at(point))
        return mention if mention and self._covers(mention.spans, point) else None

    def select_word_at(self, point: QPoint) -> tuple[Span, ...]:
        """Select the word under a point, if there is one."""
        cursor = self.cursorForPosition(point)
        cursor.select(cursor.SelectionType.WordUnderCursor)
        self._set_cursor(cursor)
        if not (spans := self.selection_at(point)):
            self.deselect()
        return spans

    def stop_editing(self) -> None:
        if self._editor is not None:
            self._editor = self._finish = None
            self.decorate()
            self.editing_changed.emit(False)

    def event(self, event: QEvent) -> bool:
        # While a span is being drawn, no key may reach a command that decides.
        if event.type() == QEvent.Type.ShortcutOverride and self._editor is not None:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (editor := self._editor) is None:
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Escape:
            self.stop_editing()
        elif event.key() in ENTER_KEYS:
            if not event.isAutoRepeat():
                self.save_span()
        else:
            start = editor.start
            _apply_key(editor, event)
            self.decorate()
            self.reveal(editor.end if editor.start == start else editor.start)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        selected = self.selected_spans()
        if self._editor is not None and selected:
            self._editor.start, self._editor.end = selected[0]
            self.deselect()
            self.decorate()
        elif self._editor is None and not selected:
            offset, current = self.offset_at(event.position().toPoint()), self._current
            if clicked := self._marked.mention_at(offset, after=current.id if current else None):
                self.mention_clicked.emit(clicked.id)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in _PASSING:
            self.stop_editing()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        covered = range(
            event.size().height() - self.fontMetrics().height(), event.oldSize().height()
        )
        boxes = self.boxes(self._current.spans[0]) if self._current else []
        if event.size().width() != event.oldSize().width() or any(
            round(box.top()) in covered for box in boxes
        ):
            self.reveal_mention()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)  # the first one scrolls to the top
        if not self._has_been_shown:
            self._has_been_shown = True
            self.reveal_mention()

    def _covers(self, spans: Sequence[Span], point: QPoint) -> bool:
        boxes = (box for start, end in spans if start < end for box in self.boxes((start, end)))
        return any(box.adjusted(-1, -2, 1, 2).contains(QPointF(point)) for box in boxes)

    def _stretch_at_place(self) -> Span:
        start, end = self.selected()
        return self._current.spans[0] if start == end and self._current else (start, end)

    def _boxes_in_view(self, spans: Sequence[Span]) -> list[QRectF]:
        first, last = self.in_view
        return [
            box
            for span in spans
            if span[0] <= last and first <= span[1]
            for box in self.boxes(span)
        ]

    def _paint_marks(self, painter: QPainter) -> None:
        """Tints, then frames, then lines, so that none hides the next."""
        placed = [
            (state, box.adjusted(0, 0, 0, marks.LAYER_DEPTH * layers))
            for state, layers in self.marks()
            for span in state.spans
            for box in self.boxes(span)
        ]
        for box in self._boxes_in_view(self._evidence):
            painter.fillRect(box, QColor(colours().selected))
        for state, box in placed:
            if state.status == "open":
                marks.tint(painter, box, self._type_number(state.type))
        for state, box in reversed(placed):
            is_current = self._current is not None and state.id == self._current.id
            is_ticked = self._group is not None and self._group.is_ticked(state.id)
            if is_current or is_ticked:
                marks.frame(painter, box, current=is_current, ticked=is_ticked)
        for box in self._boxes_in_view(self._ends):
            marks.frame(painter, box, current=True, ticked=True)
        for state, box in placed:
            if state.status != "not-an-entity":
                number = self._type_number(state.type)
                marks.underline(painter, box, number, grey=state.status == "no-concept")
        for span in self._marked.struck_out(*self.in_view):
            for box in self.boxes(span):
                marks.strike_out(painter, box)

    def _paint_labels(self, painter: QPainter) -> None:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.75)
        font.setWeight(QFont.Weight.DemiBold)
        painter.setFont(font)
        painter.setPen(QColor(colours().muted))
        for start, label in self._labels.items():
            if self.part[0] < start < self.part[1] and self.source[start - 1] == "\n":
                for box in self.boxes((start, start + 1)):
                    painter.drawText(box.topLeft() - QPointF(0, 5), label)

    def _selection(self, span: Span, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        selection.cursor = self.cursor_over(span)  # type: ignore[attr-defined]
        selection.format = look  # type: ignore[attr-defined]
        return selection


def _apply_key(editor: SpanEditor, event: QKeyEvent) -> None:
    key, held = event.key(), event.modifiers()
    if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
        editor.jump(_STEPS[key])
    elif key in _STEPS:
        move = editor.move_start if held & Qt.KeyboardModifier.ShiftModifier else editor.move_end
        move(_STEPS[key], words=not held & Qt.KeyboardModifier.AltModifier)
    elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal):
        editor.start_another_part()
    elif key == Qt.Key.Key_Backspace:
        editor.drop_part()
