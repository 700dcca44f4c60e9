"""The one group of all missing-value words, which can be ticked word by word."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from curator_app.review.navigator import Navigator
from curator_app.review.redraw import Redraw


class MissingWord(NamedTuple):
    """One way in which a sheet says that it has no value."""

    text: str
    mentions: Sequence[str]
    rows: int
    ticked: bool
    """Whether any of them is."""


class MissingWords:
    """The words of the group on screen, the commonest first; none unless it is that group."""

    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator

    def words(self) -> list[MissingWord]:
        """As they are ticked now."""
        group, states = self._navigator.group, self._navigator.index.states
        if group is None or not group.is_missing_values:
            return []
        by_word: dict[str, list[str]] = {}
        for id in group.in_reading_order:
            by_word.setdefault(states[id].text.casefold(), []).append(id)
        words = (
            MissingWord(
                states[ids[0]].text,
                ids,
                sum(states[id].rows for id in ids),
                any(map(group.is_ticked, ids)),
            )
            for ids in by_word.values()
        )
        return sorted(words, key=lambda word: -word.rows)

    def toggle(self, word: MissingWord) -> Redraw:
        """Tick or untick every row that has the word."""
        group = self._navigator.group
        ticked = {state.id for state in group.ticked} if group else set()
        change = ticked.difference if word.ticked else ticked.union
        return self._navigator.tick(change(word.mentions))

    def look_at(self, word: MissingWord) -> Redraw:
        """Show the first row that has the word."""
        group = self._navigator.group
        return self._navigator.focus(group.mentions.index(word.mentions[0]) if group else 0)
