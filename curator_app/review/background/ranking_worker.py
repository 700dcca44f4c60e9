"""Keeping the methods taught and the open mentions ranked, the most urgent work first."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from curator_app.corpus.model import Document
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Context, Method, Ranking, document_key
from curator_app.notices import Notices
from curator_app.progress import Progress, silent
from curator_app.project import MentionState, MethodChoice, Store
from curator_app.project.ontologies.bindings import Binding, binding_for, list_bindings, ontology_of
from curator_app.project.proposals.choices import chosen_method
from curator_app.project.proposals.examples import examples
from curator_app.project.proposals.kept import KeptRankings
from curator_app.project.proposals.proposing import extra_examples, method_for, methods_from
from curator_app.review.background.child import readable
from curator_app.review.background.teaching_rows import TeachingRows

DOCUMENTS_PER_READ = 50
"""Reading holds up the writer, so no read may be long."""
DOCUMENTS_KEPT = 4
MENTIONS_PER_STEP = 8
"""Urgent requests wait for at most this many background rankings."""
MENTIONS_PER_SECOND_AT_WORK, SECONDS_AT_WORK = 100, 10
FEWEST_LESSONS_PER_REFIT, MOST_LESSONS_PER_REFIT = 15, 200


class Wanted(NamedTuple):
    """What is on screen and what comes next. It replaces the last such request."""

    mentions: Sequence[MentionState]


class Changed(NamedTuple):
    """Mentions of these documents were decided, added or edited."""

    documents: Sequence[str]
    lessons: Mapping[int, int]
    """By binding, how many distinct meanings were decided or undecided."""
    related: Sequence[MentionState]
    """Open mentions that are likely to rank differently now."""
    found: bool = False
    """The finder added them, so they all need a first ranking."""


class Ranked(NamedTuple):
    """New rankings, each with the state of the mention that it was made for."""

    rankings: list[tuple[MentionState, Ranking]]
    method: str
    version: str


class Indexed(NamedTuple):
    """An ontology can now be opened at once, and perhaps searched too."""

    binding: int
    searchable: bool


class Failed(NamedTuple):
    """A fault, in words for the curator."""

    message: str


@dataclass
class _Learner:
    binding: Binding
    method: Method
    lessons: int = 0
    fitted_at: int | None = None
    """The number of lessons at the last refit."""

    @property
    def refit_is_due(self) -> bool:
        if self.fitted_at is None:
            return True
        # Early decisions teach the most, so the interval grows with what is known.
        interval = min(max(self.fitted_at // 2, FEWEST_LESSONS_PER_REFIT), MOST_LESSONS_PER_REFIT)
        return self.lessons - self.fitted_at >= interval


class RankingWorker:
    """Reads the project and never writes it. It runs in a process of its own, or inline.

    `requests` gives the `Wanted` and `Changed` that have arrived. `send` takes `Ranked`,
    `Indexed`, `Failed` and notices.
    """

    def __init__(
        self,
        project: Store,
        requests: Callable[[], Iterable[Wanted | Changed]],
        send: Callable[[object], None],
        progress: Progress = silent,
        create: Callable[..., Method] = method_for,
    ) -> None:
        self._project = project
        self._requests = requests
        self._send = send
        self._progress = progress
        self._create = create
        self._bindings = list_bindings(project)
        self._documents = project.document_ids()
        self._teaching = TeachingRows(project)
        self._learners: dict[int, _Learner] = {}
        self._notices = Notices()
        self._wanted: Sequence[MentionState] = ()
        self._related: deque[MentionState] = deque()
        self._fresh: set[str] = set()
        """The mentions ranked since anything was last learned."""
        self._changed_meanwhile: set[str] = set()
        self._sweep: dict[str, None] = {}
        self._read = lru_cache(DOCUMENTS_KEPT)(self._read_blind)
        """A long document is ranked a few mentions at a time, and must not be read for each."""
        self._serving = False
        self._asked_at = self._next_sweep = 0.0
        self._faults: set[tuple[str, type]] = set()

    def prepare(self) -> None:
        """Index the ontologies and learn the project, answering requests as soon as it can."""
        self._take_requests()
        first = binding_for(self._bindings, self._wanted[0].type) if self._wanted else None
        types = (type for binding in self._bindings for type, _ in binding.places)
        preferred = {binding_for(self._bindings, type) for type in types}
        for binding in sorted(
            filter(preferred.__contains__, self._bindings), key=lambda binding: binding != first
        ):
            with self._surviving(f"prepare proposals from {binding.name}"):
                self._start(binding)
            self.serve()
        self._plan_sweep(self._documents)  # stored rankings may be older than some decisions

    def prepare_search(self) -> None:
        """Build the search indexes here, so that the window only has to open them."""
        for binding, ontology in self._project.open_ontologies.items():
            with self._surviving(f"prepare the search of {ontology.name}"):
                ontology.prepare_search(self._report)
                self._send(Indexed(binding, searchable=True))

    def serve(self) -> None:
        """Learn what was decided and rank what is wanted, looking for newer requests throughout."""
        if self._serving:  # a method reports progress while it ranks
            return
        self._serving = True
        try:
            while state := self._most_urgent():
                self._fresh.add(state.id)
                self._rank(state.document, [state])
        finally:
            self._serving = False
        self._pass_on_notices()

    def refit_if_due(self) -> None:
        """Fit each method again that has been taught enough since its last fit."""
        for learner in [each for each in self._learners.values() if each.refit_is_due]:
            if learner.fitted_at is not None:
                self._plan_sweep(self._documents)
            learner.fitted_at = learner.lessons
            with self._surviving("learn from the decisions"):
                learner.method.refit(self._report)
            self._fresh.clear()
            self.serve()

    @property
    def seconds_to_rest(self) -> float:
        """The window saves what is swept, so a quick method holds back while keys are coming."""
        now = time.monotonic()
        return max(self._next_sweep - now, 0) if now < self._asked_at + SECONDS_AT_WORK else 0

    def sweep(self) -> bool:
        """Rank one planned document. False if there was none."""
        if not (self._sweep and self._learners):
            return False
        document = next(iter(self._sweep))
        del self._sweep[document]
        states = (state for state in self._project.mentions_in(document) if not state.decided)
        total, self._next_sweep = len(self._documents), time.monotonic()
        while step := list(islice(states, MENTIONS_PER_STEP)):
            self._report("Ranking the other mentions", total - len(self._sweep), total)
            self._rank(document, step)
            self._next_sweep += len(step) / MENTIONS_PER_SECOND_AT_WORK
        return True

    def _start(self, binding: Binding) -> None:
        choice = chosen_method(self._project)
        context = Context(self._report, self._notices, wait_for_embeddings=False)
        method = methods_from(self._project, binding, choice, context, self._open_and_create)
        taught = set()
        with self._surviving("learn from the other corpora"):
            extra = extra_examples(self._project, binding, choice, context)
            method.remember(extra)
            taught = set(map(document_key, extra))
        self._changed_meanwhile.clear()
        lessons: set[str] = set()
        documents = self._teaching.at_first(
            self._documents, lambda type: binding_for(self._bindings, type) == binding
        )
        for at in range(0, len(documents), DOCUMENTS_PER_READ):
            self._report("Learning the project's decisions", at, len(documents))
            batch = examples(self._project, binding, documents[at : at + DOCUMENTS_PER_READ])
            # An untouched copy of a text must not wipe out what another corpus says about it.
            own = (
                document
                for document, states in batch
                if document_key(document) not in taught or any(each.decided for each in states)
            )
            method.remember(own)
            mentions = [state for _, states in batch for state in states]
            lessons.update(state.meaning for state in mentions if state.decided)
            waiting = {state.id: state.document for state in mentions if not state.decided}
            ranked = KeptRankings(self._project, choice.method).predictions(list(waiting))
            self._plan_sweep(document for id, document in waiting.items() if id not in ranked)
        self._learners[binding.id] = learner = _Learner(binding, method, len(lessons))
        self._remember(learner, list(self._changed_meanwhile))

    def _open_and_create(
        self, project: Store, binding: Binding, choice: MethodChoice, context: Context
    ) -> Method:
        ontology_of(project, binding, notices=self._notices, progress=self._report)
        self._send(Indexed(binding.id, searchable=False))
        return self._create(project, binding, choice, context)

    def _plan_sweep(self, documents: Iterable[str]) -> None:
        """Have these documents' open mentions ranked, after those that are already planned."""
        self._sweep.update(dict.fromkeys(documents))

    def _report(self, task: str, done: int, total: int) -> None:
        self._progress(task, done, total)
        self.serve()

    def _most_urgent(self) -> MentionState | None:
        self._take_requests()
        for state in self._wanted:
            if state.id not in self._fresh and self._learner(state):
                return state
        while self._related:
            if (state := self._related.popleft()).id not in self._fresh:
                return state
        return None

    def _take_requests(self) -> None:
        documents: dict[str, None] = {}
        for request in self._requests():
            if isinstance(request, Wanted):
                self._wanted, self._asked_at = request.mentions, time.monotonic()
            elif request.found:
                documents.update(dict.fromkeys(request.documents))
                self._plan_sweep(request.documents)
            else:
                self._asked_at = time.monotonic()
                documents.update(dict.fromkeys(self._teaching.after_change(request.documents)))
                self._related = deque(request.related)
                for binding, lessons in request.lessons.items():
                    if binding in self._learners:
                        self._learners[binding].lessons += lessons
        if documents:
            self._fresh.clear()
            self._read.cache_clear()
            self._changed_meanwhile.update(documents)
            for learner in self._learners.values():
                self._remember(learner, list(documents))

    def _remember(self, learner: _Learner, documents: Sequence[str]) -> None:
        with self._surviving("learn from the decisions"):
            for at in range(0, len(documents), DOCUMENTS_PER_READ):
                ids = documents[at : at + DOCUMENTS_PER_READ]
                batch = examples(self._project, learner.binding, ids)
                learner.method.remember(example.document for example in batch)

    def _rank(self, document: str, states: Sequence[MentionState]) -> None:
        ids = {state.id for state in states}
        for learner in self._learners.values():
            if not any(self._learner(state) is learner for state in states):
                continue
            blind, served = self._read(learner.binding, document)
            found = {n: state for n, state in enumerate(served) if state.id in ids}
            if not found:
                continue
            with self._surviving(f"rank a mention against {learner.binding.name}"):
                rankings = learner.method.rank_some(blind, list(found))
                ranked = list(zip(found.values(), rankings, strict=True))
                self._send(Ranked(ranked, learner.method.name, learner.method.version))

    def _read_blind(
        self, binding: Binding, document: str
    ) -> tuple[Document, Sequence[MentionState]]:
        """A document without its answers, and the states of the mentions that `binding` serves."""
        for example in examples(self._project, binding, [document]):
            return without_answers([example.document])[0], example.states
        return Document(document, ""), ()

    def _learner(self, state: MentionState) -> _Learner | None:
        binding = binding_for(self._bindings, state.type)
        return self._learners.get(binding.id) if binding else None

    def _pass_on_notices(self) -> None:
        while self._notices.items:
            self._send(self._notices.items.pop(0))

    @contextmanager
    def _surviving(self, task: str) -> Iterator[None]:
        """A fault is told once, and leaves the other documents and ontologies working."""
        try:
            yield
        except Exception as error:
            if (fault := (task, type(error))) not in self._faults:
                self._faults.add(fault)
                self._send(Failed(f"Could not {task}. {readable(error)}"))
