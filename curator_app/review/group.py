"""The group on screen: its contexts, their ticks, and the proposals pinned beside them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from curator_app.corpus.model import Document, Match, Span, Status
from curator_app.corpus.sheets.model import BETWEEN_CELLS, Cell
from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.project import MentionState, MethodRanking, count_mentions
from curator_app.project.decisions.history import credit, sides_in_words
from curator_app.project.decisions.verdicts import OnScreen
from curator_app.review.choices import Choice, list_choices
from curator_app.review.matches import MENTIONS_CONSULTED, likely_match
from curator_app.review.outliers import Outliers
from curator_app.review.queue_index import QueueIndex, lead_of

CONTEXT_CHARACTERS = 70
COMPARED_PROPOSALS = 3
"""A newer ranking is worth telling the curator about only if it differs this near the top."""

_WHITE_SPACE = re.compile(r"\s+")


@dataclass(frozen=True)
class Occurrence:
    """One mention of the group on screen, in its context."""

    mention: str
    document: str
    spans: tuple[Span, ...]
    type: str
    before: str
    text: str
    after: str
    ticked: bool
    doubt: str
    """Why it may not mean what the others mean; empty when nothing says so."""
    status: Status
    concepts: tuple[str, ...]
    labels: tuple[str, ...]
    """Each with its match, unless that is exact."""
    how: str
    credit: str
    """Who decided it, when and how."""
    sides: tuple[str, ...]
    """Where curators disagree: each answer, with those who gave it."""
    flagged: bool
    comment: str
    quoted: bool
    cells: Mapping[str, str]
    """Empty unless its document is a sheet's row."""
    paper: str
    """Its document's title, or else its id."""


class MentionGroup:
    """Mentions that one key decides together, and the numbered choices for them."""

    def __init__(
        self,
        index: QueueIndex,
        states: Sequence[MentionState],
        waits: Callable[[MentionState], bool],
        ranking_of: Callable[[MentionState], MethodRanking | None],
    ) -> None:
        self._index = index
        self._ranking_of = ranking_of
        index.fetch_predictions(states)
        active = list(filter(waits, states)) or states
        self._ticked = {state.id for state in active}
        self._outliers = outliers = Outliers(index, active)
        self.in_reading_order = [state.id for state in states]
        ordered = sorted(states, key=lambda s: (s.id not in self._ticked, not outliers.doubt(s)))
        self._listed = [state.id for state in ordered]
        self.mentions: list[str] = []
        """The id on each line of the list. A value has a line for each of its cells."""
        self._first_lines: dict[str, int] = {}
        for state in ordered:
            if state.is_value:
                self._first_lines[state.id] = len(self.mentions)
            self.mentions += [state.id] * state.rows
        self._cells = {state.id: index.sheets.cells(state) for state in states if state.is_value}
        self.focus = 0
        self.extending: set[str] = set()
        """Mentions that + has given a concept, which the next accept adds to."""
        self.companions: list[str] = []
        """Mentions of other groups that are selected with it, and get the same answer."""
        self.match: Match | None = None
        """What the curator has said of how well the next concept fits."""
        self.shown: MethodRanking | None = None
        self.choices: list[Choice] = []
        self.highlight = 0
        self.has_newer = False
        self.pin()

    def __len__(self) -> int:
        return len(self.mentions)

    @property
    def focused(self) -> MentionState:
        return self._index.states[self.mentions[self.focus]]

    @property
    def in_place(self) -> MentionState:
        """The focused mention, or the focused cell of a value as the mention in its row."""
        return self._placed(self.focus)

    @property
    def lead(self) -> MentionState:
        """The ticked mention whose proposals stand for the others."""
        ticked = (self._index.states[id] for id in self.in_reading_order if id in self._ticked)
        return lead_of(ticked) or self.focused

    @property
    def type(self) -> str:
        return self.focused.type

    @property
    def ticked(self) -> list[MentionState]:
        return self._index.members(filter(self._ticked.__contains__, self._listed))

    @property
    def targets(self) -> list[MentionState]:
        """Those that a key acts on."""
        return [*self.ticked, *self._index.members(self.companions)]

    @property
    def on_screen(self) -> OnScreen:
        """The ranking that a verdict freezes. A companion has its own."""
        if not self.companions:
            return self.shown
        own = (
            (state.id, self._ranking_of(state)) for state in self._index.members(self.companions)
        )
        rankings = (*own, *((id, self.shown) for id in self._ticked))
        return {id: ranking for id, ranking in rankings if ranking}

    @property
    def is_pointed(self) -> bool:
        """Whether the curator has highlighted another choice, or chosen a match."""
        passed = self.choices[: self.highlight]
        return self.match is not None or not all(choice.rejected for choice in passed)

    @property
    def ticked_count(self) -> int:
        return count_mentions(self._index.members(self._ticked))

    @property
    def ranked(self) -> bool:
        """False while proposals are awaited. A type with no ontology awaits none."""
        return self.shown is not None or self._index.binding(self.type) is None

    @property
    def confidence(self) -> float | None:
        """The chance that the method's answer is right."""
        return self.shown.ranking.confidence if self.shown else None

    @property
    def method(self) -> str:
        return self.shown.method if self.shown else ""

    @property
    def is_missing_values(self) -> bool:
        """Whether these are the words by which a sheet says that it has no value."""
        return self.focused.meaning == MISSING_VALUE

    def match_for(self, concept: str) -> Match:
        """The match that accepting a concept would record."""
        ticked = filter(self._ticked.__contains__, self._listed)
        states = self._index.members(islice(ticked, MENTIONS_CONSULTED)) or [self.focused]
        return self.match or likely_match(self._index, states, concept, self.shown)

    def is_ticked(self, mention: str) -> bool:
        return mention in self._ticked

    def occurrence(self, number: int) -> Occurrence:
        """The mention at `number`, ready to be shown."""
        state = self._placed(number)
        document = self._index.document(state.document)
        before, text, after = excerpt(document, state)
        return Occurrence(
            mention=state.id,
            document=state.document,
            spans=state.spans,
            type=state.type,
            before=before,
            text=text,
            after=after,
            ticked=state.id in self._ticked,
            doubt=self._outliers.doubt(state, partial(self._index.label, type=state.type)),
            status=state.status,
            concepts=state.concepts,
            labels=self._index.link_labels(state.links, state.type),
            how=state.how,
            credit=credit(state) if state.decided else "",
            sides=tuple(sides_in_words(self._index.project, state)) if state.disputes else (),
            flagged=state.flagged,
            comment=state.comment,
            quoted=state.quoted and bool(state.links),
            cells=document.cells,
            paper=document.citation.title or state.document,
        )

    def concept_at(self, number: int | None) -> str | None:
        """The id of the choice at `number`, or else of the highlighted one, if there is one."""
        position = self.highlight if number is None else number
        return self.choices[position].id if 0 <= position < len(self.choices) else None

    def tick(self, mentions: Collection[str]) -> None:
        """Tick these and no others."""
        self._ticked = set(mentions).intersection(self._listed)
        self.mark_choices()
        self.check_ranking()

    def single_out(self, number: int) -> str:
        """The id of the mention on a line, which is set apart if it is one of a value's cells."""
        state = self._index.states[self.mentions[number]]
        if state.is_value:
            id = self.mentions[number] = self._index.set_apart(state, self._cell(number))
            self._ticked |= {id} if state.id in self._ticked else set()
            self._listed.append(id)
            self.in_reading_order.append(id)
        return self.mentions[number]

    def toggle(self, number: int) -> None:
        self.tick(self._ticked ^ {self.mentions[number]})

    def pin(self) -> None:
        """Put the latest proposals on screen. Only the curator, or having none, may cause this."""
        self.shown = self._ranking_of(self.lead)
        self.has_newer = False
        ranking = self.shown.ranking if self.shown else None
        self.choices = list_choices(self._index, self.ticked or [self.focused], ranking)
        self.mark_choices()
        self.highlight_from(0)

    def check_ranking(self) -> bool:
        """Take in a first ranking, or note a newer one. True if there is anything to draw."""
        latest = self._ranking_of(self.lead)
        if latest is None:
            return False
        if self.shown is None:
            self._append(latest)
            return True
        had_newer, self.has_newer = self.has_newer, _top(latest) != _top(self.shown)
        return had_newer != self.has_newer

    def highlight_from(self, start: int) -> None:
        """Highlight the first choice from `start` on that is not rejected, wrapping around."""
        numbers = [*range(start, len(self.choices)), *range(start)]
        self.highlight = next((n for n in numbers if not self.choices[n].rejected), 0)

    def offer(self, concept: str) -> None:
        """Highlight a concept, after listing it last if it is not on screen."""
        if all(choice.id != concept for choice in self.choices):
            self.choices.append(
                Choice(concept, self._index.label(concept, self.type), source="search")
            )
            self.mark_choices()
        self.highlight = [choice.id for choice in self.choices].index(concept)

    def mark_choices(self) -> None:
        """Show which choices the ticked mentions have accepted or rejected."""
        states = self.ticked
        linked = [state for state in states if state.links]
        accepted = {id for state in linked for id in state.concepts}
        added = {id for state in linked if state.id in self.extending for id in state.concepts}
        rejections = {state.rejected for state in states}
        self.choices = [
            replace(
                choice,
                accepted=choice.id in accepted,
                added=choice.id in added,
                rejected=bool(states) and all(choice.id in rejected for rejected in rejections),
            )
            for choice in self.choices
        ]

    def _cell(self, number: int) -> Cell:
        id = self.mentions[number]
        return self._cells[id][number - self._first_lines[id]]

    def _placed(self, number: int) -> MentionState:
        state = self._index.states[self.mentions[number]]
        return self._index.sheets.in_cell(state, self._cell(number)) if state.is_value else state

    def _append(self, shown: MethodRanking) -> None:
        self.shown = shown
        latest = list_choices(self._index, self.ticked or [self.focused], shown.ranking)
        by_id = {choice.id: choice for choice in (*self.choices, *latest)}
        was_empty, self.choices = not self.choices, list(by_id.values())
        self.mark_choices()
        if was_empty:
            self.highlight_from(0)


def excerpt(document: Document, state: MentionState) -> tuple[str, str, str]:
    """The words before a mention, its own and those after it, on one line."""
    text, tab = document.text, " · " if document.cells else " "
    start, end = max(0, state.start - CONTEXT_CHARACTERS), state.end + CONTEXT_CHARACTERS
    before = _WHITE_SPACE.sub(" ", text[start : state.start].replace(BETWEEN_CELLS, tab))
    after = _WHITE_SPACE.sub(" ", text[state.end : end].replace(BETWEEN_CELLS, tab))
    return (
        f"…{before.split(' ', 1)[-1]}" if start else before,
        " … ".join(_WHITE_SPACE.sub(" ", text[a:b]) for a, b in state.spans),
        f"{after.rsplit(' ', 1)[0]}…" if end < len(text) else after,
    )


def _top(shown: MethodRanking) -> tuple[object, ...]:
    ranking = shown.ranking
    first = [proposal.id for proposal in ranking.proposals[:COMPARED_PROPOSALS]]
    # A first confidence, or one of another kind, is news too.
    return ranking.predicted, first, ranking.confidence is None, ranking.calibration
