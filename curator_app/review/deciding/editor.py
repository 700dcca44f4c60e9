"""Marking a new mention, and changing the span or type of one."""

from __future__ import annotations

from collections.abc import Sequence

from curator_app.corpus.model import Span
from curator_app.project.decisions import editing
from curator_app.review.deciding.aftermath import show_reshaped
from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw


class MentionEditor:
    """Saves each change as one undo step, and follows the mention to its new group."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator
        self._project = navigator.index.project

    def edit_mention(self, spans: Sequence[Span] | None = None, type: str | None = None) -> Redraw:
        """Change the focused mention."""
        group = self._navigator.group
        if group is None:
            return Redraw(self._navigator.summary())
        change = editing.edit_mention(self._project, group.focused.id, spans=spans, type=type)
        return show_reshaped(self._navigator, change)

    def add_mention(self, document: str, spans: Sequence[Span], type: str) -> Redraw:
        change = editing.add_mention(self._project, document, spans, type)
        return show_reshaped(self._navigator, change)
