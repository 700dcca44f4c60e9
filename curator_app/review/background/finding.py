"""The worker's task of keeping the finders taught and the unfinished papers searched."""

from __future__ import annotations

import time

from curator_app.linking.method import Context
from curator_app.project import Store
from curator_app.project.proposals.find_schedule import FindSchedule
from curator_app.review.background.messages import (
    AllSearched,
    Failed,
    FindersReady,
    Line,
    OnScreen,
)

SECONDS_AT_WORK = 1.5


class FindingTask:
    """Runs a `FindSchedule`."""

    def __init__(self, project: Store, line: Line) -> None:
        self._project, self._line = project, line
        self._taught_at = 0.0

    def prepare(self) -> None:
        context = Context(self._line.progress)
        self._schedule = schedule = FindSchedule(self._project, context)
        classes = {finder.type: finder.tagger_class for finder in schedule.finders}
        failures = (Failed("finding", message) for message in schedule.failures)
        for message in (FindersReady(classes), *failures, *context.notices.items):
            self._line.send(message)

    def serve(self) -> None:
        self._take_requests()
        while self._schedule.is_urgent:
            self.sweep()
            self._take_requests()

    @property
    def seconds_to_rest(self) -> float:
        """While keys are coming, refreshing the documents that are not wanted soon can wait."""
        rest = self._taught_at + SECONDS_AT_WORK - time.monotonic()
        return max(rest, 0) if self._schedule.has_work else 0

    def sweep(self) -> bool:
        if not self._schedule.has_work:
            if knowledge := self._schedule.up_to_date:
                self._line.send(AllSearched(knowledge))
            return False
        if found := self._schedule.step():
            self._line.send(found)
        return True

    def _take_requests(self) -> None:
        changes = []
        for request in self._line.requests():
            if isinstance(request, OnScreen):
                self._schedule.upcoming = request.documents
            elif not request.found:
                changes.append(request)
        if changes:
            self._taught_at = time.monotonic()
            documents = (id for change in changes for id in change.documents)
            self._schedule.take_in(documents, any(change.finished for change in changes))
