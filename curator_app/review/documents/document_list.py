"""The list of documents that the curator works down."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from curator_app.corpus.model import Citation
from curator_app.project import count_mentions
from curator_app.project.decisions.curators import curator_name
from curator_app.project.decisions.log import ActionResult
from curator_app.project.holdings import document_catalogue
from curator_app.review.queue_filter import QueueFilter, QueueMembership
from curator_app.review.queue_index import QueueIndex

Stage = Literal["all", "unfinished", "not begun", "begun", "decided", "finished", "mine"]
DocumentOrder = Literal["import", "title", "year", "work"]

LONGEST_TITLE = 200
_YEARS = re.compile(r"(\d{4})[-–](\d{4})")


@dataclass(frozen=True)
class DocumentFilter:
    """Which documents are listed, and in what order. An empty field filters nothing."""

    stage: Stage = "all"
    order: DocumentOrder = "import"
    text: str = ""
    """Words of the title, journal or ids, a year, or a range of years such as 2010-2015."""
    concept: str = ""
    """An id or part of a label, among the concepts decided or, while open, predicted."""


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


class DocumentList:
    """A snapshot: a document keeps its row when it is finished, until the list is made afresh."""

    def __init__(self, index: QueueIndex, wanted: DocumentFilter | None = None) -> None:
        self._index = index
        cited, self._states = document_catalogue(index.project)
        self._citations = {id: cited[id] for id in cited if not index.sheets.is_row(id)}
        self._progress: dict[str, tuple[int, int]] = {}
        self._openings: dict[str, str] = {}
        self._curator = curator_name(index.project)
        self.finished = sum(
            document.present and document.finished for document in self._states.values()
        )
        """How many of the project's documents are finished."""
        self.show(wanted or DocumentFilter("mine" if self.has_share else "all"))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def total(self) -> int:
        """How many documents the project has."""
        return len(self._citations)

    @property
    def has_share(self) -> bool:
        """Whether any document is assigned to the curator at work."""
        return any(self._curator in self._states[id].assigned for id in self._citations)

    def show(self, wanted: DocumentFilter) -> None:
        """Make the list afresh."""
        self.filter = wanted
        ids = list(self._citations)
        for test in self._tests(wanted):
            ids = list(filter(test, ids))
        self.ids = self._sorted(ids, wanted.order)
        self._rows = {id: row for row, id in enumerate(self.ids)}

    def row_of(self, document: str | None) -> int | None:
        """The number of a document's row, if it is listed."""
        return self._rows.get(document or "")

    def row(self, number: int) -> DocumentRow:
        return self.describe(self.ids[number])

    def describe(self, document: str) -> DocumentRow:
        """The row of any document of the project, listed or not."""
        cited, state = self._citations[document], self._states[document]
        return DocumentRow(
            document,
            cited.title or self._opening(document),
            cited.year,
            cited.journal,
            *self._progress_of(document),
            state.finished,
            state.assigned,
        )

    def upcoming(self, document: str | None, limit: int) -> list[str]:
        """The unfinished documents after this one, then those that were passed over."""
        row = self.row_of(document)
        after, before = (self.ids, []) if row is None else (self.ids[row + 1 :], self.ids[:row])
        waiting = (id for id in chain(after, before) if not self._states[id].finished)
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
            self.finished += state.finished - self._states.get(id, state).finished
            self._states[id] = state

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

    def _tests(self, wanted: DocumentFilter) -> Iterator[Callable[[str], bool]]:
        if wanted.stage != "all":
            yield lambda id: self._is_at(id, wanted.stage)
        if words := wanted.text.casefold().split():
            yield lambda id: _is_described_by(words, id, self._citations[id])
        if wanted.concept:
            mentions = QueueMembership(
                self._index, QueueFilter(status=None, concept=wanted.concept, share="")
            ).listed()
            yield {state.document for state in mentions}.__contains__

    def _is_at(self, document: str, stage: Stage) -> bool:
        state = self._states[document]
        if stage == "mine":
            return self._curator in state.assigned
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
            case "import":
                return ids


def _is_described_by(words: list[str], id: str, cited: Citation) -> bool:
    year = cited.year or 0
    facts = f"{id} {cited.title} {cited.journal} {year or ''} {cited.doi} {cited.pmcid}".casefold()

    def matches(word: str) -> bool:
        years = _YEARS.fullmatch(word)
        return word in facts or bool(years and int(years[1]) <= year <= int(years[2]))

    return all(map(matches, words))
