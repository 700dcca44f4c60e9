"""Keeping the finders taught and the unfinished documents searched, the most urgent first."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, NamedTuple

from curator_app.errors import CuratorError
from curator_app.finding.finder import ScoredSpan
from curator_app.finding.phrases import places_of
from curator_app.linking.method import Context
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.proposals.finding import ProjectFinder, find_in
from curator_app.project.storage.finds import documents_with_finds, last_lesson, prose_documents
from curator_app.project.storage.searches import searches
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Store
from curator_app.review.background.child import Child, Parent, readable
from curator_app.review.background.ranking_worker import Failed
from curator_app.review.background.runners import Idle, Inbox, Runner

UP_TO_DATE = "finds up to date"
"""The setting that holds the `knowledge` with which all documents were last searched."""
SECONDS_AT_WORK = 1.5
_MOST_TEXTS_SOUGHT = 50
_GROWTH_BETWEEN_SWEEPS = 1.25
"""All documents are searched again once the finished ones have grown by this factor. Meanwhile
only those that come up are, or a large project would keep the computer busy all day."""


class Upcoming(NamedTuple):
    """The document on screen and those that come next. It replaces the last such request."""

    documents: Sequence[str]


class Taught(NamedTuple):
    """A curator has changed these documents or their mentions."""

    documents: Sequence[str]
    finished: bool
    """One of them is finished, or was until now."""


class Found(NamedTuple):
    """All that is now found in one document, by type."""

    document: str
    finds: Mapping[str, Sequence[ScoredSpan]]


class Prepared(NamedTuple):
    """The finder of a type is ready."""

    type: str
    tagger_class: str


class Stopped(NamedTuple):
    """The finder cannot go on, for this reason."""

    message: str


class UpToDate(NamedTuple):
    """Every document has been searched with this `knowledge`."""

    knowledge: str


def knowledge(project: Store) -> str:
    """A digest of all that the finds depend on."""
    sources = [
        (each.checksum, each.root, each.ranks, each.places) for each in list_bindings(project)
    ]
    facts = (searches(project), method_choice(project).train, sources, last_lesson(project))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


class FindingWorker:
    """Reads the project and never writes it.

    `requests` gives the `Upcoming` and `Taught` that have arrived. `send` takes `Found`,
    `Prepared`, `UpToDate`, `Failed` and notices.
    """

    def __init__(
        self,
        project: Store,
        requests: Callable[[], Iterable[Upcoming | Taught]],
        send: Callable[[object], None],
        progress: Progress = silent,
    ) -> None:
        self._project = project
        self._requests = requests
        self._send = send
        self._progress = progress
        self._finders: list[ProjectFinder] = []
        self._upcoming: Sequence[str] = ()
        self._taught_at = 0.0
        self._refit_is_due = True
        self._knowledge = knowledge(project)
        self._texts: list[str] = []
        """Each text whose standing has changed, in that order."""
        self._texts_known: dict[str, int] = {}
        """By document, how many of `_texts` were known when it was last looked at."""
        self._stale: set[str] = set()
        """Last searched before the latest refit."""
        self._plan: dict[str, bool] = {}
        """The documents to look at, and whether each must be searched in any case."""
        self._unsearched: dict[str, None] = {}
        self._read_documents()
        self._finished_at_sweep = self._finished
        if project.setting(UP_TO_DATE) != self._knowledge:
            found, types = documents_with_finds(project), searches(project)
            self._unsearched = dict.fromkeys(
                id for id in self._unfinished if any((id, type) not in found for type in types)
            )
            self._plan_all()

    def prepare(self) -> None:
        """Make each type's finder. One that fails leaves the others working."""
        notices = Notices()
        for type, settings in searches(self._project).items():
            try:
                context = Context(self._progress, notices)
                self._finders.append(ProjectFinder(self._project, type, settings, context))
                self._send(Prepared(type, self._finders[-1].tagger_class))
            except CuratorError as error:
                self._send(Failed(f"Could not look for {type}. {error}"))
        for notice in notices.items:
            self._send(notice)

    @property
    def seconds_to_rest(self) -> float:
        """While keys are coming, refreshing the documents that are not wanted soon can wait."""
        urgent = self._refit_is_due or self._unsearched or self._next_upcoming()
        return 0 if urgent else max(self._taught_at + SECONDS_AT_WORK - time.monotonic(), 0)

    def step(self) -> bool:
        """Do the most urgent piece of work, and say whether any is left."""
        self._take_requests()
        if urgent := next((id for id in self._upcoming[:1] if id in self._unsearched), None):
            self._search(urgent)
            if self._refit_is_due:  # the paper on screen does not wait for the refit
                self._stale.add(urgent)
        elif self._refit_is_due:
            self._refit_is_due = False
            for finder in self._finders:
                finder.refit(self._progress)
        elif urgent := self._next_upcoming():
            self._look_at(urgent, urgent in self._stale)
        elif self._unsearched:
            self._report("Finding mentions", self._unsearched)
            self._search(next(iter(self._unsearched)))
        elif self._plan:
            document = next(iter(self._plan))
            if self._plan[document]:  # looking for a newly decided text is too brief to tell of
                self._report("Refreshing the found mentions", self._plan)
            self._look_at(document, self._plan[document])
        else:
            if not self._stale and len(self._finders) == len(searches(self._project)):
                self._send(UpToDate(self._knowledge))
            return False
        return True

    def _take_requests(self) -> None:
        taught = []
        for request in self._requests():
            if isinstance(request, Upcoming):
                self._upcoming = request.documents
            else:
                taught.append(request)
        if not taught:
            return
        self._taught_at, self._knowledge = time.monotonic(), knowledge(self._project)
        documents = list(
            {id: None for each in taught for id in each.documents if id in self._prose}
        )
        texts = {text for finder in self._finders for text in finder.take_in(documents)}
        self._texts += texts
        if any(each.finished for each in taught):
            self._refit_is_due = True
            self._read_documents()
            self._stale = set(self._unfinished)
            fewer, more = sorted((self._finished, self._finished_at_sweep))
            if more >= _GROWTH_BETWEEN_SWEEPS * fewer:
                self._plan_all()
        if texts:
            self._plan = dict.fromkeys(self._unfinished, False) | self._plan

    def _next_upcoming(self) -> str | None:
        return next((id for id in self._upcoming if id in self._plan or id in self._stale), None)

    def _read_documents(self) -> None:
        self._prose = prose_documents(self._project)
        self._unfinished = [id for id, finished in self._prose.items() if not finished]
        self._finished = len(self._prose) - len(self._unfinished)

    def _plan_all(self) -> None:
        self._finished_at_sweep = self._finished
        self._plan = dict.fromkeys(self._unfinished, True)
        self._stale = set(self._unfinished)

    def _look_at(self, document: str, in_any_case: bool) -> None:
        """Search it again if it holds a text that was decided since."""
        texts = self._texts[self._texts_known.get(document, 0) :]
        if in_any_case or len(texts) > _MOST_TEXTS_SOUGHT:
            self._search(document)
            return
        text = self._project.text(document)
        if any(next(places_of(each, text), None) for each in texts):
            self._search(document)
        else:
            self._note_as_seen(document)

    def _search(self, document: str) -> None:
        self._note_as_seen(document)
        self._stale.discard(document)
        self._send(Found(document, find_in(document, self._finders)))

    def _note_as_seen(self, document: str) -> None:
        self._plan.pop(document, None)
        self._unsearched.pop(document, None)
        self._texts_known[document] = len(self._texts)

    def _report(self, task: str, left: Sized) -> None:
        total = max(len(self._unfinished), len(left))
        self._progress(task, total - len(left), total)


def background_finder(project: Store) -> Runner:
    """Start the worker in a process of its own."""
    return Child(_find_for_parent, project.path)


class InlineFinder:
    """Does all its work when it is polled, so the outcome never depends on timing."""

    def __init__(self, project: Store) -> None:
        self.ended = False
        self._requests: list[Any] = []
        self._replies: list[object] = []
        self._worker = FindingWorker(project, self._arrived, self._replies.append)
        self._worker.prepare()

    def send(self, message: object) -> None:
        self._requests.append(message)

    def receive(self, seconds: float) -> Iterator[Any]:
        while self._worker.step():
            pass
        yield from (*self._replies, Idle())
        self._replies.clear()

    def stop(self) -> None:
        self.ended = True

    def _arrived(self) -> list[Any]:
        arrived, self._requests = self._requests, []
        return arrived


def _find_for_parent(parent: Parent, path: Path) -> None:
    inbox = Inbox(parent)
    try:
        project = Store.read(path, live=True)
        worker = FindingWorker(project, inbox.arrived, parent.send, parent.report)
        worker.prepare()
        while True:
            if not worker.step():
                parent.send(Idle())
                inbox.wait()
            elif rest := worker.seconds_to_rest:
                inbox.wait(rest)
    except Exception as error:
        parent.send(Stopped(f"Finding mentions has stopped. {readable(error)}"))
