"""An open project under review, and the objects that each do one part of the work on it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict, replace

from curator_app.errors import CuratorError
from curator_app.project import Store
from curator_app.review.background.ranker_client import RankerClient
from curator_app.review.background.runners import StartRanker, background_ranker
from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.deciding.reviser import Reviser
from curator_app.review.documents.navigator import DocumentNavigator
from curator_app.review.finding.client import FinderClient, StartFinder
from curator_app.review.finding.control import FindingControl
from curator_app.review.finding.fix_offer import FixOffer
from curator_app.review.finding.worker import background_finder
from curator_app.review.navigator import Navigator
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.queue_index import QueueIndex
from curator_app.review.ranking_control import RankingControl
from curator_app.review.redraw import Redraw, Update

PLACE = "place"


class Session:
    """A curator's sitting, which begins where the last one ended.

    `navigator`, `decider`, `editor` and `reviser` are those of the Review tab. `documents` is the
    navigator of the Documents tab, which makes the other three from it.
    """

    def __init__(
        self,
        project: Store,
        ranker: StartRanker = background_ranker,
        finder: StartFinder | None = background_finder,
        *,
        groups_ahead: int = 8,
        related_groups: int = 24,
    ) -> None:
        self.project = project
        self.index = QueueIndex(project)
        self.ranker = RankerClient(self.index, ranker, related_groups)
        self.finder = FinderClient(self.index, finder)
        self.ranking = RankingControl(self.index, self.ranker, self.finder, self.reload)
        self.navigator = Navigator(self.index, self.ranker, groups_ahead)
        self.decider = Decider(self.navigator)
        self.editor = MentionEditor(self.navigator)
        self.reviser = Reviser(self.navigator)
        self._save_failed = False
        place = project.setting(PLACE, {})
        self.documents = DocumentNavigator(
            self.index, self.ranker, groups_ahead, place.get("documents", {})
        )
        self.finding = FindingControl(self.finder, self.documents, lambda: self.current)
        self.fix_offer = FixOffer(self.index)
        self.tab: str = place.get("tab") or self._first_tab()
        """Where the curator was deciding last: "documents" or "review"."""
        wanted = QueueFilter(**place.get("view", {}))
        self.navigator.show(replace(wanted, mentions=tuple(wanted.mentions)), place.get("mention"))
        self._leave_finished_queue()
        self.ranker.start()
        self.finder.start()

    @property
    def current(self) -> Navigator:
        """The navigator of `tab`."""
        return self.documents if self.tab == "documents" else self.navigator

    def poll(self) -> Update:
        """Take in what the ranker and the finder have done. Call it many times a second."""
        update, ranked = self.ranker.poll()
        redrawn = [
            navigator.take_in_rankings(ranked) for navigator in (self.navigator, self.documents)
        ]
        update.rows, update.choices = bool(ranked), any(redrawn)
        self.finding.poll(update)
        self.fix_offer.poll()
        self.current.read_ahead()
        if self.ranker.save_is_due:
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

    def stop_work(self) -> Redraw:
        """Stop the work in the background that the last poll told of."""
        return self.finding.cancel() if self.finder.activity else self.ranking.cancel()

    def save(self) -> None:
        """Write the place and the newest rankings. Decisions never wait for this."""
        wanted = self.navigator.queue.filter
        view = {**asdict(replace(wanted, mentions=())), "mentions": list(wanted.mentions)}
        place = {"tab": self.tab, "view": view, "mention": self.navigator.focused_id}
        with self.project.transaction():
            self.ranker.save()
            self.project.set_setting(PLACE, {**place, "documents": self.documents.place()})

    def close(self) -> None:
        """Stop all work and keep the place. The project stays open."""
        self.ranker.stop()
        self.fix_offer.drop()
        with suppress(CuratorError):
            self.finder.close()
        with suppress(CuratorError):
            self.save()

    def _first_tab(self) -> str:
        """Unmarked texts are there to be read; mentions from a file are quickest in the queue."""
        unmarked = self.index.document_numbers and not self.index.came_marked
        return "documents" if unmarked else "review"

    def _leave_finished_queue(self) -> None:
        if self.navigator.group is None:
            self.navigator.show(QueueFilter(order=self.navigator.queue.filter.order))
