"""A document's text, and the mentions in any stretch of it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping

from curator_app.project.storage.mentions import MentionState


class MarkedText:
    """Looks each mention up in `states` when it is asked for, and so shows the latest decisions."""

    def __init__(
        self,
        text: str = "",
        mentions: Iterable[str] = (),
        states: Mapping[str, MentionState] | None = None,
    ) -> None:
        self.text = text
        self._states = states or {}
        ordered = sorted((self._states[id] for id in mentions), key=lambda state: state.spans)
        self.mentions = [state.id for state in ordered]
        """In reading order."""
        self._starts = [state.start for state in ordered]
        self._longest = max((state.end - state.start for state in ordered), default=0)

    def between(self, start: int, end: int) -> list[MentionState]:
        """The mentions that overlap or touch this stretch, in reading order."""
        first = bisect_left(self._starts, start - self._longest)
        near = (self._states[id] for id in self.mentions[first : bisect_right(self._starts, end)])
        return [state for state in near if state.end >= start]

    def mention_at(self, offset: int) -> MentionState | None:
        """The mention at a place, or the shortest if several are nested there."""
        under = (
            state
            for state in self.between(offset, offset)
            if any(start <= offset <= end for start, end in state.spans)
        )
        return min(under, key=lambda state: len(state.text), default=None)
