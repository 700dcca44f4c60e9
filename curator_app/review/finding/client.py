"""The session's side of finding: teaching the finder, and taking in what it finds."""

from __future__ import annotations

import time
from collections.abc import Callable, Container, Iterable, Sequence

from curator_app.errors import CuratorError
from curator_app.finding.finder import ScoredSpan
from curator_app.notices import Notice
from curator_app.project import FIND, Store
from curator_app.project.decisions.found import refresh_found
from curator_app.project.decisions.log import ActionResult
from curator_app.project.proposals.choices import chosen_finders
from curator_app.project.proposals.find_schedule import UP_TO_DATE, Found
from curator_app.review.background.ranking_worker import Failed
from curator_app.review.background.runners import Idle, Runner
from curator_app.review.finding.worker import (
    Prepared,
    Stopped,
    Taught,
    Upcoming,
    UpToDate,
)
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Activity, Update

StartFinder = Callable[[Store], Runner]

SECONDS_PER_POLL = 0.003
SECONDS_BETWEEN_SAVES = 0.25
MENTIONS_PER_SAVE, DOCUMENTS_PER_SAVE = 150, 25
"""They are saved between two key presses, so no save may be long."""

STARTING = Activity("Starting the finder", 0, 0)
CRASHED = (
    "Finding mentions has stopped, perhaps for lack of memory. Nothing was lost. "
    "To go on, close other programs and choose Find mentions in the Edit menu."
)


class FinderClient:
    """Runs the finder whenever the project looks for a type, and saves its finds bit by bit."""

    def __init__(self, index: QueueIndex, start: StartFinder | None) -> None:
        self.activity: Activity | None = None
        self.classes: dict[str, str] = {}
        """By type, the tagger's class that the finder listens to."""
        self._index = index
        self._project = index.project
        self._start = start
        self._runner: Runner | None = None
        self._upcoming = Upcoming(())
        self._unsaved: dict[str, dict[str, Sequence[ScoredSpan]]] = {}
        self._heard_of: set[str] | None = None
        """The documents searched so far. None once all are, or when none will be."""
        self._knowledge: str | None = None
        self._saved_at = 0.0
        index.followers.append(self._teach)
        index.load_followers.append(self._start_over)

    def start(self) -> None:
        """Start the finder afresh, if any type is looked for."""
        self.stop()
        self.classes = {}
        if self._start and self._index.bindings and chosen_finders(self._project):
            self._runner, self.activity = self._start(self._project), STARTING
            self._runner.send(self._upcoming)
            self._heard_of = set()

    def stop(self) -> None:
        if self._runner:
            self._runner.stop()
        self._runner = self.activity = self._heard_of = self._knowledge = None

    def is_searching(self, document: str) -> bool:
        """Whether the finder has yet to report on a document."""
        return self._heard_of is not None and document not in self._heard_of

    def want(self, documents: Sequence[str]) -> None:
        """Have these searched before any others."""
        if documents != self._upcoming.documents:
            self._upcoming = Upcoming(documents)
            if self._runner:
                self._runner.send(self._upcoming)

    def withdraw(self, documents_and_types: Iterable[tuple[str, str]]) -> None:
        """Take back the untouched finds of these types."""
        for document, type in documents_and_types:
            self._unsaved.setdefault(document, {})[type] = ()

    def receive(self, update: Update) -> None:
        """Keep the finds that have arrived, and add the finder's other news to `update`."""
        for message in self._runner.receive(SECONDS_PER_POLL) if self._runner else ():
            match message:
                case Found(document, finds):
                    self._unsaved.setdefault(document, {}).update(finds)
                    if self._heard_of is not None:
                        self._heard_of.add(document)
                case Prepared(type, tagger_class):
                    self.classes[type] = tagger_class
                case UpToDate(knowledge):
                    self._knowledge = knowledge
                case Activity():
                    self.activity = message
                case Idle():
                    self.activity = self._heard_of = None
                case Notice():
                    update.notices.append(message)
                case Failed():
                    update.errors.append(message.message)
                case Stopped():
                    update.errors.append(message.message)
                    self.stop()
                    break
        if self._runner and self._runner.ended:
            update.errors.append(CRASHED)
            self.stop()

    def unsaved_types(self, document: str | None) -> list[str]:
        """The types of which a document has newer finds than those saved."""
        return list(self._unsaved.get(document or "", ()))

    def due(self, on_screen: str | None) -> list[str]:
        """The documents whose finds to save now, those that come up next first."""
        if time.monotonic() - self._saved_at < SECONDS_BETWEEN_SAVES:
            return []
        soon = [id for id in self._upcoming.documents if id in self._unsaved]
        chosen: dict[str, None] = {}
        size = 0
        for document in (*soon, *self._unsaved):
            if size >= MENTIONS_PER_SAVE or len(chosen) >= DOCUMENTS_PER_SAVE:
                break
            if document != on_screen:
                chosen[document] = None
                size += sum(map(len, self._unsaved[document].values()))
        return list(chosen)

    def save(
        self, documents: Sequence[str], keep: Container[str] = (), types: Container[str] = ()
    ) -> ActionResult:
        """Write these documents' finds, of `types` if any are given. Those in `keep` stay."""
        finds = {id: self._unsaved.pop(id) for id in documents if id in self._unsaved}
        for id, found in finds.items():
            if later := {type: found.pop(type) for type in [*found] if types and type not in types}:
                self._unsaved[id] = later
        self._saved_at = time.monotonic()
        try:
            return refresh_found(self._project, finds, keep=keep)
        except CuratorError:
            self._unsaved.clear()
            self.stop()
            raise

    def close(self) -> None:
        """Save what is left. If that is all there is to find, the next sitting need not search."""
        knowledge = self._knowledge
        self.stop()
        if self._unsaved:
            self.save(list(self._unsaved))
        if knowledge and knowledge != self._project.setting(UP_TO_DATE):
            self._project.set_setting(UP_TO_DATE, knowledge)

    def _start_over(self) -> None:
        """A document's text may have changed under its id."""
        self._unsaved.clear()
        self.start()

    def _teach(self, change: ActionResult) -> None:
        if self._runner and change.documents and change.action != FIND:
            self._runner.send(Taught(change.documents, bool(change.document_states)))
