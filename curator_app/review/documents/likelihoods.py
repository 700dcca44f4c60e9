"""Learning in the background which papers are likely to be included."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from curator_app.project import DocumentState, Store
from curator_app.project.papers.features import PaperWords, paper_words
from curator_app.project.papers.relevance import relevance
from curator_app.review.background.jobs import Job, unreported

MOST_PAPERS_IN_A_THREAD = 300
"""Weighing the words of more would hold the GIL for longer than a process takes to start."""


class Likelihoods:
    """`scores` begin as those that an earlier sitting kept."""

    def __init__(self, project: Store, scores: Mapping[str, float]) -> None:
        self.scores = scores
        self._project = project
        self._words: PaperWords | None = None
        self._weighing: Job[PaperWords] | None = None
        self._fitting: Job[dict[str, float]] | None = None
        self._is_outdated = True

    @property
    def is_current(self) -> bool:
        """Whether the scores follow from all the screening so far."""
        return not (self._is_outdated or self._fitting)

    def outdate(self, *, texts: bool = False) -> None:
        """A paper was screened; or with `texts`, the papers themselves may have changed."""
        self._is_outdated = True
        if texts:
            self.stop()
            self._words = None

    def poll(self, states: Mapping[str, DocumentState]) -> bool:
        """Take the next step. True if there are new scores. After a failure it does not retry."""
        if self._fitting and self._fitting.poll():
            job, self._fitting = self._fitting, None
            self.scores = job.result()
            return True
        if self._weighing and self._weighing.poll():
            weighed, self._weighing, self._is_outdated = self._weighing, None, False
            self._words, self._is_outdated = weighed.result(), True
        if self._fitting or self._weighing or not self._is_outdated:
            return False
        if self._words is not None:
            screenings = {id: state.screening for id, state in states.items() if state.decided}
            self._fitting = Job.in_thread(unreported(relevance), self._words, screenings)
            self._is_outdated = False
        elif len(states) > MOST_PAPERS_IN_A_THREAD:
            self._weighing = Job.in_process(unreported(_words_in_file), self._project.path)
        else:
            self._weighing = Job.in_thread(unreported(paper_words), self._project)
        return False

    def stop(self) -> None:
        if self._weighing:
            self._weighing.abandon()
        self._weighing = self._fitting = None


def _words_in_file(path: Path) -> PaperWords:
    with Store.read(path, live=True) as project:
        return paper_words(project)
