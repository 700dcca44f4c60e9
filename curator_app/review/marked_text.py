"""A document's text, and the mentions in any stretch of it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence

from curator_app.corpus.model import Section, Span
from curator_app.corpus.sheets.model import BETWEEN_CELLS
from curator_app.project import MentionState

# A character for each, so offsets stay. U+2028 breaks a line without ending its paragraph.
_CELL_A_LINE = str.maketrans(
    {BETWEEN_CELLS: "\n", "\r": " ", **dict.fromkeys("\n\x0b\x0c\x85\u2029", "\u2028")}
)


class MarkedText:
    """Looks each mention up in `states` when it is asked for, and so shows the latest decisions."""

    def __init__(
        self,
        text: str = "",
        mentions: Iterable[str] = (),
        states: Mapping[str, MentionState] | None = None,
        sections: Sequence[Section] = (),
        columns: Sequence[str] = (),
    ) -> None:
        self.text = text.translate(_CELL_A_LINE) if columns else text
        self.columns = columns
        """For a sheet's row, the name of the cell on each line of `text`."""
        self.sections = sections
        self._states = states or {}
        ordered = sorted((self._states[id] for id in mentions), key=lambda state: state.spans)
        self.mentions = [state.id for state in ordered]
        """In reading order."""
        self._spans = [state.spans for state in ordered]
        self._starts = [state.start for state in ordered]
        self._longest = max((state.end - state.start for state in ordered), default=0)

    def number_from(self, spans: tuple[Span, ...]) -> int:
        """The place in `mentions` of the first that has these spans or comes after them."""
        return bisect_left(self._spans, spans)

    def number_of(self, mention: str) -> int:
        """A mention's place in `mentions`."""
        return self.mentions.index(mention, self.number_from(self._states[mention].spans))

    def between(self, start: int, end: int) -> list[MentionState]:
        """The mentions that overlap or touch this stretch, in reading order."""
        first = bisect_left(self._starts, start - self._longest)
        near = (self._states[id] for id in self.mentions[first : bisect_right(self._starts, end)])
        return [state for state in near if state.end >= start]

    def layered(self, start: int, end: int) -> list[tuple[MentionState, int]]:
        """`between`, each with how many layers of shorter mentions lie within or across it."""
        layered: list[tuple[MentionState, int]] = []
        for cluster in _overlapping(self.between(start, end)):
            placed: list[tuple[MentionState, int]] = []
            for state in sorted(cluster, key=lambda state: state.end - state.start):
                under = (n for s, n in placed if s.start < state.end and state.start < s.end)
                placed.append((state, max(under, default=-1) + 1))
            layered += placed
        return layered

    def struck_out(self, start: int, end: int) -> list[Span]:
        """The words of the mentions here that were turned down, less those of any other."""
        refused = [state for state in self.between(start, end) if state.status == "not-an-entity"]
        struck = []
        for first, last in (span for state in refused for span in state.spans):
            others = (s for s in self.between(first, last) if s.status != "not-an-entity")
            for kept_from, kept_to in sorted(span for state in others for span in state.spans):
                struck.append((first, min(kept_from, last)))
                first = max(first, kept_to)
            struck.append((first, last))
        return [(first, last) for first, last in struck if first < last]

    def mention_at(self, offset: int, after: str | None = None) -> MentionState | None:
        """The shortest mention at a place. If that is `after`, the next longer one there."""
        under = [
            state
            for state in self.between(offset, offset)
            if any(start <= offset <= end for start, end in state.spans)
        ]
        under.sort(key=lambda state: len(state.text))
        ids = [state.id for state in under]
        return under[(ids.index(after) + 1) % len(ids) if after in ids else 0] if ids else None


def _overlapping(states: Iterable[MentionState]) -> list[list[MentionState]]:
    """Mentions in reading order, cut into runs wherever none reaches the next."""
    runs: list[list[MentionState]] = []
    reach = 0
    for state in states:
        if not runs or state.start >= reach:
            runs.append([])
        runs[-1].append(state)
        reach = max(reach, state.end)
    return runs
