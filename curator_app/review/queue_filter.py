"""Which mentions a queue lists, which of them share a row, and which still wait."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import cache, partial
from typing import Literal

from curator_app.corpus.model import Status
from curator_app.project import MentionState
from curator_app.project.decisions.shares import Shares
from curator_app.review.queue_index import QueueIndex, curators_of

Order = Literal["work", "confidence", "reading", "value", "proposal", "status"]
"""The last three are for the table of values."""
QueueKind = Literal[
    "all", "conflicts", "disagreements", "release", "audit", "selection", "document"
]
"""The last is the Documents tab's: every mention of one document, whatever its type."""


@dataclass(frozen=True)
class QueueFilter:
    """Which mentions the queue holds, and in what order. An empty field filters nothing."""

    source: QueueKind = "all"
    order: Order = "work"
    status: Status | None = "open"
    """Applies to the source "all" alone; the other sources choose their own mentions."""
    type: str = ""
    document: str = ""
    flagged: bool = False
    concept: str = ""
    """An id or part of a label, among the concepts decided or, while open, predicted."""
    text: str = ""
    mentions: tuple[str, ...] = ()
    """The mention ids of the source "selection"."""
    curator: str = ""
    """The name of whoever made the decision, or decided otherwise in a merged copy."""
    since: str = ""
    until: str = ""
    """The first and last day of the decision, written 2031-12-31, by this computer's clock."""
    share: str | None = None
    """Whose share of the work. None is everyone's too, except in a copy made for one person."""
    table: bool = False
    """List only the sheets' values, as a table. A project of sheets alone always does."""
    order_field: str = ""
    """In a table, the type whose proposals or confidences set the order."""
    reverse: bool = False

    def sorted_by(self, order: Order, field: str = "") -> QueueFilter:
        """In this order, or in the reverse if it is in that order already."""
        is_again = (self.order, self.order_field) == (order, field)
        return replace(self, order=order, order_field=field, reverse=is_again and not self.reverse)

    def unfiltered(self, status: Status | None = "open") -> QueueFilter:
        """The same view in the same order, of all mentions with this status."""
        view = {name: getattr(self, name) for name in ("order", "table", "order_field", "reverse")}
        return QueueFilter(status=status, **view)

    @property
    def reviews_decisions(self) -> bool:
        return self.source in ("audit", "disagreements", "release")

    def share_among(self, shares: Shares) -> str:
        """The name whose share is listed, or "" for everyone's."""
        if self.share is not None:
            return self.share
        return "" if self.document or self.source == "selection" else shares.owner

    @property
    def asks_who_or_when(self) -> bool:
        return bool(self.curator or self.since or self.until)

    @property
    def lists_what_is_open(self) -> bool:
        """Whether it is the queue that a project begins with, in any order."""
        return self == self.unfiltered()

    @property
    def is_filtered(self) -> bool:
        by_mention = self.type or self.document or self.flagged or self.concept or self.text
        return bool(by_mention) or self.asks_who_or_when or self.share is not None


Test = Callable[[MentionState], object]


class QueueMembership:
    """A `QueueFilter` applied to the mentions of a project."""

    def __init__(self, index: QueueIndex, wanted: QueueFilter) -> None:
        self._index = index
        self._wanted = wanted
        self.in_conflict = cache(index.in_conflict)
        """Its cache must be cleared when decisions change."""
        self._tests = [*self._source_tests(), *self._filter_tests()]

    def listed(self) -> list[MentionState]:
        """All the mentions that the queue lists, in reading order."""
        index, wanted = self._index, self._wanted
        if wanted.document or wanted.source == "document":
            return sorted(self.among(index.mentions_in(wanted.document)), key=index.place)
        listed = self.among(list(index.states.values()))
        return listed if index.in_reading_order else sorted(listed, key=index.place)

    def among(self, states: list[MentionState]) -> list[MentionState]:
        """Those of `states` that the queue lists."""
        for test in self._tests:
            states = list(filter(test, states))
        if self._wanted.concept:
            self._index.fetch_predictions(state for state in states if not state.decided)
            states = list(filter(self._concept_test(), states))
        return states

    def rows(self, states: Sequence[MentionState]) -> Iterable[tuple[Hashable, list[str]]]:
        """Each row's key and ids. Mentions share a row only if one answer can be right for all."""
        index = self._index
        if not self._wanted.reviews_decisions:
            is_whole = index.in_reading_order and len(states) == len(index.states)
            return (index.groups if is_whole else index.grouped(states)).items()
        rows: dict[Hashable, list[str]] = {}
        for state in states:
            rows.setdefault(self._review_key(state), []).append(state.id)
        return rows.items()

    def waits(self, state: MentionState) -> bool:
        """Whether the mention still needs the curator in this queue."""
        if self._wanted.source == "all":
            return state.status == "open"
        if self._wanted.source == "document":
            return state.status == "open" and self._index.is_served(state.type)
        return state.status == "open" or self._under_review(state)

    def _review_key(self, state: MentionState) -> Hashable:
        if self._wanted.source == "audit":
            return state.id  # each is a separate piece of evidence
        if self._wanted.source == "disagreements":
            theirs = frozenset((o.status, frozenset(o.concepts), o.fields) for o in state.disputes)
            return self._index.key(state), state.verdict, theirs
        return self._index.key(state), state.verdict

    def _under_review(self, state: MentionState) -> bool:
        match self._wanted.source:
            case "conflicts":
                return state.decided and self.in_conflict(self._index.key(state))
            case "disagreements":
                return bool(state.disputes)
            case "release":
                return any(id in self._index.outdated(state.type) for id in state.concepts)
            case "audit":
                return state.audit == "drawn"
            case _:
                return False

    def _source_tests(self) -> list[Test]:
        wanted = self._wanted
        if wanted.source == "document":
            return [lambda state: state.document == wanted.document]
        if wanted.source == "all":
            tests: list[Test] = [lambda s: s.status == wanted.status] if wanted.status else []
            if self._index.unserved_types() and not wanted.type:
                tests.append(lambda state: self._index.is_served(state.type))
            return tests
        if wanted.source == "selection":
            chosen = set(wanted.mentions)
            return [lambda state: state.id in chosen]
        return [self._under_review]

    def _filter_tests(self) -> list[Test]:
        wanted = self._wanted
        text_matches = cache(lambda text: _plain(wanted.text) in _plain(text))
        first = wanted.since and _as_logged(wanted.since, time.min)
        last = wanted.until and _as_logged(wanted.until, time.max)
        share = wanted.share_among(self._index.shares)
        filters: list[tuple[object, Test]] = [
            (share, partial(self._index.shares.includes, share)),
            (wanted.type, lambda state: state.type.casefold() == wanted.type.casefold()),
            (wanted.document, lambda state: state.document == wanted.document),
            (wanted.flagged, lambda state: state.flagged),
            (wanted.curator, lambda state: wanted.curator in curators_of(state)),
            (first, lambda state: state.decided and first <= state.time),
            (last, lambda state: state.decided and state.time <= last),
            (
                wanted.text,
                lambda state: text_matches(state.text) or text_matches(state.meaning_text),
            ),
        ]
        return [test for asked, test in filters if asked]

    def _concept_test(self) -> Test:
        index, query = self._index, _plain(self._wanted.concept)

        @cache
        def matches(id: str, type: str) -> bool:
            # An id must be whole, or taxon 562 would bring in 5620 too.
            whole = query in (id.casefold(), id.casefold().rpartition(":")[2])
            label = index.label(id, type)
            return whole or (label != id and query in _plain(label))

        @cache
        def any_matches(ids: tuple[str, ...], type: str) -> bool:
            return any(matches(id, type) for id in ids)

        def test(state: MentionState) -> bool:
            if state.decided:
                return any_matches(state.concepts, state.type)
            return any_matches(state.given + index.prediction(state).predicted, state.type)

        return test


def _as_logged(day: str, clock: time) -> str:
    """A local time as the project writes times, which sort as text."""
    moment = datetime.combine(date.fromisoformat(day), clock).astimezone(UTC)
    return moment.isoformat(timespec="microseconds")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
