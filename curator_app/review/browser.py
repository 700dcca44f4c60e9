"""Everything a curator can do without deciding: look, filter, move, tick, and choose a method."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from curator_app.collector import collector_paused
from curator_app.corpus.model import Curation, Document
from curator_app.errors import CuratorError
from curator_app.project.proposals.examples import as_example
from curator_app.project.storage.settings import MethodChoice, method_choice, set_method_choice
from curator_app.project.storage.store import Project
from curator_app.review.background.ranker_client import RankerClient
from curator_app.review.background.runners import StartRanker, background_ranker
from curator_app.review.display import Redraw, Update, View
from curator_app.review.group import MentionGroup
from curator_app.review.queue import Queue
from curator_app.review.queue_index import QueueIndex
from curator_app.review.summaries import queue_summary

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

PLACE = "place"


class Browser:
    """Lands where the curator left. The next `groups_ahead` are ranked before they are reached,
    and after a decision so are `related_groups` that share words with it.
    """

    def __init__(
        self,
        project: Project,
        ranker: StartRanker = background_ranker,
        *,
        groups_ahead: int = 8,
        related_groups: int = 24,
    ) -> None:
        self.project = project
        self.group: MentionGroup | None = None
        self._ranker = ranker
        self._groups_ahead = groups_ahead
        self._related_groups = related_groups
        self._save_failed = False
        place = project.setting(PLACE, {})
        view = View(**place.get("view", {}))
        self._load(replace(view, mentions=tuple(view.mentions)), place.get("mention"))

    def close(self) -> None:
        """Stop the ranker and keep the place. The project stays open."""
        self._feed.stop()
        with suppress(CuratorError):
            self.save()

    def save(self) -> None:
        """Write the place and the newest rankings. Decisions never wait for this."""
        mention = self.group.focused.id if self.group else None
        with self.project.transaction():
            self._feed.save()
            self.project.set_setting(PLACE, {"view": _as_json(self.queue.view), "mention": mention})

    def poll(self) -> Update:
        """Take in what the ranker has done. Call it many times a second."""
        update, ranked = self._feed.poll()
        for mention in ranked:
            self.queue.prediction_changed(mention)
        update.rows = bool(ranked)
        if self.group and not set(ranked).isdisjoint(self.group.mentions):
            update.choices = self.group.check_ranking()
        if self._feed.save_is_due:
            try:
                self.save()
                self._save_failed = False
            except CuratorError as error:
                update.errors += [] if self._save_failed else [str(error)]
                self._save_failed = True
        return update

    def reload(self) -> Redraw:
        """Start afresh after the project was changed by other means: an import, a merge."""
        mention = self.group.focused.id if self.group else None
        self._feed.stop()
        self._load(self.queue.view, mention)
        return Redraw(queue=True, group=True, choices=True)

    @property
    def decided(self) -> int:
        return self.roster.decided

    @property
    def total(self) -> int:
        return len(self.roster.states)

    @property
    def method(self) -> str:
        return self.roster.method

    @property
    def ranking(self) -> bool:
        """False once ranking was cancelled or has crashed, and with no ontology."""
        return self._feed.running

    @property
    def ranking_failed(self) -> bool:
        """The ranker has reported a fault, so some proposals may never come."""
        return self._feed.failed

    def summary(self) -> str:
        return queue_summary(self.roster, self.queue)

    def types(self) -> list[str]:
        """Those of the mentions, and those that an ontology waits for."""
        bound = (type for binding in self.roster.bindings for type in binding.types)
        present = set(+self.roster.types)
        spelt = {type.casefold() for type in present}
        return sorted(present.union(type for type in bound if type.casefold() not in spelt))

    def document_ids(self) -> list[str]:
        return list(self.roster.document_numbers)

    def label(self, concept: str) -> str:
        return self.roster.label(concept)

    def uses(self, concept: str) -> list[tuple[str, int]]:
        return self.roster.uses(concept)

    def ontology_for(self, type: str) -> Ontology | None:
        """None until it is indexed."""
        binding = self.roster.binding(type)
        return self.project.open_ontologies.get(binding.id) if binding else None

    def can_search(self, type: str) -> bool:
        """Until then, searching `ontology_for(type)` would first build an index."""
        binding = self.roster.binding(type)
        return binding is not None and binding.id in self._feed.searchable

    def ranks_for(self, type: str) -> tuple[str, ...]:
        binding = self.roster.binding(type)
        return binding.ranks if binding else ()

    def document(self, id: str | None = None) -> tuple[Document, list[str]]:
        """That document, or the focused mention's, with its decisions; and its mentions' ids."""
        if id is None:
            if self.group is None:
                return Document("", ""), []
            id = self.group.focused.document
        states = self.project.mentions_in(id)
        mentions = tuple(
            replace(
                as_example(state),
                concepts=state.concepts,
                curation=Curation(
                    state.status,
                    tuple(map(self.label, state.concepts)),
                    curator=state.curator,
                    time=state.time,
                    how=state.how,
                    flagged=state.flagged,
                    comment=state.comment,
                ),
            )
            for state in states
        )
        return Document(id, self.project.text(id), mentions), [state.id for state in states]

    def show(self, view: View) -> Redraw:
        self.queue = Queue(self.roster, view)
        self._open_first()
        return Redraw(self.summary(), queue=True, group=True, choices=True)

    def go_to(self, row: int) -> Redraw:
        if not 0 <= row < len(self.queue):
            return Redraw()
        self._open(row)
        return Redraw(group=True, choices=True)

    def next_group(self) -> Redraw:
        return self.go_to(self.queue.position + 1)

    def previous_group(self) -> Redraw:
        # With nothing on screen, the group just finished is the one to come back to.
        return self.go_to(self.queue.position - (self.group is not None))

    def go_to_mention(self, mention: str) -> Redraw:
        """Drops the filters if they hide it."""
        if mention not in self.roster.states:
            return Redraw("That mention is no longer in the project")
        hidden = self.queue.row_of(mention) is None
        if hidden:
            self.queue = Queue(self.roster, View(order=self.queue.view.order, status=None))
        self._reveal(mention)
        message = "Showing all mentions" if hidden else ""
        return Redraw(message, queue=hidden, group=True, choices=True)

    def focus(self, number: int) -> Redraw:
        if self.group and 0 <= number < len(self.group):
            self.group.focus = number
        return Redraw(group=True)

    def toggle(self, number: int) -> Redraw:
        if self.group and 0 <= number < len(self.group):
            self.group.toggle(number)
        return self._ticks_changed()

    def tick_all(self, ticked: bool) -> Redraw:
        if self.group:
            self.group.tick(self.group.mentions if ticked else ())
        return self._ticks_changed()

    def tick_only(self, number: int) -> Redraw:
        if self.group and 0 <= number < len(self.group):
            self.group.tick([self.group.mentions[number]])
        return self._ticks_changed()

    def highlight(self, number: int) -> Redraw:
        if self.group and self.group.choices:
            self.group.highlight = min(max(number, 0), len(self.group.choices) - 1)
        return Redraw(choices=True)

    def back(self) -> Redraw:
        """Return to the first proposal, as on arriving."""
        if self.group:
            self.group.highlight_from(0)
        return Redraw(choices=True)

    def refresh_choices(self) -> Redraw:
        if not (self.group and self.group.has_newer):
            return Redraw("These are the latest proposals")
        self.group.pin()
        return Redraw("Showing the latest proposals", choices=True)

    def set_method(self, name: str) -> Redraw:
        self.save()
        if name != self.method:  # one method's model is of no use to another
            train = method_choice(self.project).train
            set_method_choice(self.project, MethodChoice(name, train=train))
        return replace(self.reload(), message=f"Proposals now come from {name}", saved=True)

    def use_model(self, folder: Path) -> Redraw:
        """What `curator train` made for the method. Choosing another method drops it."""
        set_method_choice(self.project, replace(method_choice(self.project), model=folder))
        self._feed.start()
        return Redraw(f"{self.method} now uses the model in {folder.name}", saved=True)

    def learn_from(self, paths: Sequence[Path]) -> Redraw:
        """Labelled corpora or earlier projects, in place of those given before."""
        set_method_choice(self.project, replace(method_choice(self.project), train=tuple(paths)))
        self._feed.start()
        names = ", ".join(path.name for path in paths) or "this project alone"
        return Redraw(f"Learning from {names}", saved=True)

    def cancel_ranking(self) -> Redraw:
        self._feed.stop()
        return Redraw("Ranking is stopped. The proposals made so far stay")

    def restart_ranking(self) -> Redraw:
        self._feed.start()
        return Redraw("Ranking again" if self.ranking else "Add an ontology to get proposals")

    def _load(self, view: View, mention: str | None) -> None:
        with collector_paused():
            self.roster = QueueIndex(self.project)
            self.queue = Queue(self.roster, view)
        self._feed = RankerClient(self.roster, self._ranker)
        self._feed.start()
        if mention is not None and self.queue.row_of(mention) is not None:
            self._reveal(mention)
        else:
            self._open_first()
        if self.group is None:  # what the curator had in view is done
            self.show(View(order=view.order))

    def _open_first(self) -> None:
        rows = self.queue.upcoming(1) or range(len(self.queue))
        self._open(rows[0] if rows else None)

    def _reveal(self, mention: str) -> None:
        self._open(self.queue.row_of(mention))
        if self.group:
            self.group.focus = self.group.mentions.index(mention)

    def _open(self, row: int | None) -> None:
        self.group = None
        if row is not None:
            self.queue.position = row
            members = self.queue.members(row)
            self.group = MentionGroup(self.roster, members, self.queue.waits, self._feed.ranking_of)
        self._ask_for_rankings()

    def _ticks_changed(self) -> Redraw:
        if self.group is None:
            return Redraw()
        self._ask_for_rankings()
        message = f"{self.group.ticked_count:,} of {len(self.group):,} ticked"
        return Redraw(message, group=True, choices=True)

    def _ask_for_rankings(self) -> None:
        ahead = [self.queue.lead(row) for row in self.queue.upcoming(self._groups_ahead)]
        self._feed.want([self.group.lead, *ahead] if self.group else ahead)


def _as_json(view: View) -> dict[str, object]:
    return {**vars(view), "mentions": list(view.mentions)}
