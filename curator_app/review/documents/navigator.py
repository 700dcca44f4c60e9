"""Moving from document to document, and from mention to mention within one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import asdict
from itertools import chain
from typing import Any, Literal

from curator_app.corpus.model import Span
from curator_app.files.text import counted
from curator_app.project import FIND, MentionState
from curator_app.project.decisions.log import ActionResult
from curator_app.project.papers.search import Matches
from curator_app.review.documents.checklist import MOST_AWAITED, Checklist, Ticks
from curator_app.review.documents.document_list import DocumentFilter, DocumentList
from curator_app.review.documents.likelihoods import Likelihoods
from curator_app.review.group import MentionGroup
from curator_app.review.marked_text import MarkedText
from curator_app.review.navigator import Navigator
from curator_app.review.queue import Queue
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.queue_index import SHEET_NOTE, QueueIndex
from curator_app.review.rankings import Rankings
from curator_app.review.redraw import Redraw

Scope = Literal["mention", "document", "project"]
"""How far a key reaches from the current mention."""


class DocumentNavigator(Navigator):
    """A place in one document. Its queue holds that document's groups, in reading order.

    It starts from `place`, which `place()` gave in an earlier sitting. It reads nothing until
    `resume`, so that a project opens no slower for having this tab.
    """

    def __init__(
        self, index: QueueIndex, rankings: Rankings, groups_ahead: int, place: Mapping[str, Any]
    ) -> None:
        super().__init__(index, rankings, groups_ahead)
        self.resting = True
        self.document_followers: list[Callable[[str | None], None]] = []
        """Each is told whenever a document is put on screen."""
        self.whole_project = bool(place.get("whole_project"))
        """The group on screen also holds the repeats in other documents."""
        self.queue = self._queue_of(None)
        self._earlier_place = place
        self._list: DocumentList | None = None
        self.likelihoods = Likelihoods(index.project, place.get("scores", {}))
        self._left_at: dict[str, str] = {}
        self._read_to: tuple[Span, ...] = ()
        self._row: int | None = None
        """Set while the curator works down the checklist, and not along the text."""
        self._ticks: dict[str, Ticks] = {}
        self._checklist = Checklist(index, rankings, "", {})

    @property
    def document(self) -> str | None:
        """The id of the document on screen, which may have no current mention."""
        return self.queue.filter.document or None

    @property
    def documents(self) -> DocumentList:
        """The list of documents, which is read when first wanted."""
        if self._list is None:
            wanted = self._earlier_place.get("filter")
            wanted = wanted and DocumentFilter(**wanted)
            self._list = DocumentList(self.index, wanted, self.likelihoods)
        return self._list

    @property
    def checklist(self) -> Checklist:
        """The concepts of the document on screen."""
        self._checklist.catch_up()
        return self._checklist

    @property
    def marked_text(self) -> MarkedText:
        """The text on screen, with its mentions."""
        return MarkedText() if self.document is None else self.index.marked_text(self.document)

    @property
    def scope(self) -> Scope:
        """How far the next key reaches."""
        group = self.group
        if group and len(group) > 1 and group.ticked == [group.focused] and self._has_repeats():
            return "mention"
        return "project" if self.whole_project else "document"

    def repeats(self) -> tuple[int, int]:
        """How many mentions a key could reach in this document, and in the whole project."""
        if self.group is None:
            return 0, 0
        here = self.group.focused
        members = self.index.members(self.index.groups[self.index.key(here)])
        alike = [state.document for state in members if state.verdict == here.verdict]
        return alike.count(here.document), len(alike)

    def place(self) -> Mapping[str, Any]:
        """What a later sitting needs to begin here."""
        if self._list is None:
            return self._earlier_place
        return {
            "document": self.document,
            "mention": self.focused_id,
            "filter": asdict(self._list.filter),
            "scores": self._list.scores_to_keep(),
            "whole_project": self.whole_project,
        }

    def summary(self) -> str:
        """A sentence on how far the document on screen has come."""
        if self.document is None:
            return "The project has no documents yet. Import some"
        row = self.documents.describe(self.document)
        if row.decided < row.mentions:
            return f"{counted(row.mentions - row.decided, 'mention')} open in this document"
        return "Every mention here is decided" if row.mentions else "Nothing is marked here"

    def resume(self) -> None:
        """Also opens the first document: where the last sitting ended, or the first unfinished."""
        if self.document is None:
            self._open_any(self._earlier_place.get("document"), self._earlier_place.get("mention"))
        super().resume()

    def show_documents(self, wanted: DocumentFilter, matches: Matches | None = None) -> Redraw:
        """Make the list afresh, and open one of its documents unless one is on screen."""
        documents = self.documents
        documents.show(wanted, matches, self.document)
        if documents.ids and documents.row_of(self.document) is None:
            self._open_any()
        return Redraw(queue=True, group=True, choices=True)

    def open_document(self, document: str | None, mention: str | None = None) -> Redraw:
        """Go to `mention`, else to where the document was left, else to its first open mention."""
        if table := self.index.sheets.table_of(document):
            document, mention = table.id, None
        if self.document is not None and self.focused_id:
            self._left_at[self.document] = self.focused_id
        self.queue, self.group, self._read_to = self._queue_of(document), None, ()
        self._row = None
        ticks = self._ticks.setdefault(document or "", {})
        self._checklist = Checklist(self.index, self.rankings, document or "", ticks)
        for follower in self.document_followers:
            follower(document)
        left_at = self.index.states.get(self._left_at.get(document or "", ""))
        if mention is not None and self.queue.row_of(mention) is not None:
            self.reveal(mention)
        elif left_at is not None and self.queue.waits(left_at):
            self.reveal(left_at.id)
        else:
            self.advance()
        return Redraw(queue=True, group=True, choices=True)

    def step_document(self, by: int) -> Redraw:
        """Open the next document of the list, or the one before."""
        row = self.documents.row_of(self.document)
        row = 0 if row is None else row + by
        if not 0 <= row < len(self.documents):
            return Redraw(f"This is the {'last' if by > 0 else 'first'} document of the list")
        return self.open_document(self.documents.ids[row])

    def go_to_mention(self, mention: str) -> Redraw:
        """Show a mention, in whichever document it is."""
        self._row = None
        if mention not in self.index.states:
            return Redraw("That mention is no longer in the project")
        document = self.index.states[mention].document
        if self.index.sheets.table_of(document):
            return Redraw(SHEET_NOTE)
        if document != self.document:
            return self.open_document(document, mention)
        if self.group and self.group.is_ticked(mention):  # keep the ticks and the proposals
            self.group.focus = self.group.mentions.index(mention)
            self._read_to = self.group.focused.spans
        else:
            self.reveal(mention)
        return Redraw(group=True, choices=True)

    def step_mention(self, by: int) -> Redraw:
        """Go to the next mention, decided or not, or to the one before. It wraps around."""
        text = self.marked_text
        if not text.mentions:
            return Redraw(self.summary())
        if self.focused_id is not None:
            number = text.number_of(self.focused_id) + by
        else:
            number = text.number_from(self._read_to) - (by < 0 and not self._read_to)
        return self.go_to_mention(text.mentions[number % len(text.mentions)])

    def step_repeat(self, by: int) -> Redraw:
        """Look at the next repeat in this document, or the one before, and keep the ticks."""
        if self.group is None:
            return Redraw()
        here = [id for id in self.group.in_reading_order if self.queue.lists(id)]
        following = here[(here.index(self.group.focused.id) + by) % len(here)]
        return self.focus(self.group.mentions.index(following))

    def skip(self) -> Redraw:
        """Go to the next open mention that the next key would not have decided."""
        following = self._next_open(passing=self.group)
        if following is None:
            return Redraw("No other mention is open here" if self.group else self.summary())
        self.reveal(following)
        return Redraw(group=True, choices=True)

    def go_to_row(self, number: int) -> Redraw:
        """Show a row's mention. The next decisions go on down the checklist."""
        redraw = self.go_to_mention(self.checklist.mention_after(number, self.focused_id))
        self.work_down_from(number)
        return redraw

    def work_down_from(self, row: int) -> None:
        """Until the curator moves in the text, go on to the open rows from this one."""
        self._row = row

    def toggle_row(self, number: int) -> Redraw:
        """Tick or untick a row of the checklist."""
        checklist = self.checklist
        if not (0 <= number < len(checklist) and checklist.acceptable(number)):
            return Redraw("This row has no proposal to accept")
        checklist.toggle(number)
        return Redraw(f"{counted(len(checklist.ticked()), 'row')} ticked")

    def refresh_choices(self) -> Redraw:
        """Also in the checklist."""
        moved, redraw = self.checklist.take_newer(), super().refresh_choices()
        return Redraw("Showing the latest proposals", choices=True) if moved else redraw

    def take_in_rankings(self, mentions: list[str]) -> bool:
        was_full = len(self._checklist.awaited) == MOST_AWAITED
        self._checklist.take_in_rankings(mentions)
        if was_full and mentions:
            self._ask_for_rankings()
        return super().take_in_rankings(mentions)

    def set_scope(self, scope: Scope) -> Redraw:
        """Say how far keys reach. "mention" holds for one decision, the others until changed."""
        if scope == "mention":
            return self.tick_only(self.group.focus) if self.group else Redraw()
        self.whole_project = scope == "project"
        self.open_again()
        where = "the whole project" if self.whole_project else "this document"
        return Redraw(f"A key now decides the repeats in {where}", group=True, choices=True)

    def advance(self, *, was_waiting: bool = True) -> None:
        """Go to the next open mention in the text or the checklist, then to those passed over."""
        if following := self._next_open():
            self.reveal(following)
        else:
            self.open(None)

    def look_for(self, change: ActionResult) -> None:
        """Open a document that the change touched, unless one is on screen."""
        touched = [id for id in change.documents if id in self.index.document_numbers]
        if touched and self.document not in touched:
            self.open_document(touched[0])

    def open_again(self) -> None:
        """Make the current mention's group afresh, or go on if the mention has gone."""
        mention = self.focused_id
        if mention is not None and self.queue.lists(mention):
            self.reveal(mention)
        elif mention is not None:
            self.advance()

    def reveal(self, mention: str) -> None:
        """Open a mention's group. Those that stand as it does, open or decided, are ticked."""
        here, row = self.index.states[mention], self.queue.row_of(mention)
        assert row is not None
        self.queue.position, self._read_to = row, here.spans
        members = sorted(self.queue.members(row), key=self.index.place)
        if self.whole_project:
            everywhere = self.index.members(self.index.groups[self.index.key(here)])
            members += [state for state in everywhere if state.document != here.document]

        def is_alike(state: MentionState) -> bool:
            return state.verdict == here.verdict

        self.group = MentionGroup(self.index, members, is_alike, self.rankings.ranking_of)
        self.group.focus = self.group.mentions.index(mention)
        self._ask_for_rankings()

    def _next_open(self, passing: MentionGroup | None = None) -> str | None:
        text = self.marked_text
        start = text.number_from(self._read_to)
        by_row = () if self._row is None else self.checklist.open_from(self._row)
        for id in chain(by_row, text.mentions[start:], text.mentions[:start]):
            if self.queue.waits(self.index.states[id]) and not (passing and passing.is_ticked(id)):
                self._row = None if self._row is None else self.checklist.row_of(id)
                return id
        return None

    def _also_shown(self) -> list[MentionState]:
        return self.checklist.awaited

    def _has_repeats(self) -> bool:
        here, everywhere = self.repeats()
        return (everywhere if self.whole_project else here) > 1

    def _queue_of(self, document: str | None) -> Queue:
        return Queue(self.index, QueueFilter("document", "reading", None, document=document or ""))

    def _open_any(self, document: str | None = None, mention: str | None = None) -> None:
        if document not in self.index.document_numbers:
            listed = self.documents.upcoming(None, 1) or self.documents.ids
            document = next(iter(listed or self.index.document_numbers), None)
        self.open_document(document, mention)

    def _start_over(self) -> None:
        if self._list is None:
            return
        earlier = self._list
        self._list = DocumentList(self.index, earlier.filter, self.likelihoods)
        row = earlier.row_of(self.document) or 0
        nearest = chain([self.document], earlier.ids[row:], reversed(earlier.ids[:row]))
        document = next((id for id in nearest if id in self.index.document_numbers), None)
        self._open_any(document, self.focused_id)

    def _take_in(self, change: ActionResult) -> None:
        had_mentions = len(self.queue) > 0
        if self._list is not None:
            self._list.apply(change)
        super()._take_in(change)
        if change.action != FIND and self.document in change.documents:
            self._checklist.take_newer()
        if not had_mentions and len(self.queue):
            self.advance()
        elif change.reshaped and self.document in change.documents:
            self._ask_for_rankings()
