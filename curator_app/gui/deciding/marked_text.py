"""A document's text with its mentions marked, where a span can be drawn by key or by mouse."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
    QTextCharFormat,
)
from PySide6.QtWidgets import QTextEdit

from curator_app.corpus.model import Span
from curator_app.gui.theme import colours
from curator_app.gui.widgets.long_text import LongText
from curator_app.gui.widgets.plain import ENTER_KEYS, one_line, shortened
from curator_app.project.storage.mentions import MentionState
from curator_app.review.deciding.span_editor import SpanEditor
from curator_app.review.marked_text import MarkedText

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


class MarkedTextView(LongText):
    """Marks only the mentions near the view, so its speed does not depend on the document."""

    mention_clicked = Signal(str)
    editing_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Document")
        self.setProperty("look", "reading")
        self._marked = MarkedText()
        self._spans: Sequence[Span] = ()
        self._editor: SpanEditor | None = None
        self._finish: Callable[[tuple[Span, ...]], object] | None = None

    def show_text(self, marked: MarkedText, spans: Sequence[Span] = ()) -> None:
        """Show a document with `spans` framed and in view."""
        self._marked, self._spans = marked, spans
        self.stop_editing()
        self.deselect()
        if marked.text != self.source:
            self.set_source(marked.text, spans[0][0] if spans else 0)
        else:
            self.decorate()
        self.reveal(spans[0][0] if spans else 0)

    def reveal_mention(self) -> None:
        """Bring the framed mention into view."""
        if self._spans:
            self.reveal(self._spans[0][0])

    def look_of(self, state: MentionState) -> QTextCharFormat:
        """Open mentions are tinted, and decided ones underlined."""
        look = QTextCharFormat()
        if state.status == "open":
            look.setBackground(QColor(colours().faint_mark))
        elif state.status != "not-an-entity":
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
            look.setUnderlineColor(QColor(colours().accent))
        return look

    def decorate(self) -> None:
        """Mark the mentions, and frame the current one."""
        scheme, current = colours(), QTextCharFormat()
        current.setBackground(QColor(scheme.accent if self._editor else scheme.mark))
        current.setForeground(QColor(scheme.on_accent if self._editor else scheme.text))
        current.setProperty(QTextCharFormat.Property.OutlinePen, QPen(QColor(scheme.warning)))
        first, last = self.part
        marks = [(state.spans, self.look_of(state)) for state in self._marked.between(first, last)]
        marks.append((tuple(self._editor.spans() if self._editor else self._spans), current))
        self.setExtraSelections(
            [
                self._selection(span, look)
                for spans, look in marks
                for span in spans
                if first < span[1] and span[0] < last
            ]
        )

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

    def mark_new(self, near: Sequence[Span], finish: Callable[[tuple[Span, ...]], object]) -> None:
        """Take what the mouse has selected, or else draw a span, starting from `near`."""
        if selected := self.selected_spans():
            finish(selected)
        else:
            self.edit_span(near[-1:], finish)

    def type_question(self, spans: Sequence[Span]) -> str:
        """The heading of the dialog that asks for the type of a new mention."""
        words = " … ".join(one_line(self.source[start:end]) for start, end in spans)
        return f"Type of “{shortened(words, 60)}”"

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
            clicked = self._marked.mention_at(self.offset_at(event.position().toPoint()))
            if clicked:
                self.mention_clicked.emit(clicked.id)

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

    def _selection(self, span: Span, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = self.cursor_over(span), look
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
