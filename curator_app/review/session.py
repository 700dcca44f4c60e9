"""An open project under review, and the objects that each do one part of the work on it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, replace

from curator_app.errors import CuratorError
from curator_app.project import Store
from curator_app.review.background.client import WorkerClient
from curator_app.review.background.worker import StartWorker, in_a_process
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.deciding.reviser import Reviser
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.finding.changes import FindChanges
from curator_app.review.finding.finds import Finds
from curator_app.review.finding.fix_offer import FixOffer
from curator_app.review.navigator import Navigator
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.queue_index import QueueIndex
from curator_app.review.rankings import Rankings
from curator_app.review.redraw import Redraw, Update
from curator_app.review.sheets.decider import TableDecider
from curator_app.review.sheets.navigator import TableNavigator
from curator_app.review.sheets.part_offer import PartOffer
from curator_app.review.sheets.progress import ValueProgress
from curator_app.review.statements.navigator import StatementNavigator
from curator_app.review.worker_control import WorkerControl

PLACE = "place"


class Session:
    """A curator's sitting, which begins where the last one ended.

    `navigator`, `decider`, `editor` and `reviser` are those of the Review tab. `documents` is the
    navigator of the Documents tab, which makes the other three from it.
    """

    def __init__(
        self,
        project: Store,
        worker: StartWorker = in_a_process,
        *,
        groups_ahead: int = 8,
        related_groups: int = 24,
    ) -> None:
        self.project = project
        self.index = QueueIndex(project)
        self.worker = WorkerClient(self.index, worker, related_groups)
        self.rankings = Rankings(self.index, self.worker)
        self.navigator = TableNavigator(self.index, self.rankings, groups_ahead)
        self.decider = TableDecider(self.navigator)
        self.editor = MentionEditor(self.navigator)
        self.reviser = Reviser(self.navigator)
        self._save_failed = False
        place = project.setting(PLACE, {})
        self.documents = DocumentNavigator(
            self.index, self.rankings, groups_ahead, place.get("documents", {})
        )
        self.statements = StatementNavigator(self.documents, self.worker)
        self.finds = Finds(self.worker, self.documents, lambda: self.current)
        self.control = WorkerControl(self.index, self.rankings, self.finds, self.reload)
        self.fix_offer = FixOffer(self.index)
        self.part_offer = PartOffer(self.index)
        self.value_progress = ValueProgress(self.index)
        self.find_changes = FindChanges(self.index)
        self.tab: str = self._first_tab(place.get("tab"))
        """Where the curator was deciding last: "documents" or "review"."""
        wanted = QueueFilter(**place.get("view", {}))
        self.navigator.show(replace(wanted, mentions=tuple(wanted.mentions)), place.get("mention"))
        self._leave_finished_queue()
        self.worker.start()

    @property
    def current(self) -> Navigator:
        """The navigator of `tab`."""
        return self.documents if self.tab == "documents" else self.navigator

    def poll(self) -> Update:
        """Take in what the worker has done. Call it many times a second."""
        update, rankings, finds = self.worker.poll()
        ranked = self.rankings.take_in(rankings)
        redrawn = [
            navigator.take_in_rankings(ranked) for navigator in (self.navigator, self.documents)
        ]
        update.rows, update.choices = bool(ranked), any(redrawn)
        self.finds.take_in(finds, update)
        update.statements = self.statements.poll(ranked=bool(ranked))
        self.fix_offer.poll()
        self.current.read_ahead()
        if self.rankings.save_is_due:
            try:
                self.save()
                self._save_failed = False
            except CuratorError as error:
                update.errors += [] if self._save_failed else [str(error)]
                self._save_failed = True
        return update

    def reload(self) -> Redraw:
        """Start afresh after the project was changed by other means: an import, a merge."""
        self.index.load()
        self._leave_finished_queue()
        return Redraw(queue=True, group=True, choices=True)

    def save(self) -> None:
        """Write the place and the newest rankings. Decisions never wait for this."""
        wanted = self.navigator.queue.filter
        view = {**asdict(replace(wanted, mentions=())), "mentions": list(wanted.mentions)}
        place = {"tab": self.tab, "view": view, "mention": self.navigator.focused_id}
        with self.project.transaction():
            self.rankings.save()
            self.project.set_setting(PLACE, {**place, "documents": self.documents.place()})

    def close(self) -> None:
        """Stop all work and keep the place. The project stays open."""
        knowledge = self.worker.knowledge
        self.worker.stop("ranking", "finding", "relating")
        self.fix_offer.drop()
        self.documents.likelihoods.stop()
        with suppress(CuratorError):
            self.finds.close(knowledge)
        with suppress(CuratorError):
            self.save()

    def _first_tab(self, last: str | None) -> str:
        """Unmarked texts are there to be read; mentions from a file are quickest in the queue."""
        if self.index.only_sheets:
            return "review"
        unmarked = self.index.document_numbers and not self.index.came_marked
        return last or ("documents" if unmarked else "review")

    def _leave_finished_queue(self) -> None:
        if self.navigator.group is None:
            self.navigator.show(self.navigator.queue.filter.unfiltered())
