"""The list of documents that the curator works down."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from curator_app.corpus.model import Span
from curator_app.project import DocumentState, Screening, count_mentions
from curator_app.project.decisions.curators import curator_name
from curator_app.project.decisions.log import ActionResult
from curator_app.project.decisions.screening import SCREENINGS, reasons_given
from curator_app.project.holdings import document_catalogue
from curator_app.project.papers.relevance import likeliest_first
from curator_app.project.papers.search import Excerpt, Matches, excerpt_at
from curator_app.review.documents.likelihoods import Likelihoods
from curator_app.review.documents.lookup import Lookup
from curator_app.review.queue_index import QueueIndex

Stage = Literal[
    "all", "unfinished", "not begun", "begun", "decided", "finished", "mine", Screening, "disputed"
]
DocumentOrder = Literal["import", "title", "year", "work", "relevance"]

LONGEST_TITLE = 200
SCORES_KEPT = 40
"""For the next sitting, which shows its first rows before it has learned the order again."""


@dataclass(frozen=True)
class DocumentFilter:
    """Which documents are listed, and in what order. An empty field filters nothing."""

    stage: Stage = "all"
    order: DocumentOrder = "import"
    text: str = ""
    """Words of the text or the citation, or a range of years such as 2010-2015."""
    concept: str = ""
    """Ids, names or parts of labels, with semicolons between them."""


@dataclass(frozen=True)
class DocumentRow:
    """What the list shows of one document."""

    id: str
    title: str
    """The start of its text, if it has no title."""
    year: int | None
    journal: str
    mentions: int
    decided: int
    finished: bool
    assigned: tuple[str, ...]
    screening: Screening
    reason: str
    disputed: bool
    hits: int
    excerpt: Excerpt | None
    """The first of the search's hits."""


class DocumentList:
    """A snapshot: a document keeps its row when it is finished, until the list is made afresh.

    In the order of relevance, only the rows that have never been on screen follow what is learned.
    """

    def __init__(
        self,
        index: QueueIndex,
        wanted: DocumentFilter | None = None,
        likelihoods: Likelihoods | None = None,
    ) -> None:
        self._index = index
        self.lookup = Lookup(index)
        self.likelihoods = likelihoods or Likelihoods(index.project, {})
        self.likelihoods.outdate(texts=True)
        cited, self._states = document_catalogue(index.project)
        self._citations = {id: cited[id] for id in cited if not index.sheets.is_row(id)}
        self._progress: dict[str, tuple[int, int]] = {}
        self._openings: dict[str, str] = {}
        self._curator = curator_name(index.project)
        self.counts: Counter[str] = Counter()
        """Of the project's papers: each screening, and "finished" among those not excluded."""
        for id in self._citations:
            self._count(self._states[id], 1)
        self.show(wanted or DocumentFilter("mine" if self.has_share else "all"))
        self.awaits_order &= not self.likelihoods.scores

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def total(self) -> int:
        """How many documents the project has."""
        return len(self._citations)

    @property
    def finished(self) -> int:
        return self.counts["finished"]

    @property
    def to_finish(self) -> int:
        """How many documents the project has that are not excluded."""
        return self.total - self.counts["excluded"]

    @property
    def has_share(self) -> bool:
        """Whether any document is assigned to the curator at work."""
        return any(self._curator in self._states[id].assigned for id in self._citations)

    def show(
        self, wanted: DocumentFilter, matches: Matches | None = None, first: str | None = None
    ) -> None:
        """Make the list afresh, with the `matches` of its search if that has been run already.

        In the order of relevance the paper `first` leads, unless it is screened.
        """
        self.filter = wanted
        self.matches = matches or self.lookup.search_for(wanted.text, wanted.concept)()
        self._hits: dict[str, tuple[list[Span], Excerpt | None]] = {}
        ids = [id for id in self._citations if not self.matches or id in self.matches.ids]
        if wanted.stage != "all":
            ids = [id for id in ids if self._is_at(id, wanted.stage)]
        self.awaits_order = wanted.order == "relevance" and not self.likelihoods.is_current
        """It will be sorted once more when the order is learned, unless a paper is screened."""
        self._arrange(ids, first)

    def follow_learning(self, shown: str | None) -> bool:
        """Let the order of relevance be learned. True when there is a new one."""
        if self.filter.order != "relevance" or not self.likelihoods.poll(self._states):
            return False
        if self.awaits_order:
            self.awaits_order = not self.likelihoods.is_current
            self._arrange(self.ids, shown)
            return True
        fixed = self._seen | {shown}
        free = [row for row, id in enumerate(self.ids) if id not in fixed]
        ordered = self._sorted([self.ids[row] for row in free], "relevance")
        for row, id in zip(free, ordered, strict=True):
            self.ids[row], self._rows[id] = id, row
        return True

    def scores_to_keep(self) -> dict[str, float]:
        """Those that put the next unscreened papers in the order that they have now."""
        listed = self.ids if self.filter.order == "relevance" and self.likelihoods.scores else ()
        waiting = islice((id for id in listed if not self._states[id].decided), SCORES_KEPT)
        return {id: -place for place, id in enumerate(waiting)}

    def state(self, document: str) -> DocumentState:
        return self._states[document]

    def reasons(self) -> list[str]:
        """Those that papers were screened for."""
        return reasons_given(self._states[id] for id in self._citations)

    def hits(self, document: str) -> list[Span]:
        """Where the search matches a document's text."""
        return self._hits_in(document)[0]

    def next_to_screen(self, document: str, *, unscreened: bool) -> str | None:
        """The next `unscreened` paper, then those that were passed over; or else the next row."""
        if unscreened:
            return next((id for id in self._after(document) if self._is_at(id, "unscreened")), None)
        row = self.row_of(document)
        return None if row is None else next(iter(self.ids[row + 1 : row + 2]), None)

    def row_of(self, document: str | None) -> int | None:
        """The number of a document's row, if it is listed."""
        return self._rows.get(document or "")

    def row(self, number: int) -> DocumentRow:
        """For the screen. From now on the document keeps this row."""
        self._seen.add(self.ids[number])
        return self.describe(self.ids[number])

    def describe(self, document: str) -> DocumentRow:
        """The row of any document of the project, listed or not."""
        cited, state = self._citations[document], self._states[document]
        hits, excerpt = self._hits_in(document)
        return DocumentRow(
            document,
            cited.title or self._opening(document),
            cited.year,
            cited.journal,
            *self._progress_of(document),
            state.finished,
            state.assigned,
            state.screening,
            state.reason,
            bool(state.disputes),
            len(hits),
            excerpt,
        )

    def upcoming(self, document: str | None, limit: int) -> list[str]:
        """The unfinished documents after this one, then those that were passed over."""
        waiting = (id for id in self._after(document) if self._is_at(id, "unfinished"))
        return list(islice(waiting, limit))

    def apply(self, change: ActionResult) -> None:
        """Follow a change that the index has taken in."""
        for table in self._index.sheets.tables:
            self._progress.pop(table, None)
        for states, sign in ((change.before, -1), (change.after, 1)):
            for mention in (state for state in states.values() if state.document in self._progress):
                if mention.present and self._index.is_served(mention.type):
                    mentions, decided = self._progress[mention.document]
                    counts = mentions + sign, decided + sign * mention.decided
                    self._progress[mention.document] = counts
        for id, state in change.document_states.items():
            if id in self._citations:
                self._count(self._states[id], -1)
                self._count(state, 1)
                if state.screening != self._states[id].screening:
                    self.likelihoods.outdate()
                    self.awaits_order = False
            self._states[id] = state

    def _arrange(self, ids: list[str], first: str | None) -> None:
        self.ids = self._sorted(ids, self.filter.order)
        if self.filter.order == "relevance" and first in ids and self._is_at(first, "unscreened"):
            self.ids.remove(first)
            self.ids.insert(0, first)
        self._rows = {id: row for row, id in enumerate(self.ids)}
        self._seen: set[str] = set()

    def _after(self, document: str | None) -> Iterator[str]:
        row = self.row_of(document)
        return iter(self.ids) if row is None else chain(self.ids[row + 1 :], self.ids[:row])

    def _count(self, state: DocumentState, sign: int) -> None:
        self.counts["finished"] += sign * (state.finished and not state.excluded)
        self.counts[state.screening] += sign * (state.id not in self._index.sheets.tables)

    def _hits_in(self, document: str) -> tuple[list[Span], Excerpt | None]:
        matches, index = self.matches, self._index
        if not matches or document not in matches.ids or document in index.sheets.tables:
            return [], None
        if document not in self._hits:
            text = index.text(document)
            hits = matches.hits(document, text)
            # The row shows the title already.
            telling = [
                hit for hit in hits if hit[0] >= len(self._citations[document].title)
            ] or hits
            self._hits[document] = hits, excerpt_at(text, telling[0]) if hits else None
        return self._hits[document]

    def _progress_of(self, document: str) -> tuple[int, int]:
        if document not in self._progress:
            index, states = self._index, self._index.mentions_in(document)
            if table := index.sheets.tables.get(document):
                apart = (state for state in index.states.values() if not state.is_value)
                states += (s for s in apart if index.sheets.table_of(s.document) is table)
            served = [state for state in states if index.is_served(state.type)]
            decided = count_mentions(state for state in served if state.decided)
            self._progress[document] = count_mentions(served), decided
        return self._progress[document]

    def _opening(self, document: str) -> str:
        if document not in self._openings:
            text = self._index.text(document).lstrip()
            self._openings[document] = " ".join(text[:LONGEST_TITLE].split())
        return self._openings[document]

    def _is_at(self, document: str, stage: Stage) -> bool:
        state = self._states[document]
        if stage == "mine":
            return self._curator in state.assigned
        if stage == "disputed":
            return bool(state.disputes)
        if state.excluded or stage in SCREENINGS:
            return stage == state.screening and document not in self._index.sheets.tables
        if state.finished or stage in ("finished", "unfinished"):
            return stage == ("finished" if state.finished else "unfinished")
        mentions, decided = self._progress_of(document)
        return stage == (
            "not begun" if not decided else "begun" if decided < mentions else "decided"
        )

    def _sorted(self, ids: list[str], order: DocumentOrder) -> list[str]:
        def open_mentions(id: str) -> int:
            mentions, decided = self._progress_of(id)
            return mentions - decided

        match order:
            case "title":
                return sorted(ids, key=lambda id: (self._citations[id].title or id).casefold())
            case "year":
                return sorted(ids, key=lambda id: self._citations[id].year or 0, reverse=True)
            case "work":
                return sorted(ids, key=open_mentions, reverse=True)
            case "relevance":
                return likeliest_first(ids, self._states, self.likelihoods.scores)
            case "import":
                return ids
