"""The rankings that a session shows: those just made, those stored, and those frozen."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

from curator_app.linking.method import Ranking
from curator_app.project import MentionState, MethodRanking, same_shape
from curator_app.project.decisions.log import ActionResult
from curator_app.project.proposals.kept import KeptRankings
from curator_app.review.background.client import WorkerClient
from curator_app.review.background.messages import Ranked
from curator_app.review.queue_index import QueueIndex

SECONDS_BETWEEN_SAVES = 1.0
MOST_UNSAVED = 200


class Rankings:
    """Asks `worker` for rankings, and keeps what it sends until that is saved."""

    def __init__(self, index: QueueIndex, worker: WorkerClient) -> None:
        self.worker = worker
        self._index = index
        self._unsaved: dict[str, MethodRanking] = {}
        self._saved_at = time.monotonic()
        index.followers.append(self._drop_outdated)
        index.load_followers.append(self._unsaved.clear)

    def ranking_of(self, state: MentionState) -> MethodRanking | None:
        """The latest for an open mention; for a decided one, what its curator saw."""
        kept = KeptRankings(self._index.project, self._index.method)
        frozen = kept.frozen(state)
        found = frozen or self._unsaved.get(state.id) or kept.latest(state.id)
        if found is None or frozen:
            return found
        # A term may have been asked for, or withdrawn, since it was ranked.
        return found._replace(ranking=self._with_terms(found.ranking, state))

    def want(self, states: Sequence[MentionState]) -> None:
        """Have these mentions ranked before any others."""
        self.worker.rank_first([state for state in states if self._needs_ranking(state)])

    def take_in(self, messages: Iterable[Ranked]) -> list[str]:
        """Returns the mentions that have a new ranking."""
        kept = []
        for rankings, method, version in messages:
            for then, ranking in rankings:
                now = self._index.states.get(then.id)
                if now and same_shape(then, now) and self._needs_ranking(now):
                    ranking = self._with_terms(ranking, now)
                    self._unsaved[now.id] = MethodRanking(ranking, method, version)
                    self._index.note_prediction(now.id, ranking)
                    kept.append(now.id)
        return kept

    @property
    def save_is_due(self) -> bool:
        waited = time.monotonic() - self._saved_at
        return waited >= SECONDS_BETWEEN_SAVES or len(self._unsaved) >= MOST_UNSAVED

    def save(self) -> None:
        """Write the rankings that have gathered. They can be made again, so this may wait."""
        by_version: dict[str, dict[str, Ranking]] = defaultdict(dict)
        for id, shown in self._unsaved.items():
            by_version[shown.version][id] = shown.ranking
        self._unsaved.clear()
        self._saved_at = time.monotonic()
        for version, rankings in by_version.items():
            KeptRankings(self._index.project, self._index.method).save(rankings, version)

    def _drop_outdated(self, change: ActionResult) -> None:
        for id in change.reshaped:
            self._unsaved.pop(id, None)

    def _needs_ranking(self, state: MentionState) -> bool:
        return not state.decided or self.ranking_of(state) is None

    def _with_terms(self, ranking: Ranking, state: MentionState) -> Ranking:
        return self._index.concepts.proposer(state.type).added_to(ranking, state)
