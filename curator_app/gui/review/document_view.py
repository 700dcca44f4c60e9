"""A document's text with its mentions marked, where a span can be drawn by key or by mouse."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QTextEdit

from curator_app.corpus.model import Document, Mention, Span
from curator_app.gui.review.span_editor import SpanEditor
from curator_app.gui.theme import colours
from curator_app.gui.widgets.offsets import Offsets
from curator_app.gui.widgets.plain import ENTER_KEYS, one_line, shortened

LINE_HEIGHT = 122
REACH = 3000
"""Characters shown on each side of the mention: laying out a whole article takes too long."""

SPAN_HELP = (
    "Left and Right move the end; with Shift, the start. Up and Down jump to another word. "
    "Or select with the mouse. Enter saves, Esc cancels."
)

_STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Down: 1,
}


class DocumentView(QTextEdit):
    mention_clicked = Signal(int)
    editing_changed = Signal(bool)
    cut_changed = Signal(bool)
    """Whether only a part of the document is shown."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False)
        self.setAccessibleName("Document")
        self.setProperty("look", "reading")
        self.setAcceptDrops(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # one layout pass
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._hide_idle_bar)
        bar.setEnabled(False)
        self._source = Document("", "")
        self._spans: Sequence[Span] = ()
        self._part: Span = (0, 0)
        self._offsets = Offsets("")
        self._editor: SpanEditor | None = None
        self._finish: Callable[[tuple[Span, ...]], object] | None = None

    def show_document(self, document: Document, spans: Sequence[Span] = ()) -> None:
        self.stop_editing()
        same_text = document.text == self._source.text
        self._source, self._spans = document, spans
        start, end = (spans[0][0], spans[-1][1]) if spans else (0, 0)
        near = _around(document.text, start, end, REACH // 3)
        if not (same_text and self._part[0] <= near[0] and near[1] <= self._part[1]):
            self._load(_around(document.text, start, end, REACH))
        self._deselect()
        self.mark()
        self._reveal(start)

    def show_whole_text(self) -> None:
        self._load((0, len(self._source.text)))
        self.mark()
        self.reveal_mention()

    def reveal_mention(self) -> None:
        if self._spans:
            self._reveal(self._spans[0][0])

    def mark(self) -> None:
        """Open mentions are tinted, decided ones underlined, and the current one is framed."""
        scheme = colours()
        tinted, underlined, current = QTextCharFormat(), QTextCharFormat(), QTextCharFormat()
        tinted.setBackground(QColor(scheme.faint_mark))
        underlined.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
        underlined.setUnderlineColor(QColor(scheme.accent))
        current.setBackground(QColor(scheme.accent if self._editor else scheme.mark))
        current.setForeground(QColor(scheme.on_accent if self._editor else scheme.text))
        current.setProperty(QTextCharFormat.Property.OutlinePen, QPen(QColor(scheme.warning)))
        marks = [
            (span, tinted if _status(mention) == "open" else underlined)
            for mention in self._source.mentions
            if _status(mention) != "not-an-entity"
            for span in mention.spans
        ]
        marks += [
            (span, current) for span in (self._editor.spans() if self._editor else self._spans)
        ]
        first, last = self._part
        self.setExtraSelections(
            [
                self._selection(span, look)
                for span, look in marks
                if first < span[1] and span[0] < last
            ]
        )

    def selected_spans(self) -> tuple[Span, ...]:
        """What the mouse has selected, without white space at its edges."""
        cursor = self.textCursor()
        span = (self._offset(cursor.selectionStart()), self._offset(cursor.selectionEnd()))
        return SpanEditor(self._source.text, [span]).spans()

    def edit_span(
        self, spans: Sequence[Span], finish: Callable[[tuple[Span, ...]], object]
    ) -> None:
        self._editor, self._finish = SpanEditor(self._source.text, spans), finish
        self._deselect()
        self.setFocus()
        self.mark()
        self.editing_changed.emit(True)

    def mark_new(self, near: Sequence[Span], finish: Callable[[tuple[Span, ...]], object]) -> None:
        """Take what the mouse has selected, or else draw a span, starting from `near`."""
        if selected := self.selected_spans():
            finish(selected)
        else:
            self.edit_span(near[-1:], finish)

    def type_question(self, spans: Sequence[Span]) -> str:
        words = " … ".join(one_line(self._source.text[start:end]) for start, end in spans)
        return f"Type of “{shortened(words, 60)}”"

    def stop_editing(self) -> None:
        if self._editor is not None:
            self._editor = self._finish = None
            self.mark()
            self.editing_changed.emit(False)

    def event(self, event: QEvent) -> bool:
        # While a span is being drawn, no key may reach a command that decides.
        if event.type() == QEvent.Type.ShortcutOverride and self._editor is not None:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editor, finish = self._editor, self._finish
        if editor is None or finish is None:
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Escape:
            self.stop_editing()
        elif event.key() in ENTER_KEYS:
            if not event.isAutoRepeat() and (spans := editor.spans()):
                self.stop_editing()
                finish(spans)
        else:
            _apply_key(editor, event)
            if editor.start < self._part[0] or editor.end > self._part[1]:
                self.show_whole_text()
            self.mark()
            self._reveal(editor.end)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        selected = self.selected_spans()
        if self._editor is not None and selected:
            self._editor.start, self._editor.end = selected[0]
            self._deselect()
            self.mark()
        elif self._editor is None and not selected:
            self._report_click(event.position().toPoint())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self.stop_editing()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.reveal_mention()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)  # the first one scrolls to the top
        self.reveal_mention()

    def _report_click(self, point: QPoint) -> None:
        offset = self._offset(self.cursorForPosition(point).position())
        under = [
            (len(mention.text), number)
            for number, mention in enumerate(self._source.mentions)
            if any(start <= offset <= end for start, end in mention.spans)
        ]
        if under:
            self.mention_clicked.emit(min(under)[1])

    def _load(self, part: Span) -> None:
        self._part = part
        self._offsets = Offsets(self._source.text[part[0] : part[1]])
        self.setExtraSelections([])
        self.clear()
        spacing = QTextBlockFormat()
        spacing.setLineHeight(
            LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value
        )
        spacing.setBottomMargin(4)
        cursor = QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.setBlockFormat(spacing)
        cursor.insertText(self._offsets.shown)
        cursor.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.cut_changed.emit(part != (0, len(self._source.text)))

    def _reveal(self, offset: int) -> None:
        """Centre the place, unless it is well within view already."""
        place = self.cursorRect(self._cursor((offset, offset)))
        bar, height = self.verticalScrollBar(), self.viewport().height()
        if not 2 * place.height() <= place.top() <= height - 3 * place.height():
            wanted = bar.value() + place.center().y() - height // 2
            # The layout is lazy, and the scroll bar learns of its progress late.
            bar.setMaximum(max(round(self.document().size().height()) - height, 0))
            bar.setValue(wanted)

    def _hide_idle_bar(self, least: int, most: int) -> None:
        self.verticalScrollBar().setEnabled(most > least)

    def _deselect(self) -> None:
        cursor = self.textCursor()
        if cursor.hasSelection():
            cursor.clearSelection()
            self.setTextCursor(cursor)

    def _offset(self, position: int) -> int:
        return self._part[0] + self._offsets.offset(position)

    def _cursor(self, span: Span) -> QTextCursor:
        first, last = self._part
        start, end = (self._offsets.position(min(max(at, first), last) - first) for at in span)
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _selection(self, span: Span, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = self._cursor(span), look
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


def _status(mention: Mention) -> str:
    return mention.curation.status if mention.curation else "open"


def _around(text: str, start: int, end: int, reach: int) -> Span:
    """The span widened by `reach`, and a little further so as not to cut a word."""
    first, last = max(start - reach, 0), min(end + reach, len(text))
    space_before, space_after = (
        text.rfind(" ", max(first - 40, 0), first),
        text.find(" ", last, last + 40),
    )
    return (
        first if space_before < 0 else space_before + 1,
        last if space_after < 0 else space_after,
    )
