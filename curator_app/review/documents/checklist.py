"""A paper at a glance: a row for each concept, with all the texts that have it or may have it."""

from __future__ import annotations

from bisect import insort
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

from curator_app.corpus.model import Status
from curator_app.project import MentionState
from curator_app.project.decisions.history import signature
from curator_app.review.documents.text_answers import TextAnswer, answer_for
from curator_app.review.group import excerpt
from curator_app.review.queue_index import NO_PREDICTION, GroupKey, QueueIndex, lead_of
from curator_app.review.rankings import Rankings

MOST_TEXTS = 6
MOST_AWAITED = 200
"""The ranker is asked for so many texts at a time, since a book may have thousands."""

Ticks = dict[tuple[GroupKey, tuple[str, ...]], bool]
"""What the curator has ticked or unticked: a text, with the concepts that were shown for it."""


@dataclass(frozen=True)
class ChecklistRow:
    """The mentions of one concept, or of one text that has none."""

    status: Status | Literal["mixed"]
    type: str
    label: str
    """The concept's name, or else the text."""
    texts: str
    """The other words that the document uses for the concept."""
    count: int
    open: int
    ticked: bool | None
    """None if there is nothing to accept."""
    doubt: str
    context: tuple[str, str, str]
    """The words before its least typical mention, that mention, and the words after it."""
    signature: str
    """Who decided them, and when."""


class _RowKey(NamedTuple):
    scope: object
    status: Status
    """`accepted` also for the open mentions that would be accepted as its concepts."""
    concepts: tuple[str, ...] = ()
    meaning: str = ""


class Checklist:
    """Rows keep their places, and new ones come last. Only a key moves a text to another row."""

    def __init__(self, index: QueueIndex, rankings: Rankings, document: str, ticks: Ticks) -> None:
        self.document = document
        self.awaited: list[MentionState] = []
        """A mention of each text that gets its row once it is ranked."""
        self.revision = 0
        """Goes up whenever a row may have changed."""
        self._index, self._rankings, self._ticks = index, rankings, ticks
        self._answers: dict[GroupKey, TextAnswer] = {}
        self._overtaken: set[GroupKey] = set()
        """The texts for which a newer ranking has another answer than the one on screen."""
        self._placed: dict[str, tuple[MentionState, _RowKey]] = {}
        self._members: dict[_RowKey, list[MentionState]] = {}
        """In reading order."""
        self._keys: list[_RowKey] = []
        self._made: dict[int, ChecklistRow] = {}
        self._read_at: object = None

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, number: int, /) -> ChecklistRow:
        if number not in self._made:
            self._made[number] = self._summarize(self._keys[number])
        return self._made[number]

    def catch_up(self) -> None:
        """Take in the decisions, the finds and the first rankings that have come."""
        read_at = (self._index.revision_of(self.document), self._expects_rankings)
        if read_at != self._read_at:
            self._read_at = read_at
            self._read()

    def take_in_rankings(self, mentions: Iterable[str]) -> None:
        """A newer answer takes a text's tick away, and leaves the text where it is."""
        index = self._index
        for state in index.members(mentions):
            if state.document != self.document:
                continue
            answer = self._answers.get(key := index.key(state))
            if answer is None:
                self._read_at = None
            elif answer.lead == state.id and answer.concepts != self._first_choice(state):
                self._overtaken.add(key)
                self.reword()

    def take_newer(self) -> bool:
        """Move the overtaken texts to their newer answers, unticked. False if there are none."""
        moving = [key for key in self._overtaken if not self._ticks.get(self._tick_key(key))]
        self._overtaken.clear()
        for key in moving:
            if lead := self._index.states.get(self._answers[key].lead):
                newer = answer_for(self._index, [lead])
                self._answers[key] = newer._replace(doubt=newer.doubt or "new proposal")
        if moving:
            self._read(set(moving))
        return bool(moving)

    def reword(self) -> None:
        """Have the rows made afresh, in the same places."""
        self._made.clear()
        self.revision += 1

    def row_of(self, mention: str | None) -> int | None:
        placed = self._placed.get(mention or "")
        return placed and self._keys.index(placed[1])

    def mention_after(self, number: int, current: str | None) -> str:
        """The mention that a row shows, or its next one if `current` is among them."""
        states = self._members[self._keys[number]]
        ids = [state.id for state in states]
        if current in ids:
            return ids[(ids.index(current) + 1) % len(ids)]
        return self._least_typical(states).id

    def open_from(self, number: int) -> Iterator[str]:
        """The open mentions of this row and the next, wrapping around. A row's shown one leads."""
        for key in (*self._keys[number:], *self._keys[:number]):
            if waiting := [state for state in self._members[key] if not state.decided]:
                yield self._least_typical(waiting).id
                yield from (state.id for state in waiting)

    def ticked(self, rows: Iterable[int] | None = None) -> list[int]:
        """The ticked ones of these rows, or of all."""
        numbers = range(len(self)) if rows is None else rows
        return [number for number in numbers if self._is_ticked(self._keys[number])]

    def toggle(self, number: int) -> None:
        """Tick or untick a row that has something to accept."""
        ticked = self._is_ticked(self._keys[number])
        for state in self.acceptable(number):
            self._ticks[self._tick_key(self._index.key(state))] = not ticked
        self.reword()

    def acceptable(self, number: int) -> list[MentionState]:
        """A row's open mentions, if it has a concept for them."""
        return self._acceptable(self._keys[number])

    def answer_of(self, state: MentionState) -> TextAnswer:
        """What is proposed for an open mention that has a row."""
        return self._answers[self._index.key(state)]

    @property
    def _expects_rankings(self) -> bool:
        worker = self._rankings.worker
        return worker.can_rank and not worker.ranking_failed

    def _first_choice(self, state: MentionState) -> tuple[str, ...]:
        return answer_for(self._index, [state]).concepts

    def _tick_key(self, text: GroupKey) -> tuple[GroupKey, tuple[str, ...]]:
        return text, self._answers[text].concepts

    def _read(self, moving: Container[GroupKey] = ()) -> None:
        """Place only the mentions that have changed, since a book may have thousands."""
        index, placed = self._index, self._placed
        now = {state.id: state for state in index.mentions_in(self.document)}
        left = {
            id: key
            for id, (state, key) in placed.items()
            if now.get(id) is not state or (moving and index.key(state) in moving)
        }
        for id in left:
            del placed[id]
        for key in set(left.values()):
            self._members[key] = [state for state in self._members[key] if state.id not in left]
        coming = sorted((s for id, s in now.items() if id not in placed), key=attrgetter("spans"))
        self._answer([state for state in coming if not state.decided])
        newcomers = []
        for state in coming:
            if not state.decided and index.key(state) not in self._answers:
                continue
            if (key := self._row_key(state)) not in self._members:
                self._members[key] = []
                if state.id in left:
                    self._keys.insert(self._keys.index(left[state.id]) + 1, key)
                else:
                    newcomers.append(key)
            insort(self._members[key], state, key=attrgetter("spans"))
            placed[state.id] = state, key
        self._members = {key: states for key, states in self._members.items() if states}
        self._keys = [key for key in self._keys if key in self._members]
        self._keys += sorted(newcomers, key=self._first_place)
        self.reword()

    def _answer(self, states: Sequence[MentionState]) -> None:
        """New texts get their answers together, so that their rows come sorted and whole."""
        index = self._index
        texts = {
            key: index.members(ids)
            for key, ids in index.grouped(states).items()
            if key not in self._answers
        }
        leads = {key: lead_of(members) or members[0] for key, members in texts.items()}
        index.fetch_predictions(state for members in texts.values() for state in members)
        unranked = {
            key: lead
            for key, lead in leads.items()
            if index.prediction(lead) is NO_PREDICTION
            and index.binding(lead.type)
            and self._expects_rankings
        }
        self.awaited = list(unranked.values())[:MOST_AWAITED]
        if not unranked or len(texts) - len(unranked) >= MOST_AWAITED:
            ranked = (key for key in texts if key not in unranked)
            self._answers.update((key, answer_for(index, texts[key])) for key in ranked)

    def _row_key(self, state: MentionState) -> _RowKey:
        scope, meaning = self._index.key(state)
        concepts = state.concepts if state.decided else self.answer_of(state).concepts
        if concepts and set(concepts).isdisjoint(state.rejected):
            return _RowKey(scope, "accepted", tuple(sorted(concepts)))
        return _RowKey(scope, state.status, meaning=meaning)

    def _first_place(self, key: _RowKey) -> tuple[bool, bool, int]:
        """The ticked rows, then the other open ones; each by type, and then in reading order."""
        states = self._members[key]
        is_decided = all(state.decided for state in states)
        return not self._is_ticked(key), is_decided, self._index.type_number(states[0].type)

    def _acceptable(self, key: _RowKey) -> list[MentionState]:
        return [state for state in self._members[key] if key.concepts and not state.decided]

    def _is_ticked(self, key: _RowKey) -> bool | None:
        states = self._acceptable(key)
        ticks = (
            self._ticks.get(self._tick_key(self._index.key(state)), not self._doubt(state))
            for state in states
        )
        return all(ticks) if states else None

    def _doubt(self, state: MentionState) -> str:
        signs = {
            "flagged": state.flagged,
            "in disagreement": state.disputes,
            "reopened": state.curator,
            "a colleague’s": not self._index.shares.is_ours(state),
            "newer proposal": self._index.key(state) in self._overtaken,
        }
        return next((sign for sign, holds in signs.items() if holds), self.answer_of(state).doubt)

    def _least_typical(self, states: Sequence[MentionState]) -> MentionState:
        """An open one in doubt, ranked otherwise, of the rarest text, with the lowest score."""
        uses = Counter(state.meaning for state in states)

        def typicality(state: MentionState) -> tuple[bool, bool, bool, int, float]:
            if state.decided:
                return True, not state.quoted, True, uses[state.meaning], 1
            own = self._index.prediction(state).predicted
            agrees = not own or own == self.answer_of(state).concepts
            return False, not self._doubt(state), agrees, uses[state.meaning], state.score or 1

        return min(states, key=typicality)

    def _label(self, concept: str, type: str, waiting: Sequence[MentionState]) -> str:
        """Until the ontology is open, only the ranking that proposes a concept knows its name."""
        if (label := self._index.label(concept, type)) != concept or not waiting:
            return label
        lead = self._index.states.get(self.answer_of(waiting[0]).lead, waiting[0])
        ranked = self._rankings.ranking_of(lead)
        proposals = ranked.ranking.proposals if ranked else ()
        return next((proposal.label for proposal in proposals if proposal.id == concept), concept)

    def _summarize(self, key: _RowKey) -> ChecklistRow:
        index, states = self._index, self._members[key]
        type, waiting = states[0].type, [state for state in states if not state.decided]
        label = " + ".join(self._label(id, type, waiting) for id in key.concepts)
        spellings = {" ".join(state.text.split()).casefold(): state.text for state in states[::-1]}
        spellings.pop(label.casefold(), None)
        texts = ", ".join(list(spellings.values())[::-1][:MOST_TEXTS])
        shown = self._least_typical(states)
        doubt = self._doubt(shown) if waiting else ""
        if waiting and not key.concepts and self.answer_of(shown).concepts:
            doubt = "its proposal was rejected"
        return ChecklistRow(
            status="open" if waiting == states else "mixed" if waiting else key.status,
            type=type,
            label=label or texts,
            texts=label and texts,
            count=len(states),
            open=len(waiting),
            ticked=self._is_ticked(key),
            doubt=doubt if index.binding(type) else "no ontology",
            context=excerpt(index.document(self.document), shown),
            signature="" if waiting == states else signature([s for s in states if s.decided]),
        )
