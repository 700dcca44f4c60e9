"""What the table of values shows on each line, which is also what Enter accepts there."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from curator_app.corpus.model import Match, Status
from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.project import Link, MentionState, MethodRanking
from curator_app.review.choices import NO_CONCEPT, Choice, list_choices
from curator_app.review.group import MentionGroup
from curator_app.review.matches import MENTIONS_CONSULTED, likely_match
from curator_app.review.outliers import Outliers
from curator_app.review.queue import QueueRow
from curator_app.review.queue_index import QueueIndex, lead_of
from curator_app.review.rankings import Rankings
from curator_app.review.sheets.table_queue import CellKey, TableQueue, ValueKey

SECONDS_TO_NOTICE = 1.0
"""A proposal that changed so lately cannot have been read."""
UNSURE = 0.5


class Proposed(NamedTuple):
    """The answer that an open cell shows."""

    status: Status
    links: tuple[Link, ...] = ()
    labels: tuple[str, ...] = ()
    confidence: float | None = None
    rival: str = ""
    """The best concept, where "no concept" is proposed but is less likely than not."""
    ranking: MethodRanking | None = None


@dataclass(frozen=True)
class ValueCell:
    """One field of a value."""

    type: str
    words: str | None
    """The part of the value that the field took. None in a column with one type."""
    status: Status | Literal["mixed"]
    waits: bool
    answer: Status | None
    """Of the decision or else the proposal that is shown. None while there is neither."""
    label: str = ""
    match: Match = "exact"
    confidence: float | None = None
    rival: str = ""
    is_ranked: bool = True
    is_new: bool = False
    """The proposal changed while it was in view."""
    doubtful: bool = False
    flagged: bool = False
    current: bool = False


@dataclass(frozen=True)
class ValueLine:
    text: str
    note: str
    """The spellings, on the line of the missing values."""
    rows: int
    status: str
    cells: tuple[ValueCell, ...]


class _Known(NamedTuple):
    summary: QueueRow
    lead: str
    proposed: Proposed | None
    is_ranked: bool
    doubtful: bool


class ValueTable:
    """Lines are worked out when they are looked at, and kept until they change."""

    def __init__(self, index: QueueIndex, rankings: Rankings, queue: TableQueue) -> None:
        self.queue = queue
        self.group: MentionGroup | None = None
        """That of the current cell."""
        self.selected: set[ValueKey] = set()
        """Empty unless several values are."""
        self.skipped: set[ValueKey] = set()
        self.in_view = range(0)
        self._index, self._rankings = index, rankings
        self._known: dict[CellKey, _Known] = {}
        self._seen: set[ValueKey] = set()
        self._displayed: dict[CellKey, tuple[Status, tuple[Link, ...]]] = {}
        self._changed_at: dict[CellKey, float] = {}

    def __bool__(self) -> bool:
        """An empty table is still a table."""
        return True

    def __len__(self) -> int:
        return len(self.queue.lines)

    def __getitem__(self, line: int, /) -> ValueLine:
        queue = self.queue
        cells = tuple(map(self._cell, queue.lines[line]))
        summaries = list(map(queue.row, queue.lines[line]))
        is_missing = queue.lead(queue.lines[line][0]).meaning == MISSING_VALUE
        return ValueLine(
            text=summaries[0].text,
            note=summaries[0].meaning if is_missing else "",
            rows=max(summary.count for summary in summaries),
            status=_status(cells, skipped=queue.value_at(line) in self.skipped),
            cells=cells,
        )

    @property
    def position(self) -> int:
        """The current line, or -1."""
        return self.queue.line_of(self.queue.position) if self.group else -1

    @property
    def selection(self) -> list[int]:
        """The lines that a key acts on."""
        if not self.selected:
            return [self.position] if self.group else []
        return [line for line in range(len(self)) if self.queue.value_at(line) in self.selected]

    @property
    def fields(self) -> tuple[str, ...]:
        """The types of each line's cells, if all lines have the same."""
        wanted, sets = self.queue.filter, self._index.sheets.field_sets
        if wanted.type:
            return (wanted.type,)
        if len(sets) != 1 or (wanted.source != "all" and sets[0][1:]):
            return ()
        return tuple(filter(self._index.is_served, sets[0]))

    def look_at(self, lines: range) -> None:
        """Note which lines are on screen."""
        self.in_view = lines = range(min(lines.start, len(self)), min(lines.stop, len(self)))
        self._seen.update(values := set(map(self.queue.value_at, lines)))
        self._displayed = {k: was for k, was in self._displayed.items() if k.value in values}
        self._changed_at = {k: at for k, at in self._changed_at.items() if k.value in values}
        self.note_changes()

    def note_changes(self) -> None:
        """Mark the proposals in view that are not what they were."""
        for cell in self.cells_in_view():
            key = self.queue.key(cell)
            if proposed := self._know(cell).proposed:
                answer = proposed.status, proposed.links
                if self._displayed.setdefault(key, answer) != answer:
                    self._displayed[key], self._changed_at[key] = answer, time.monotonic()

    def forget(self, mentions: Sequence[str] | None = None) -> None:
        """These mentions have new rankings. With None, anything may have changed."""
        ranked = set(mentions or ())
        kept = () if mentions is None else self._known.items()
        self._known = {key: known for key, known in kept if known.lead not in ranked}

    def cells_in_view(self) -> list[int]:
        lines = self.queue.lines[self.in_view.start : self.in_view.stop]
        return [cell for cells in lines for cell in cells]

    def lines_to_accept(self) -> set[int]:
        """Those in view that are open and were not skipped."""
        cells = filter(self.open_members, self.cells_in_view())
        return {self.queue.line_of(c) for c in cells if self.queue.key(c).value not in self.skipped}

    def was_seen(self, line: int) -> bool:
        return line == self.position or self.queue.value_at(line) in self._seen

    def is_current(self, cell: int) -> bool:
        return self.group is not None and cell == self.queue.position

    def open_members(self, cell: int) -> list[MentionState]:
        """Those that accepting the cell's proposal decides."""
        states = self.group.ticked if self.group and self.is_current(cell) else None
        return [
            s for s in (self.queue.members(cell) if states is None else states) if not s.decided
        ]

    def proposed(self, cell: int) -> Proposed | None:
        """The current cell shows whatever is highlighted among its proposals."""
        if self.group is None or not self.is_current(cell):
            return self._know(cell).proposed
        group = self.group
        proposed = _proposed(group.choices, group.highlight, group.lead, group.shown)
        links = (
            (k._replace(match=group.match_for(k.id)) for k in proposed.links) if proposed else ()
        )
        return proposed and proposed._replace(links=tuple(links))

    def needs_a_look(self, cell: int) -> bool:
        """Whether a key that accepts many values at once must leave this cell open."""
        key, known = self.queue.key(cell), self._know(cell)
        changed_at = None if self.is_current(cell) else self._changed_at.get(key)
        just_changed = changed_at is not None and time.monotonic() < changed_at + SECONDS_TO_NOTICE
        disputed = any(state.disputes for state in self.queue.members(cell))
        return just_changed or disputed or known.doubtful or known.summary.flagged

    def _cell(self, cell: int) -> ValueCell:
        known, lead = self._know(cell), self.queue.lead(cell)
        group = self.group if self.is_current(cell) else None
        shown = ValueCell(
            type=lead.type,
            words=lead.words,
            status=known.summary.status,
            waits=bool(known.summary.waiting),
            answer=None,
            doubtful=known.doubtful,
            flagged=known.summary.flagged,
            current=group is not None,
        )
        if lead.decided and not (group and group.is_pointed and not group.extending):
            labels = self._index.labels(lead.concepts, lead.type)
            return _showing(shown, Proposed(lead.status, lead.links, labels))
        if (proposed := self.proposed(cell)) is None:
            return replace(shown, is_ranked=group.ranked if group else known.is_ranked)
        is_new = group is None and self.queue.key(cell) in self._changed_at
        return replace(_showing(shown, proposed), is_new=is_new)

    def _know(self, cell: int) -> _Known:
        key, summary = self.queue.key(cell), self.queue.row(cell)
        if (known := self._known.get(key)) is None or known.summary is not summary:
            known = self._known[key] = self._worked_out(cell, summary)
        return known

    def _worked_out(self, cell: int, summary: QueueRow) -> _Known:
        index, states = self._index, [s for s in self.queue.members(cell) if not s.decided]
        if (lead := lead_of(states)) is None:
            return _Known(summary, "", None, True, False)
        ranking = self._rankings.ranking_of(lead)
        choices = list_choices(index, states, ranking.ranking if ranking else None)
        rejected = set(lead.rejected).intersection(*(state.rejected for state in states))
        choices = [replace(choice, rejected=choice.id in rejected) for choice in choices]
        first = next((n for n, choice in enumerate(choices) if not choice.rejected), 0)
        if proposed := _proposed(choices, first, lead, ranking):
            consulted = states[:MENTIONS_CONSULTED]
            links = (
                link._replace(match=likely_match(index, consulted, link.id, ranking))
                for link in proposed.links
            )
            proposed = proposed._replace(links=tuple(links))
        index.fetch_predictions(states)
        doubtful = any(map(Outliers(index, states).doubt, states))
        is_ranked = ranking is not None or index.binding(lead.type) is None
        return _Known(summary, lead.id, proposed, is_ranked, doubtful)


def _proposed(
    choices: Sequence[Choice], number: int, lead: MentionState, ranking: MethodRanking | None
) -> Proposed | None:
    """The choice at `number`, with the rest of the answer if it is the first of several."""
    if not choices or choices[number].rejected:
        # Where a cell says nothing of a field, no ranking is needed to know the answer.
        return Proposed("no-concept", ranking=ranking) if lead.words == "" else None
    choice, standing = choices[number], [each for each in choices if not each.rejected]
    chance = choice.score if ranking and ranking.ranking.confidence is not None else None
    if choice.id == NO_CONCEPT:
        is_unsure = chance is not None and chance < UNSURE and standing[1:]
        return Proposed(
            "not-an-entity" if lead.meaning == MISSING_VALUE else "no-concept",
            confidence=chance,
            rival=standing[1].label if is_unsure else "",
            ranking=ranking,
        )
    together = [each for each in standing if each.in_answer]
    taken = together if together[:1] == [choice] else [choice]
    links = tuple(Link("", each.id) for each in taken)
    labels = tuple(each.label for each in taken)
    return Proposed("accepted", links, labels, chance, ranking=ranking)


def _showing(cell: ValueCell, answer: Proposed) -> ValueCell:
    return replace(
        cell,
        answer=answer.status,
        label=" + ".join(answer.labels),
        match=next((link.match for link in answer.links if link.match != "exact"), "exact"),
        confidence=answer.confidence,
        rival=answer.rival,
    )


def _status(cells: Sequence[ValueCell], *, skipped: bool) -> str:
    if not (waiting := [cell for cell in cells if cell.waits]):
        return "done"
    if skipped:
        return "skipped"
    if all(cell.status not in ("open", "mixed") for cell in waiting):
        return "check"
    return "open" if all(cell.status == "open" for cell in cells) else "partly"
