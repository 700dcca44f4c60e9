"""Keeping the finders taught and the unfinished documents searched, the most urgent first."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import NamedTuple

from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.finding.finder import ScoredSpan
from curator_app.finding.phrases import places_of
from curator_app.linking.method import Context
from curator_app.project.ontologies.bindings import list_bindings
from curator_app.project.proposals.finding import ProjectFinder, find_in
from curator_app.project.storage.documents import excluded_papers
from curator_app.project.storage.finds import documents_with_finds, last_lesson, prose_documents
from curator_app.project.storage.searches import searches
from curator_app.project.storage.settings import method_choice
from curator_app.project.storage.store import Store

UP_TO_DATE = "finds up to date"
"""The setting that holds the `knowledge` with which all documents were last searched."""
_MOST_TEXTS_SOUGHT = 50
_GROWTH_BETWEEN_SWEEPS = 1.25
"""All documents are searched again once the finished ones have grown by this factor. Meanwhile
only those that come up are, or a large project would keep the computer busy all day."""


class Found(NamedTuple):
    """All that is now found in one document, by type."""

    document: str
    finds: Mapping[str, Sequence[ScoredSpan]]


def knowledge(project: Store) -> str:
    """A digest of all that the finds depend on."""
    sources = [
        (binding.checksum, binding.root, binding.ranks, binding.places)
        for binding in list_bindings(project)
    ]
    facts = (searches(project), method_choice(project).train, sources, last_lesson(project))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


class FindSchedule:
    """Follows a project's decisions, and searches its documents one `step` at a time.

    It never writes: whoever runs it saves each `Found` with `refresh_found`.
    """

    def __init__(self, project: Store, context: Context, corpus: Sequence[Document] = ()) -> None:
        """Make each type's finder, which also learns `corpus`. One may fail and leave the rest."""
        self.upcoming: Sequence[str] = ()
        """The document on screen and those that come next."""
        self.finders: list[ProjectFinder] = []
        self.failures: list[str] = []
        self._project = project
        self._progress = context.progress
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
        types = searches(project)
        if project.setting(UP_TO_DATE) != self._knowledge:
            found = documents_with_finds(project)
            self._unsearched = dict.fromkeys(
                id for id in self._unfinished if any((id, type) not in found for type in types)
            )
            self._plan_all()
        for type, settings in types.items():
            try:
                self.finders.append(ProjectFinder(project, type, settings, context, corpus))
            except CuratorError as error:
                self.failures.append(f"Could not look for {type}. {error}")

    @property
    def is_urgent(self) -> bool:
        """Whether the next step is one that the curator may soon be waiting for."""
        return bool(self._refit_is_due or self._unsearched or self._next_upcoming())

    @property
    def has_work(self) -> bool:
        return self.is_urgent or bool(self._plan)

    @property
    def up_to_date(self) -> str | None:
        """The `knowledge` with which every document has been searched, if it is the latest."""
        return None if self.has_work or self._stale or self.failures else self._knowledge

    def take_in(self, documents: Iterable[str], finished: bool) -> None:
        """A curator has changed these. `finished` says that one is finished, or was until now."""
        self._knowledge = knowledge(self._project)
        known = self._prose
        if excluded_papers(self._project) != self._excluded:
            self._follow_screening()
        prose = [id for id in dict.fromkeys(documents) if id in known or id in self._prose]
        texts = {text for finder in self.finders for text in finder.take_in(prose)}
        self._texts += texts
        if finished:
            self._refit_is_due = True
            self._read_documents()
            self._stale = set(self._unfinished)
            fewer, more = sorted((self._finished, self._finished_at_sweep))
            if more >= _GROWTH_BETWEEN_SWEEPS * fewer:
                self._plan_all()
        if texts:
            self._plan = dict.fromkeys(self._unfinished, False) | self._plan

    def step(self) -> Found | None:
        """Do the most urgent piece of work: search one document, or learn."""
        if urgent := next((id for id in self.upcoming[:1] if id in self._unsearched), None):
            found = self._search(urgent)
            if self._refit_is_due:  # the paper on screen does not wait for the refit
                self._stale.add(urgent)
            return found
        if self._refit_is_due:
            self._refit_is_due = False
            for finder in self.finders:
                finder.refit(self._progress)
        elif urgent := self._next_upcoming():
            return self._look_at(urgent, urgent in self._stale)
        elif self._unsearched:
            self._report("Finding mentions", self._unsearched)
            return self._search(next(iter(self._unsearched)))
        elif self._plan:
            document = next(iter(self._plan))
            if self._plan[document]:  # looking for a newly decided text is too brief to tell of
                self._report("Refreshing the found mentions", self._plan)
            return self._look_at(document, self._plan[document])
        return None

    def _next_upcoming(self) -> str | None:
        return next((id for id in self.upcoming if id in self._plan or id in self._stale), None)

    def _read_documents(self) -> None:
        self._excluded = excluded_papers(self._project)
        self._prose = prose_documents(self._project)
        self._unfinished = [id for id, finished in self._prose.items() if not finished]
        self._finished = len(self._prose) - len(self._unfinished)

    def _follow_screening(self) -> None:
        """An excluded paper is not searched, and so one that comes back has to be."""
        was_excluded = self._excluded
        self._read_documents()
        for document in self._excluded - was_excluded:
            self._note_as_seen(document)
            self._stale.discard(document)
        self._unsearched.update((id, None) for id in self._unfinished if id in was_excluded)

    def _plan_all(self) -> None:
        self._finished_at_sweep = self._finished
        self._plan = dict.fromkeys(self._unfinished, True)
        self._stale = set(self._unfinished)

    def _look_at(self, document: str, in_any_case: bool) -> Found | None:
        """Search it again if it holds a text that was decided since."""
        texts = self._texts[self._texts_known.get(document, 0) :]
        if in_any_case or len(texts) > _MOST_TEXTS_SOUGHT:
            return self._search(document)
        text = self._project.text(document)
        if any(next(places_of(decided, text), None) for decided in texts):
            return self._search(document)
        self._note_as_seen(document)
        return None

    def _search(self, document: str) -> Found:
        self._note_as_seen(document)
        self._stale.discard(document)
        return Found(document, find_in(document, self.finders))

    def _note_as_seen(self, document: str) -> None:
        self._plan.pop(document, None)
        self._unsearched.pop(document, None)
        self._texts_known[document] = len(self._texts)

    def _report(self, task: str, left: Sized) -> None:
        total = max(len(self._unfinished), len(left))
        self._progress(task, total - len(left), total)
