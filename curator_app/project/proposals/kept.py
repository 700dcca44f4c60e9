"""The rankings that a project keeps, for a worker that makes them and a screen that shows them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from curator_app.linking.method import Ranking
from curator_app.project.storage import rankings
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import MethodRanking, Prediction
from curator_app.project.storage.store import Store


class KeptRankings(NamedTuple):
    """Those of one method, by the ids of their mentions."""

    project: Store
    method: str

    def predictions(self, mentions: Sequence[str]) -> dict[str, Prediction]:
        """Answers and confidences alone, which is quick. An unranked mention is left out."""
        return rankings.stored_predictions(self.project, self.method, mentions)

    def latest(self, mention: str) -> MethodRanking | None:
        return rankings.stored_rankings(self.project, [mention], self.method).get(mention)

    def frozen(self, state: MentionState) -> MethodRanking | None:
        """For a decided mention, what any method had proposed at its first verdict."""
        if not state.decided:
            return None
        return rankings.frozen_rankings(self.project, [state.id]).get(state.id)

    def save(self, made: Mapping[str, Ranking], version: str) -> None:
        """Replace the latest rankings of these mentions. A frozen one is never touched."""
        rankings.store_rankings(self.project, made, self.method, version)
