"""After a correction, the offer to make it wherever the same text stands."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress

from curator_app.errors import CuratorError
from curator_app.files.text import counted
from curator_app.progress import Progress
from curator_app.project import Store
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.same_text import Fix, FixPlace, fix_in, fix_places, repeat_fix
from curator_app.project.holdings import unfinished_papers
from curator_app.review.background.jobs import Job, progress_only
from curator_app.review.deciding.next_screen import keep_place
from curator_app.review.navigator import Navigator
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Redraw

SECONDS_BETWEEN_COUNTS = 0.5
LONGEST_TEXT = 32

_VERBS = {"add": "Mark", "span": "Mark", "refuse": "Turn down"}


class FixOffer:
    """It stands until the next correction, so that the mention can first be given its concept."""

    def __init__(self, index: QueueIndex) -> None:
        self._index = index
        self._fix: Fix | None = None
        self._places: list[FixPlace] = []
        self._job: Job[list[FixPlace]] | None = None
        self._to_search: list[str] | None = []
        """The documents in which its places must be counted. None stands for all."""
        self._counted_at = 0.0
        self._is_outdated = False
        index.followers.append(self._take_in)
        index.load_followers.append(self.drop)

    @property
    def title(self) -> str:
        """What taking the offer would do. Empty when there is none."""
        if not (self._fix and self._places):
            return ""
        text = " ".join(self._fix.after.text.split())
        text = text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"
        return f"{_VERBS[self._fix.kind]} “{text}” in {counted(len(self._places), 'more place')}"

    def take(self, navigator: Navigator) -> Redraw:
        """Make the correction at all its places, as one undo step."""
        self._count()
        self._collect()
        if not (self._fix and self._places):
            return Redraw("There is no correction to repeat")
        fix, documents = self._fix, self._documents()
        self.drop()
        change = repeat_fix(self._index.project, fix, documents)
        redraw = keep_place(navigator, change)
        self.drop()
        return redraw

    def poll(self) -> None:
        """Keep the number of places true, without holding up a key press."""
        if self._job and self._job.poll():
            self._collect()
        if time.monotonic() - self._counted_at >= SECONDS_BETWEEN_COUNTS:
            self._count()

    def drop(self) -> None:
        """Withdraw the offer."""
        if self._job:
            self._job.cancel()
            self._collect()
        self._fix, self._places, self._is_outdated = None, [], False

    def _take_in(self, change: ActionResult) -> None:
        if not change.undone and (fix := fix_in(change)):
            self.drop()
            self._fix, self._is_outdated, self._counted_at = fix, True, 0.0
            alike = self._index.members(self._index.groups.get(self._index.key(fix.before), ()))
            still_open = {state.document: None for state in alike if not state.decided}
            self._to_search = None if fix.kind == "add" else list(still_open)
        elif self._fix and not self._stands(self._fix):
            self.drop()
        elif self._job or not set(change.documents).isdisjoint(self._documents()):
            self._is_outdated = True

    def _stands(self, fix: Fix) -> bool:
        now = self._index.states.get(fix.after.id)
        if now is None or (now.spans, now.type) != (fix.after.spans, fix.after.type):
            return False
        return (now.status == "not-an-entity") == (fix.kind == "refuse")

    def _count(self) -> None:
        if self._fix and self._is_outdated and not self._job:
            self._is_outdated, self._counted_at = False, time.monotonic()
            if self._to_search != []:
                arguments = (self._index.project, self._fix, self._to_search)
                self._job = Job.in_thread(progress_only(_places), *arguments)

    def _collect(self) -> None:
        job, self._job = self._job, None
        if job:
            self._places = []
            with suppress(CuratorError):  # cancelled, or a fault that the next save will show
                self._places = job.result()
            self._to_search = self._documents()

    def _documents(self) -> list[str]:
        return list(dict.fromkeys(place.document for place in self._places))


def _places(
    project: Store, fix: Fix, documents: Sequence[str] | None, progress: Progress
) -> list[FixPlace]:
    unfinished = dict.fromkeys(unfinished_papers(project))
    wanted = [id for id in documents or unfinished if id in unfinished]
    return fix_places(project, fix, wanted, progress)
