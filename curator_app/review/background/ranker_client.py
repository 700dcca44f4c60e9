"""The session's side of ranking: asking the ranker, and keeping what it sends."""

from __future__ import annotations

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter

from curator_app.errors import CuratorError
from curator_app.linking.method import Ranking
from curator_app.notices import Notice
from curator_app.project import FIND, MentionState, MethodRanking, same_shape
from curator_app.project.decisions.log import ActionResult
from curator_app.project.ontologies.bindings import bindings_for, ontology_of
from curator_app.project.proposals.kept import KeptRankings
from curator_app.review.background.ranking_worker import Changed, Failed, Indexed, Ranked, Wanted
from curator_app.review.background.runners import Idle, Runner, StartRanker
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Activity, Update

SECONDS_PER_POLL = 0.005
SECONDS_BETWEEN_SAVES = 1.0
MOST_UNSAVED = 200

_lesson = attrgetter("status", "links", "rejected", "how", "audit")

STARTING = Activity("Starting the ranker", 0, 0)
RESTARTED = "The ranker stopped unexpectedly and was started again. No decision was lost."
GAVE_UP = (
    "The ranker stopped again, perhaps for lack of memory. No decision was lost, and you can go "
    "on with the proposals there are. For new ones, close other programs and restart ranking, "
    "or choose another method."
)


class RankerClient:
    """Starts and stops the ranker. After a decision, `related_groups` are ranked again at once."""

    def __init__(self, index: QueueIndex, start: StartRanker, related_groups: int) -> None:
        self._searchable: set[int] = set()
        """The bindings whose search index is built."""
        self.failed = False
        """The ranker has reported a fault, so some proposals may never come."""
        self._related_groups = related_groups
        self._just_started = False
        self._index = index
        self._project = index.project
        self._start = start
        self._runner: Runner | None = None
        self._activity: Activity | None = None
        self._wanted = Wanted(())
        self._unsaved: dict[str, MethodRanking] = {}
        self._saved_at = time.monotonic()
        self._told: set[object] = set()
        index.followers.append(self._teach)
        index.load_followers.append(self._start_over)

    @property
    def running(self) -> bool:
        """False once ranking was cancelled or has crashed, and with no ontology."""
        return self._runner is not None

    def start(self) -> None:
        """Start the ranker afresh."""
        self.stop()
        self.failed, self._just_started = False, True
        if self._index.bindings:
            self._runner, self._activity = self._start(self._project), STARTING
            self._runner.send(self._wanted)

    def stop(self) -> None:
        if self._runner:
            self._runner.stop()
        self._runner = self._activity = None

    def can_search(self, type: str) -> bool:
        """Whether the type's open ontologies can be searched without first building an index."""
        listed = {binding.id for binding in bindings_for(self._index.bindings, type)}
        opened = listed & self._project.open_ontologies.keys()
        return bool(opened) and opened <= self._searchable

    def ranking_of(self, state: MentionState) -> MethodRanking | None:
        """The latest for an open mention; for a decided one, what its curator saw."""
        kept = KeptRankings(self._project, self._index.method)
        frozen = kept.frozen(state)
        found = frozen or self._unsaved.get(state.id) or kept.latest(state.id)
        if found is None or frozen:
            return found
        # A term may have been asked for, or withdrawn, since it was ranked.
        return found._replace(ranking=self._with_terms(found.ranking, state))

    def want(self, states: Sequence[MentionState]) -> None:
        """Have these mentions ranked before any others."""
        self._wanted = Wanted([state for state in states if self._needs_ranking(state)])
        if self._runner:
            self._runner.send(self._wanted)

    def poll(self) -> tuple[Update, list[str]]:
        """What has arrived, and the mentions that have a new ranking."""
        update, ranked = Update(started=self._just_started), []
        self._just_started = False
        for message in self._runner.receive(SECONDS_PER_POLL) if self._runner else ():
            match message:
                case Ranked():
                    ranked += self._keep(message)
                case Indexed():
                    self._open_ontology(message, update)
                case Activity() | Idle():
                    self._activity = message if isinstance(message, Activity) else None
                case Notice() if self._is_news(message):
                    update.notices.append(message)
                case Failed():
                    self.failed = True
                    update.errors.append(message.message)
        if self._runner and self._runner.ended:
            self._recover(update)
        update.activity = self._activity
        return update, ranked

    @property
    def save_is_due(self) -> bool:
        waited = time.monotonic() - self._saved_at
        return waited >= SECONDS_BETWEEN_SAVES or len(self._unsaved) >= MOST_UNSAVED

    def save(self) -> None:
        """Write the rankings that have gathered. They can be made again, so this may wait."""
        unsaved, self._unsaved, self._saved_at = self._unsaved, {}, time.monotonic()
        by_version: dict[str, dict[str, Ranking]] = defaultdict(dict)
        for id, shown in unsaved.items():
            by_version[shown.version][id] = shown.ranking
        for version, rankings in by_version.items():
            KeptRankings(self._project, self._index.method).save(rankings, version)

    def _start_over(self) -> None:
        """Drop what was ranked for the project as it was."""
        self._searchable.clear()
        self._unsaved.clear()
        self._told.clear()
        self._wanted = Wanted(())
        self.start()

    def _teach(self, change: ActionResult) -> None:
        """Have the ranker learn, or unlearn, a change that the index has taken in."""
        for id in change.reshaped:
            self._unsaved.pop(id, None)
        taught = [
            after
            for id, after in change.after.items()
            if id in change.reshaped or _lesson(change.before[id]) != _lesson(after)
        ]
        if taught and self._runner and change.action == FIND:
            self._runner.send(Changed(change.documents, {}, (), found=True))
        elif taught and self._runner:
            keys = self._index.grouped(taught)
            lessons = Counter(scope[0] for scope, _ in keys if isinstance(scope, tuple))
            related = self._index.related(taught, self._related_groups)
            self._runner.send(Changed(change.documents, lessons, related))

    def _needs_ranking(self, state: MentionState) -> bool:
        return not state.decided or self.ranking_of(state) is None

    def _keep(self, message: Ranked) -> list[str]:
        kept = []
        for then, ranking in message.rankings:
            now = self._index.states.get(then.id)
            if now and same_shape(then, now) and self._needs_ranking(now):
                ranking = self._with_terms(ranking, now)
                self._unsaved[now.id] = MethodRanking(ranking, message.method, message.version)
                self._index.note_prediction(now.id, ranking)
                kept.append(now.id)
        return kept

    def _with_terms(self, ranking: Ranking, state: MentionState) -> Ranking:
        return self._index.concepts.proposer(state.type).added_to(ranking, state)

    def _open_ontology(self, message: Indexed, update: Update) -> None:
        for binding in (each for each in self._index.bindings if each.id == message.binding):
            try:
                ontology = ontology_of(self._project, binding)
            except CuratorError as error:
                update.errors.append(str(error))
                return
            if message.searchable:
                ontology.prepare_search()
                self._searchable.add(binding.id)
            update.ontologies = True

    def _recover(self, update: Update) -> None:
        if self._is_news(RESTARTED):
            update.notices.append(Notice("note", RESTARTED))
            self.start()
        else:
            update.errors.append(GAVE_UP)
            self.stop()

    def _is_news(self, message: object) -> bool:
        known = message in self._told
        self._told.add(message)
        return not known
