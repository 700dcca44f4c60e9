"""The worker's task of keeping the methods taught and the open mentions ranked."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from curator_app.corpus.model import Document
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Context, Method, document_key
from curator_app.linking.parallel import usable_cores
from curator_app.notices import Notices
from curator_app.project import MentionState, MethodChoice, Store
from curator_app.project.ontologies.bindings import Binding, binding_for, list_bindings, ontology_of
from curator_app.project.proposals.choices import chosen_method
from curator_app.project.proposals.examples import example_ids, examples, open_mentions_of
from curator_app.project.proposals.kept import KeptRankings
from curator_app.project.proposals.proposing import extra_examples, method_for, methods_from
from curator_app.review.background.child import readable
from curator_app.review.background.messages import Failed, Indexed, Line, OnScreen, Ranked

DOCUMENTS_PER_READ = 50
"""Reading holds up the writer, so no read may be long."""
DOCUMENTS_KEPT = 4
SMALLEST_BATCH, LARGEST_BATCH = 8, 500
SECONDS_PER_BATCH = 0.3
"""The screen waits for the batch in hand. While keys are coming, that is the smallest."""
RANKINGS_PER_MESSAGE = 50
"""The window reads a message in one go, between two key presses."""
MENTIONS_PER_SECOND_AT_WORK, SECONDS_AT_WORK = 100, 10
FEWEST_LESSONS_PER_REFIT, MOST_LESSONS_PER_REFIT = 15, 200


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


class RankingTask:
    """Ranks what is on screen, then what a decision has changed, and then all the rest."""

    def __init__(
        self,
        project: Store,
        line: Line,
        create: Callable[..., Method] = method_for,
        only_on_screen: bool = False,
    ) -> None:
        self._project = project
        self._requests, self._send, self._progress = line
        self._create = create
        self._only_on_screen = only_on_screen
        self._bindings = list_bindings(project)
        self._documents = example_ids(project)
        self._learners: dict[int, _Learner] = {}
        self._notices = Notices()
        self._wanted: Sequence[MentionState] = ()
        self._related: deque[MentionState] = deque()
        self._fresh: set[str] = set()
        """The mentions ranked since anything was last learned."""
        self._changed_meanwhile: set[str] = set()
        self._sweep: dict[str, None] = {}
        self._in_hand: deque[MentionState] = deque()
        """The open mentions that the sweep has read and not yet ranked."""
        self._batch_size = SMALLEST_BATCH
        self._read = lru_cache(DOCUMENTS_KEPT)(self._read_blind)
        """A long document is ranked a few mentions at a time, and must not be read for each."""
        self._ranking = False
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
            self._rank_urgent()
        self._plan_sweep(self._documents)  # stored rankings may be older than some decisions
        if not self._only_on_screen:
            self._prepare_search()

    def serve(self) -> None:
        self._rank_urgent()
        for learner in [learner for learner in self._learners.values() if learner.refit_is_due]:
            if learner.fitted_at is not None:
                self._plan_sweep(self._documents)
            learner.fitted_at = learner.lessons
            with self._surviving("learn from the decisions"):
                learner.method.refit(self._report)
            self._fresh.clear()
            self._rank_urgent()

    @property
    def seconds_to_rest(self) -> float:
        """The window saves what is swept, so a quick method holds back while keys are coming."""
        return max(self._next_sweep - time.monotonic(), 0) if self._keys_are_coming else 0

    def sweep(self) -> bool:
        if self._only_on_screen or not (self._learners and (self._sweep or self._in_hand)):
            return False
        total = len(self._documents)
        self._report("Ranking the other mentions", total - len(self._sweep), total)
        started = time.monotonic()
        size = SMALLEST_BATCH if self._keys_are_coming else self._batch_size
        for document in list(islice(self._sweep, LARGEST_BATCH)):
            if len(self._in_hand) >= size:
                break
            del self._sweep[document]
            self._in_hand.extend(open_mentions_of(self._project, document))
        batch = _taken(self._in_hand, size)
        with self._uninterrupted():
            self._rank(batch)
        self._next_sweep = started + len(batch) / MENTIONS_PER_SECOND_AT_WORK
        if len(batch) == size:
            in_time = size * SECONDS_PER_BATCH / max(time.monotonic() - started, 1e-3)
            self._batch_size = max(SMALLEST_BATCH, int(min(in_time, 2 * size, LARGEST_BATCH)))
        return True

    @property
    def _keys_are_coming(self) -> bool:
        return time.monotonic() < self._asked_at + SECONDS_AT_WORK

    def _prepare_search(self) -> None:
        """Build the search indexes here, so that the window only has to open them."""
        for binding, ontology in self._project.open_ontologies.items():
            with self._surviving(f"prepare the search of {ontology.name}"):
                ontology.prepare_search(self._report)
                self._send(Indexed(binding, searchable=True))

    def _rank_urgent(self) -> None:
        """Learn what was decided and rank what is wanted, looking for newer requests throughout."""
        if self._ranking:
            return
        with self._uninterrupted():
            while batch := self._most_urgent():
                self._fresh.update(state.id for state in batch)
                self._rank(batch)
        self._pass_on_notices()

    @contextmanager
    def _uninterrupted(self) -> Iterator[None]:
        """A method reports progress while it ranks, and must not be taught just then."""
        self._ranking = True
        try:
            yield
        finally:
            self._ranking = False

    def _start(self, binding: Binding) -> None:
        choice = chosen_method(self._project)
        context = Context(
            self._report, self._notices, wait_for_embeddings=False, cores=usable_cores()
        )
        method = methods_from(self._project, binding, choice, context, self._open_and_create)
        taught = set()
        with self._surviving("learn from the other corpora"):
            extra = extra_examples(self._project, binding, choice, context)
            method.remember(extra)
            taught = set(map(document_key, extra))
        self._changed_meanwhile.clear()
        lessons: set[str] = set()
        documents = self._documents
        for at in range(0, len(documents), DOCUMENTS_PER_READ):
            self._report("Learning the project's decisions", at, len(documents))
            batch = examples(self._project, binding, documents[at : at + DOCUMENTS_PER_READ])
            # An untouched copy of a text must not wipe out what another corpus says about it.
            own = (
                document
                for document, states in batch
                if document_key(document) not in taught or any(state.decided for state in states)
            )
            method.remember(own)
            mentions = [state for _, states in batch for state in states]
            lessons.update(state.meaning for state in mentions if state.decided)
            waiting = {state.id: state.example for state in mentions if not state.decided}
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
        self._rank_urgent()

    def _most_urgent(self) -> list[MentionState]:
        """The mention on screen goes alone, so that it does not wait for those that follow."""
        self._take_requests()
        wanted = [s for s in self._wanted if s.id not in self._fresh and self._learner(s)]
        if wanted:
            return wanted[: 1 if wanted[0] is self._wanted[0] else SMALLEST_BATCH]
        self._related = deque(state for state in self._related if state.id not in self._fresh)
        return _taken(self._related, SMALLEST_BATCH)

    def _take_requests(self) -> None:
        documents: dict[str, None] = {}
        for request in self._requests():
            if isinstance(request, OnScreen):
                self._wanted, self._asked_at = request.mentions, time.monotonic()
            elif request.lessons is None:
                continue
            elif request.found:
                documents.update(dict.fromkeys(request.documents))
                self._plan_sweep(request.documents)
            else:
                self._asked_at = time.monotonic()
                documents.update(dict.fromkeys((*request.documents, *request.values)))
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

    def _rank(self, states: Sequence[MentionState]) -> None:
        ids = {state.id for state in states}
        for learner in self._learners.values():
            batch = []
            for document in dict.fromkeys(s.example for s in states if self._learner(s) is learner):
                blind, served = self._read(learner.binding, document)
                if places := {n: state for n, state in enumerate(served) if state.id in ids}:
                    batch.append((blind, places))
            if batch and not self._rank_together(learner, batch) and len(batch) > 1:
                for asked in batch:  # a fault in one document spares the others
                    self._rank_together(learner, [asked])

    def _rank_together(
        self, learner: _Learner, batch: Sequence[tuple[Document, dict[int, MentionState]]]
    ) -> bool:
        method = learner.method
        with self._surviving(f"rank a mention against {learner.binding.name}"):
            rankings = method.rank_batch([(document, list(places)) for document, places in batch])
            states = (state for _, places in batch for state in places.values())
            ranked = zip(states, chain.from_iterable(rankings), strict=True)
            while some := list(islice(ranked, RANKINGS_PER_MESSAGE)):
                self._send(Ranked(some, method.name, method.version))
            return True
        return False

    def _read_blind(
        self, binding: Binding, document: str
    ) -> tuple[Document, Sequence[MentionState]]:
        """A document without its answers, and the states of the mentions that `binding` serves."""
        for example in examples(self._project, binding, [document], in_context=True):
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
                self._send(Failed("ranking", f"Could not {task}. {readable(error)}"))


def _taken(states: deque[MentionState], most: int) -> list[MentionState]:
    return [states.popleft() for _ in range(min(most, len(states)))]
