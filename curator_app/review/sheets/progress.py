"""How many of the sheets' values are decided, counted as the table's lines are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable

from curator_app.project.decisions.log import ActionResult
from curator_app.project.value_keys import value_key
from curator_app.review.queue_index import QueueIndex


class ValueProgress:
    """A value is decided once all its fields are, in all its rows. It keeps to one's own share."""

    def __init__(self, index: QueueIndex) -> None:
        self._index = index
        self._counted: dict[str, tuple[Hashable, bool]] | None = None
        """Each mention's value, and whether it is open. None until the counts are asked for."""
        self._members: Counter[Hashable] = Counter()
        self._open: Counter[Hashable] = Counter()
        index.followers.append(self._follow)
        index.load_followers.append(self._forget)

    @property
    def counts(self) -> tuple[int, int]:
        """The decided values, and all of them."""
        if self._counted is None:
            self._counted, self._members, self._open = {}, Counter(), Counter()
            self._count(self._index.states)
        return len(self._members) - len(self._open), len(self._members)

    def _forget(self) -> None:
        self._counted = None

    def _follow(self, change: ActionResult) -> None:
        self._count(change.after)

    def _count(self, ids: Iterable[str]) -> None:
        index, counted = self._index, self._counted
        if counted is None:
            return
        for id in ids:
            if id in counted:
                self._tally(*counted.pop(id), -1)
            state = index.states.get(id)
            if state and index.is_served(state.type) and index.shares.is_ours(state):
                counted[id] = value_key(state, index.sheets.fields_of(state)), not state.decided
                self._tally(*counted[id], 1)

    def _tally(self, value: Hashable, is_open: bool, sign: int) -> None:
        for counter in (self._members, self._open) if is_open else (self._members,):
            counter[value] += sign
            if not counter[value]:
                del counter[value]
