"""Moving through a queue and within a group. Nothing here decides anything."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from curator_app.corpus.model import Match
from curator_app.corpus.sheets.model import row_id
from curator_app.project import MentionState
from curator_app.project.decisions.log import ActionResult
from curator_app.review.group import MentionGroup
from curator_app.review.matches import MATCHES
from curator_app.review.queue import Queue
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.queue_index import QueueIndex
from curator_app.review.queue_summary import queue_summary
from curator_app.review.rankings import Rankings
from curator_app.review.redraw import Redraw

CONTEXTS_READ_AHEAD = 12


class Navigator:
    """One place in the project: a queue, and the group of it that is on screen.

    Each tab that decides has its own. The next `groups_ahead` are ranked before they are reached.
    """

    def __init__(self, index: QueueIndex, rankings: Rankings, groups_ahead: int) -> None:
        self.index = index
        self.rankings = rankings
        self.queue: Queue
        self.group: MentionGroup | None = None
        self.resting = False
        """Its tab is out of sight, so it asks for no rankings."""
        self._left_behind: list[MentionState] = []
        self._groups_ahead = groups_ahead
        self._read_ahead_of: MentionGroup | None = None
        index.followers.append(self._take_in)
        index.load_followers.append(self._start_over)

    @property
    def focused_id(self) -> str | None:
        """The id of the mention whose document is on screen."""
        return self.group.mentions[self.group.focus] if self.group else None

    @property
    def document(self) -> str | None:
        """The id of the document on screen."""
        return self.group.in_place.document if self.group else None

    def summary(self) -> str:
        """A sentence on what the queue holds, or on why it is empty."""
        return queue_summary(self.index, self.queue)

    def rest(self) -> None:
        """Note that the tab goes out of sight."""
        self.resting = True
        self._left_behind = self.index.members(self.group.in_reading_order) if self.group else []

    def resume(self) -> None:
        """Come back to the same place, or go on if it has been decided in the other tab."""
        self.resting = False
        left, self._left_behind = self._left_behind, []
        changed = [was for was in left if self.index.states.get(was.id) != was]
        if self.group and not {was.id for was in changed}.isdisjoint(self.group.in_reading_order):
            here = self.group.focused
            if here.decided and any(was.id == here.id and not was.decided for was in changed):
                self.advance()
            else:
                self.open_again()
        self._ask_for_rankings()

    def show(self, wanted: QueueFilter, mention: str | None = None) -> Redraw:
        """Make the queue afresh. Open `mention` if it is listed, or else the first that waits."""
        self.queue = self._queue_for(wanted)
        if mention is not None and self.queue.row_of(mention) is not None:
            self.reveal(mention)
        else:
            rows = self.queue.upcoming(1) or range(len(self.queue))
            self.open(rows[0] if rows else None)
        return Redraw(self.summary(), queue=True, group=True, choices=True)

    def go_to(self, row: int) -> Redraw:
        """Open a row of the queue, if there is such a row."""
        if not 0 <= row < len(self.queue):
            return Redraw()
        self.open(row)
        return Redraw(group=True, choices=True)

    def next_group(self) -> Redraw:
        return self.go_to(self.queue.position + 1)

    def previous_group(self) -> Redraw:
        # With nothing on screen, the group just finished is the one to come back to.
        return self.go_to(self.queue.position - (self.group is not None))

    def skip(self) -> Redraw:
        """Leave the group as it is; it comes round again after the others."""
        following = self.queue.upcoming(1)
        if not following:
            return Redraw("No other group is waiting")
        return replace(self.go_to(following[0]), message="Skipped")

    def go_to_mention(self, mention: str) -> Redraw:
        """Show a mention, dropping the filters if they hide it."""
        if mention not in self.index.states:
            return Redraw("That mention is no longer in the project")
        if self.queue.row_of(mention) is None:
            state, shares = self.index.states[mention], self.index.shares
            only = "" if self.index.is_served(state.type) else state.type
            everything = replace(self.queue.filter.unfiltered(None), type=only)
            if shares.owner and not shares.includes(shares.owner, state):
                everything = replace(everything, share="")
            message = f"Showing all mentions of the type {only}" if only else "Showing all mentions"
            return replace(self.show(everything, mention), message=message)
        self.reveal(mention)
        return Redraw(group=True, choices=True)

    def focus(self, number: int) -> Redraw:
        """Show the document of another of the group's mentions."""
        if self.group and 0 <= number < len(self.group):
            self.group.focus = number
        return Redraw(group=True)

    def toggle(self, number: int) -> Redraw:
        """Tick or untick one of the group's mentions."""
        if self.group and 0 <= number < len(self.group):
            self._tick_alone(self.group, number)
            self.group.toggle(number)
        return self._ticks_changed()

    def tick(self, mentions: Collection[str]) -> Redraw:
        """Tick these of the group's mentions, and no others."""
        if self.group:
            self.group.tick(mentions)
        return self._ticks_changed()

    def tick_all(self, ticked: bool) -> Redraw:
        if self.group:
            self.group.tick(self.group.in_reading_order if ticked else ())
        return self._ticks_changed()

    def tick_only(self, number: int) -> Redraw:
        if self.group and 0 <= number < len(self.group):
            self._tick_alone(self.group, number)
            self.group.tick([self.group.mentions[number]])
        return self._ticks_changed()

    def highlight(self, number: int) -> Redraw:
        """Point Enter at another choice."""
        if self.group and self.group.choices:
            self.group.highlight = min(max(number, 0), len(self.group.choices) - 1)
        return Redraw(choices=True)

    def choose_match(self, match: Match) -> Redraw:
        """Say how well the concept that is accepted next fits."""
        if self.group:
            self.group.match = match
        message = f"The next accept says that the match is {match}: {MATCHES[match]}"
        return Redraw(message, choices=True)

    def back(self) -> Redraw:
        """Return to the first proposal, as on arriving."""
        if self.group:
            self.group.highlight_from(0)
        return Redraw(choices=True)

    def refresh_choices(self) -> Redraw:
        """Show the newer proposals that have arrived, if any have."""
        if not (self.group and self.group.has_newer):
            return Redraw("These are the latest proposals")
        self.group.pin()
        return Redraw("Showing the latest proposals", choices=True)

    def advance(self, *, was_waiting: bool = True) -> None:
        """Go to the rest of this group, else the next waiting one, else the next in a list."""
        queue = self.queue
        if queue.row_waits(queue.position):
            self.open(queue.position)
        elif following := queue.upcoming(1):
            self.open(following[0])
        else:
            self.open(None if was_waiting else min(queue.position + 1, len(queue) - 1))

    def read_ahead(self) -> None:
        """Between keys, read what the next group needs, so that the key which opens it need not."""
        if self.group is None or self.group is self._read_ahead_of:
            return
        self._read_ahead_of = self.group
        for row in self.queue.upcoming(1):
            members = self.queue.members(row)
            self.index.fetch_predictions(members)
            for state in members[:CONTEXTS_READ_AHEAD]:
                cells = self.index.sheets.cells(state) if state.is_value else ()
                rows = [row_id(state.document, row) for row, _ in cells[:CONTEXTS_READ_AHEAD]]
                for document in rows or [state.document]:
                    self.index.document(document)

    def look_for(self, change: ActionResult) -> None:
        """Turn to where an undo or a redo took effect. A queue has it in its rows already."""

    def open(self, row: int | None) -> None:
        """Put a row's group on screen, or with None no group."""
        self.group = None
        if row is not None:
            self.queue.position = row
            members = self.queue.members(row)
            self.group = MentionGroup(
                self.index, members, self.queue.waits, self.rankings.ranking_of
            )
        self._ask_for_rankings()

    def open_again(self) -> None:
        """Make the group at the queue's position afresh, after changes made elsewhere."""
        self.open(max(self.queue.position, 0) if len(self.queue) else None)

    def reveal(self, mention: str) -> None:
        """Open the group of a listed mention, with the focus on it."""
        self.open(self.queue.row_of(mention))
        if self.group:
            self.group.focus = self.group.mentions.index(mention)

    def take_in_rankings(self, mentions: list[str]) -> bool:
        """Note that these mentions have new rankings. True if the choices must be drawn again."""
        for mention in mentions:
            self.queue.prediction_changed(mention)
        if (
            not mentions
            or self.group is None
            or set(mentions).isdisjoint(self.group.in_reading_order)
        ):
            return False
        return self.group.check_ranking()

    def _queue_for(self, wanted: QueueFilter) -> Queue:
        return Queue(self.index, wanted)

    def _tick_alone(self, group: MentionGroup, number: int) -> None:
        """Let a line have a tick of its own, if it is one of several cells of a value."""
        if self.index.states[group.mentions[number]].rows > 1:
            self.rankings.save()  # the cell takes along what is stored for its value
            group.single_out(number)

    def _start_over(self) -> None:
        self.show(self.queue.filter, self.focused_id)

    def _take_in(self, change: ActionResult) -> None:
        self.queue.apply(change)
        if self.group and not change.reshaped.isdisjoint(self.group.in_reading_order):
            self.open_again()

    def _ticks_changed(self) -> Redraw:
        if self.group is None:
            return Redraw()
        self._ask_for_rankings()
        message = f"{self.group.ticked_count:,} of {len(self.group):,} ticked"
        return Redraw(message, group=True, choices=True)

    def _ask_for_rankings(self) -> None:
        if self.resting:
            return
        ahead = [self.queue.lead(row) for row in self.queue.upcoming(self._groups_ahead)]
        ahead += self._also_shown()
        self.rankings.want([self.group.lead, *ahead] if self.group else ahead)

    def _also_shown(self) -> list[MentionState]:
        """Further mentions whose proposals the tab needs."""
        return []
