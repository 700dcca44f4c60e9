"""What the open paper's mentions stand for so far, which is what its statements rest on."""

from __future__ import annotations

from functools import cache, cached_property

from curator_app.project import MentionState, MethodRanking
from curator_app.project.statements.grounds import Grounds
from curator_app.review.queue_index import QueueIndex, lead_of
from curator_app.review.rankings import Rankings


class PaperAnswers:
    """As of one moment. An open mention that is not ranked yet has the answer of its repeats."""

    def __init__(self, index: QueueIndex, document: str | None) -> None:
        self._states = index.mentions_in(document) if document else []
        waiting = [state for state in self._states if not state.decided]
        index.fetch_predictions(waiting)
        self._borrowed: dict[str, MentionState] = {}
        self.predicted: dict[str, tuple[str, ...]] = {}
        self.are_all_in = True
        """No open mention waits for the ranker."""
        for ids in index.grouped(waiting).values():
            members = index.members(ids)
            ranked = [state for state in members if any(index.prediction(state))]
            if (lead := lead_of(ranked)) is None:
                is_wanted = index.is_served(members[0].type) and not members[0].given
                self.are_all_in &= not is_wanted
                continue
            for state in members:
                own = any(index.prediction(state))
                self.predicted[state.id] = index.prediction(state if own else lead).predicted
                if not own:
                    self._borrowed[state.id] = lead

    @cached_property
    def grounds(self) -> Grounds:
        return Grounds(self._states, self.predicted)

    def shown(self, rankings: Rankings, ends: tuple[MentionState, ...]) -> dict[str, MethodRanking]:
        """For an action: the rankings of its two ends, and those that the project lacks."""
        rankings.save()
        ranking_of = cache(rankings.ranking_of)
        sources = {end.id: end for end in ends if not end.decided} | self._borrowed
        return {id: ranking for id, state in sources.items() if (ranking := ranking_of(state))}
