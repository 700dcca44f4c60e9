"""The list of groups that the curator works down."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from operator import attrgetter
from typing import Literal

from curator_app.corpus.model import Status
from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.project import FIND, STANDING_FIELDS, MentionState, count_mentions
from curator_app.project.decisions.chance import chance_of_being_right
from curator_app.project.decisions.history import signature
from curator_app.project.decisions.log import ActionResult
from curator_app.review.queue_filter import QueueFilter, QueueMembership
from curator_app.review.queue_index import QueueIndex, lead_of

SPELLINGS_NAMED = 6

_likeness = attrgetter("text", "type", "doubtful", *STANDING_FIELDS)


@dataclass(frozen=True)
class QueueRow:
    """What the list shows of one group."""

    text: str
    meaning: str
    """The text spelt out, where that differs from it."""
    type: str
    count: int
    waiting: int
    """How many of its mentions still need the curator in this queue."""
    status: Status | Literal["mixed"]
    flagged: bool
    doubtful: bool
    confidence: float | None
    signature: str = ""
    """Who decided its mentions, and when."""


@dataclass(eq=False, slots=True)
class Entry:
    """A row as the queue keeps it."""

    key: Hashable
    mentions: list[str] = field(default_factory=list)
    summary: QueueRow | None = None
    lead: MentionState | None = None


class Queue:
    """A snapshot: rows keep their place as they are decided, so that nothing moves under the eye.

    A row comes or goes only when a mention is added, reshaped, or brought back by an undo.
    """

    unit = "group"
    """What `waiting` counts."""

    def __init__(
        self, index: QueueIndex, wanted: QueueFilter, membership: QueueMembership | None = None
    ) -> None:
        self.filter = wanted
        self.revision = 0
        """Goes up whenever rows come or go."""
        self.position = -1
        self._index = index
        self._membership = membership or QueueMembership(index, wanted)
        self.waits = self._membership.waits
        self._by_key: dict[Hashable, Entry] = {}
        self._by_mention: dict[str, Entry] = {}
        self._enter(self._membership.listed())
        self._rows = self._in_order(self._by_key.values())
        # One byte a row, so that the next waiting one is found at the speed of C.
        self._waiting = bytearray(map(self._row_waits, self._rows))

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def units(self) -> int:
        return len(self)

    @property
    def waiting(self) -> int:
        """How many rows still need the curator."""
        return self._waiting.count(1)

    def row(self, number: int) -> QueueRow:
        row = self._rows[number]
        row.summary = row.summary or self._summarize(row)
        return row.summary

    def members(self, number: int) -> list[MentionState]:
        """The mentions of a row."""
        return self._index.members(self._rows[number].mentions)

    def lead(self, number: int) -> MentionState:
        """The mention whose proposals stand for a row's others."""
        return self._lead(self._rows[number])

    def lists(self, mention: str) -> bool:
        return mention in self._by_mention

    def row_of(self, mention: str) -> int | None:
        """The number of the row that lists a mention, if any does."""
        row = self._by_mention.get(mention)
        if row is None:
            return None
        is_current = self.position >= 0 and self._rows[self.position] is row
        return self.position if is_current else self._rows.index(row)

    def row_waits(self, number: int) -> bool:
        return bool(self._waiting[number])

    def upcoming(self, limit: int) -> list[int]:
        """The waiting rows after the current one, then those that were passed over."""
        return list(islice(self._waiting_rows(), limit))

    def prediction_changed(self, mention: str) -> None:
        row = self._by_mention.get(mention)
        if row and row.summary and self._lead(row).id == mention:
            row.summary = replace(row.summary, confidence=self._chance(row))

    def apply(self, change: ActionResult) -> None:
        """Follow a change that the index has taken in."""
        self._membership.in_conflict.cache_clear()
        touched = {self._by_mention[id] for id in change.after if id in self._by_mention}
        for row in {self._by_mention.pop(id) for id in self._leaving(change)}:
            row.mentions = [id for id in row.mentions if id in self._by_mention]
        outside = [
            s
            for id, s in change.after.items()
            if s.present and s.rows and id not in self._by_mention
        ]
        known = len(self._by_key)
        joining = self._joining(outside)
        self._enter(joining)
        touched.update(self._by_mention[state.id] for state in joining)
        added = list(islice(reversed(self._by_key.values()), len(self._by_key) - known))[::-1]
        # Before a row that still waits, so that the curator comes back to it after the new ones.
        returning = self.position >= 0 and self._row_waits(self._rows[self.position])
        place = self.position if returning else self.position + 1
        if change.action == FIND:  # they come unasked, so they push no row aside
            returning, place = False, len(self._rows)
        self._rows[place:place] = added
        self._waiting[place:place] = bytes(len(added))
        self.position += len(added) if returning else 0
        if self._update(touched) or added:
            self.revision += 1

    def _joining(self, outside: list[MentionState]) -> list[MentionState]:
        return self._membership.among(outside)

    def _leaving(self, change: ActionResult) -> Iterable[str]:
        return [id for id in change.reshaped if id in self._by_mention]

    def _in_order(self, entries: Iterable[Entry]) -> list[Entry]:
        rows = list(entries)
        if self.filter.order == "confidence":
            self._index.fetch_predictions(map(self._lead, rows))
        return sorted(rows, key=self._sort_key)

    def _update(self, touched: set[Entry]) -> bool:
        current = self._rows[self.position] if self.position >= 0 else None
        if current and touched == {current}:
            numbered = [(self.position, current)]
        else:
            numbered = [(number, row) for number, row in enumerate(self._rows) if row in touched]
        for number, row in reversed(numbered):
            row.summary = row.lead = None
            self._waiting[number] = self._row_waits(row)
            if not row.mentions:
                del self._rows[number], self._waiting[number], self._by_key[row.key]
                self.position -= number <= self.position
        return not all(row.mentions for row in touched)

    def _enter(self, states: list[MentionState]) -> None:
        for key, ids in self._membership.rows(states):
            if (row := self._by_key.get(key)) is None:
                row = self._by_key[key] = Entry(key)
            row.mentions += ids
            for id in ids:
                self._by_mention[id] = row

    def _states(self, row: Entry) -> Iterator[MentionState]:
        return map(self._index.states.__getitem__, row.mentions)

    def _row_waits(self, row: Entry) -> bool:
        return any(map(self.waits, self._states(row)))

    def _lead(self, row: Entry) -> MentionState:
        if row.lead is None:
            row.lead = lead_of(filter(self.waits, self._states(row))) or lead_of(self._states(row))
        assert row.lead is not None
        return row.lead

    def _chance(self, row: Entry) -> float | None:
        confidence = self._index.prediction(self._lead(row)).confidence
        return chance_of_being_right(confidence, filter(self.waits, self._states(row)))

    def _sort_key(self, row: Entry) -> tuple[bool, float]:
        # The sort is stable, so ties stay in reading order.
        if self.filter.order == "confidence":
            confidence = self._chance(row)
            return confidence is None, confidence or 0.0
        if self.filter.order == "work":
            waiting = count_mentions(filter(self.waits, self._states(row)))
            return not waiting, -(waiting or count_mentions(self._states(row)))
        return False, 0

    def _waiting_rows(self) -> Iterator[int]:
        for start, end in ((self.position + 1, len(self)), (0, max(self.position, 0))):
            while (found := self._waiting.find(1, start, end)) >= 0:
                yield found
                start = found + 1

    def _summarize(self, row: Entry) -> QueueRow:
        # Most of a row's mentions are alike, so the first of each run speaks for the run.
        runs = [list(run) for _, run in groupby(self._states(row), _likeness)]
        states, lead = [run[0] for run in runs], self._lead(row)
        counts: Counter[str] = Counter()
        for run in runs:
            counts[run[0].text] += count_mentions(run)
        spellings = counts.most_common(SPELLINGS_NAMED)
        text = " ".join(spellings[0][0].split())
        meaning = next(state.meaning_text for state in states if state.text.split() == text.split())
        if lead.meaning == MISSING_VALUE:
            text, meaning = "Missing values", ", ".join(spelling for spelling, _ in spellings)
        return QueueRow(
            text=text,
            meaning="" if meaning == text else meaning,
            type=lead.type,
            count=counts.total(),
            waiting=sum(count_mentions(run) for run in runs if self.waits(run[0])),
            status=lead.status if len({state.verdict for state in states}) == 1 else "mixed",
            flagged=any(state.flagged for state in states),
            doubtful=any(state.doubtful for state in states),
            confidence=self._chance(row),
            signature=signature(state for state in states if state.decided),
        )
