"""What a view asks of the mentions: which are listed, which share a row, which still wait."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import cache

from curator_app.project.storage.mentions import MentionState
from curator_app.review.display import View
from curator_app.review.queue_index import QueueIndex

Test = Callable[[MentionState], object]


class Selection:
    def __init__(self, roster: QueueIndex, view: View) -> None:
        self._roster = roster
        self._view = view
        self.in_conflict = cache(roster.in_conflict)
        """Its cache must be cleared when decisions change."""
        self._tests = [*self._source_tests(), *self._filter_tests()]

    def among(self, states: list[MentionState]) -> list[MentionState]:
        for test in self._tests:
            states = list(filter(test, states))
        if self._view.concept:
            self._roster.fetch_predictions(states)
            states = list(filter(self._concept_test(), states))
        return states

    def row_keys(self, states: list[MentionState]) -> Iterable[Hashable]:
        """Mentions share a row only where one answer can be right for all of them."""
        groups, verdicts = self._roster.keys(states), (state.verdict for state in states)
        match self._view.source:
            case "all" | "selection" | "conflicts":
                return groups
            case "audit":
                return (state.id for state in states)  # each is a separate piece of evidence
            case "disagreements":
                disputes = (state.dispute for state in states)
                theirs = (each and (each.status, frozenset(each.concepts)) for each in disputes)
                return zip(groups, verdicts, theirs, strict=True)
            case "release":
                return zip(groups, verdicts, strict=True)

    def waits(self, state: MentionState) -> bool:
        return state.status == "open" or self._under_review(state)

    def _under_review(self, state: MentionState) -> bool:
        match self._view.source:
            case "conflicts":
                return state.decided and self.in_conflict(self._roster.key(state))
            case "disagreements":
                return state.dispute is not None
            case "release":
                return any(id in self._roster.outdated for id in state.concepts)
            case "audit":
                return state.audit == "drawn"
            case _:
                return False

    def _source_tests(self) -> list[Test]:
        view = self._view
        if view.source == "all":
            return [lambda state: state.status == view.status] if view.status else []
        if view.source == "selection":
            chosen = set(view.mentions)
            return [lambda state: state.id in chosen]
        return [self._under_review]

    def _filter_tests(self) -> list[Test]:
        view = self._view
        text_matches = cache(lambda text: _plain(view.text) in _plain(text))
        filters: list[tuple[object, Test]] = [
            (view.type, lambda state: state.type.casefold() == view.type.casefold()),
            (view.document, lambda state: state.document == view.document),
            (view.flagged, lambda state: state.flagged),
            (view.text, lambda state: text_matches(state.text) or text_matches(state.meaning_text)),
        ]
        return [test for asked, test in filters if asked]

    def _concept_test(self) -> Test:
        roster, wanted = self._roster, _plain(self._view.concept)

        @cache
        def matches(id: str) -> bool:
            # An id must be whole, or taxon 562 would bring in 5620 too.
            whole = wanted in (id.casefold(), id.casefold().rpartition(":")[2])
            return whole or (roster.label(id) != id and wanted in _plain(roster.label(id)))

        def test(state: MentionState) -> bool:
            proposed = (*state.given, *roster.prediction(state).predicted)
            return any(map(matches, state.concepts if state.decided else proposed))

        return test


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
