"""The session's side of the worker: starting it, telling it of changes, and hearing from it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter

from curator_app.errors import CuratorError
from curator_app.notices import Notice
from curator_app.project import FIND, MentionState
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.screening import SCREEN
from curator_app.project.ontologies.bindings import bindings_for, ontology_of
from curator_app.project.proposals.choices import chosen_finders
from curator_app.project.proposals.find_schedule import Found
from curator_app.project.statements.relations import list_relations
from curator_app.review.background.messages import (
    AllSearched,
    Busy,
    Changed,
    Failed,
    FindersReady,
    Indexed,
    OnScreen,
    Paper,
    Ranked,
    Related,
    TaskName,
)
from curator_app.review.background.worker import StartWorker, Worker
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Activity, Update

SECONDS_PER_POLL = 0.005

_lesson = attrgetter("status", "links", "rejected", "how", "audit")

STARTING: dict[TaskName, Activity] = {
    "ranking": Activity("Starting the ranker", 0, 0),
    "finding": Activity("Starting the finder", 0, 0),
    "relating": Activity("Learning statements", 0, 0),
}
RESTARTED = "Work in the background stopped unexpectedly and was started again. Nothing was lost."
GAVE_UP: dict[TaskName, str] = {
    "ranking": "The ranker stopped again, perhaps for lack of memory. No decision was lost, and "
    "you can go on with the proposals there are. For new ones, close other programs and restart "
    "ranking, or choose another method.",
    "finding": "Finding mentions has stopped, perhaps for lack of memory. Nothing was lost. "
    "To go on, close other programs and choose Find mentions in the Edit menu.",
    "relating": "Proposing statements has stopped, perhaps for lack of memory. Nothing was lost. "
    "To go on, close other programs and open the project again.",
}


class WorkerClient:
    """After a decision, `related_groups` are ranked again at once."""

    def __init__(self, index: QueueIndex, start: StartWorker, related_groups: int) -> None:
        self.tasks: set[TaskName] = set()
        """Those that the worker runs."""
        self.ranking_failed = False
        """Some proposals may never come."""
        self.tagger_classes: Mapping[str, str] = {}
        self.knowledge: str | None = None
        """With which every document has been searched."""
        self.related: Related | None = None
        """The latest answer to `relate`."""
        self._index, self._project = index, index.project
        self._start, self._related_groups = start, related_groups
        self._worker: Worker | None = None
        self._stopped: set[TaskName] = set()
        self._just_started = False
        self._activities: dict[TaskName, Activity | None] = {}
        self._on_screen = OnScreen()
        self._searchable: set[int] = set()
        """The bindings whose search index is built."""
        self._searched: set[str] | None = None
        """The documents searched so far. None once all are, or when none will be."""
        self._told: set[object] = set()
        index.followers.append(self._tell_change)
        index.load_followers.append(self._start_over)

    @property
    def can_rank(self) -> bool:
        """False once ranking was stopped or has crashed, and with no ontology."""
        return "ranking" in self.tasks

    @property
    def is_finding(self) -> bool:
        """Whether the finder is at work just now."""
        return self._activities.get("finding") is not None

    @property
    def is_ranking(self) -> bool:
        """Whether the ranker is at work just now."""
        return self._activities.get("ranking") is not None

    def start(self, *tasks: TaskName) -> None:
        """Start afresh, with these tasks too if they had been stopped."""
        self._stopped.difference_update(tasks)
        self._end_worker()
        if self._index.bindings:
            self.tasks = {"ranking", "finding"} if chosen_finders(self._project) else {"ranking"}
        if list_relations(self._project):
            self.tasks.add("relating")
        self.tasks -= self._stopped
        if self.tasks:
            self._worker = self._start(self._project, self.tasks)
            self._worker.send(self._on_screen)
        self._activities = {task: STARTING[task] for task in self.tasks}
        self._searched = set() if "finding" in self.tasks else None
        if "ranking" not in self._stopped:
            self.ranking_failed, self._just_started = False, True

    def stop(self, *tasks: TaskName) -> None:
        """Stop these at once, whatever they are doing. Any other task starts afresh."""
        self._stopped.update(tasks)
        if self.tasks - self._stopped:
            self.start()
        else:
            self._end_worker()

    def can_search(self, type: str) -> bool:
        """Whether the type's open ontologies can be searched without first building an index."""
        listed = {binding.id for binding in bindings_for(self._index.bindings, type)}
        opened = listed & self._project.open_ontologies.keys()
        return bool(opened) and opened <= self._searchable

    def is_searching(self, document: str) -> bool:
        """Whether the finder has yet to report on a document."""
        return self._searched is not None and document not in self._searched

    def rank_first(self, mentions: Sequence[MentionState]) -> None:
        """Have these ranked before any others."""
        self._show(self._on_screen._replace(mentions=mentions))

    def search_first(self, documents: Sequence[str]) -> None:
        """Have these searched before any others."""
        if documents != self._on_screen.documents:
            self._show(self._on_screen._replace(documents=documents))

    def relate(self, paper: Paper) -> None:
        """Have this paper's statements listed."""
        self._show(self._on_screen._replace(paper=paper))
        if "relating" not in self.tasks | self._stopped:  # the project has its first relation
            self.start()

    def poll(self) -> tuple[Update, list[Ranked], list[Found]]:
        """What has arrived."""
        update, ranked, found = Update(started=self._just_started), [], []
        self._just_started = False
        for message in self._worker.receive(SECONDS_PER_POLL) if self._worker else ():
            if isinstance(message, Ranked):
                ranked.append(message)
            elif isinstance(message, Found):
                found.append(message)
                if self._searched is not None:
                    self._searched.add(message.document)
            else:
                self._take_news(message, update)
        if self._worker and self._worker.ended:
            self._recover(update)
        update.activity = self._activities.get("finding") or self._activities.get("ranking")
        return update, ranked, found

    def _take_news(self, message: object, update: Update) -> None:
        match message:
            case Busy(task, activity):
                self._activities[task] = activity
                if message == ("finding", None):
                    self._searched = None
            case Indexed():
                self._open_ontology(message, update)
            case FindersReady(tagger_classes):
                self.tagger_classes = tagger_classes
            case Related():
                self.related = message
            case AllSearched(knowledge):
                self.knowledge = knowledge
            case Notice() if self._is_news(message):
                update.notices.append(message)
            case Failed(task, words):
                self.ranking_failed |= task == "ranking"
                update.errors.append(words)

    def _show(self, on_screen: OnScreen) -> None:
        self._on_screen = on_screen
        if self._worker:
            self._worker.send(on_screen)

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = self._searched = self.knowledge = None
        self.tasks, self._activities, self.tagger_classes = set(), {}, {}

    def _start_over(self) -> None:
        self._searchable.clear()
        self._told.clear()
        self._on_screen = self._on_screen._replace(mentions=(), paper=None)
        self.start(*STARTING)

    def _tell_change(self, change: ActionResult) -> None:
        """Have the worker learn, or unlearn, a change that the index has taken in."""
        if not (self._worker and change.documents):
            return
        found = change.action == FIND
        papers = change.document_states.values()
        finished = any(paper.finished or change.action != SCREEN for paper in papers)
        message = Changed(change.documents, found=found, finished=finished)
        taught = [
            after
            for id, after in change.after.items()
            if id in change.reshaped or _lesson(change.before[id]) != _lesson(after)
        ]
        if taught and found:
            message = message._replace(lessons={})
        elif taught:
            keys = self._index.grouped(taught)
            message = message._replace(
                lessons=Counter(scope[0] for scope, _ in keys if isinstance(scope, tuple)),
                related=self._index.related(taught, self._related_groups),
                values=[state.id for state in change.after.values() if state.is_value],
            )
        self._worker.send(message)

    def _open_ontology(self, message: Indexed, update: Update) -> None:
        for binding in self._index.bindings:
            if binding.id != message.binding:
                continue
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
        """Start again once. After that give up finding, which leaves more memory for ranking."""
        if self._is_news(RESTARTED):
            update.notices.append(Notice("note", RESTARTED))
            self.start()
        else:
            task: TaskName = "ranking"
            if "finding" in self.tasks:
                task = "finding"
            elif "relating" in self.tasks:
                task = "relating"
            update.errors.append(GAVE_UP[task])
            self.stop(task)

    def _is_news(self, message: object) -> bool:
        known = message in self._told
        self._told.add(message)
        return not known
