"""A curator who reads papers in the Documents tab. Nothing else here sees the answers."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Mapping

from curator_app.corpus.model import Mention, Span, text_under
from curator_app.evaluation.habits import Habit
from curator_app.finding.phrases import phrase_key
from curator_app.project import MentionState
from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.documents.editor import DocumentEditor
from curator_app.review.documents.ticked_rows import accept_ticked
from curator_app.review.session import Session
from curator_app.review.simulation.sitting import (
    give_answer,
    numbered,
    presses_to_answer,
    wait_for_proposals,
)

Truth = Mapping[tuple[Span, ...], Mention]
"""A paper's true mentions, by their spans."""

ROWS_IN_VIEW = 7
"""Of the checklist. A window of 1366 by 768 pixels has room for at least so many."""
DECIDING_KEYS = ("accept", "search", "turn down", "untick", "tick row", "go to row", "accept rows")
_TO_OPEN_AND_SAVE = 2
"""E or M, and Enter. Each word that the span gains or loses costs one more."""


class Reader:
    """Counts every key. `search` lets the finder's latest finds into a paper."""

    def __init__(
        self,
        session: Session,
        type: str,
        habit: Habit,
        seed: int,
        search: Callable[[str], None],
        uses_checklist: bool = False,
    ) -> None:
        self.presses: Counter[str] = Counter()
        self._session = session
        self._navigator = session.documents
        self._decider = Decider(session.documents)
        self._editor = MentionEditor(session.documents)
        self._type = type
        self._habit = habit
        self._random = random.Random(seed)
        self._search = search
        self._uses_checklist = uses_checklist
        session.navigator.rest()
        session.tab = "documents"
        session.documents.resume()

    def sweep(self, document: str, truth: Truth) -> None:
        """Turn down the finds that touch no true mention, and decide nothing else."""
        self._open(document)
        for state in self._open_mentions(document):
            if not any(_overlap(state.spans, spans) for spans in truth):
                self._decide(state, truth)

    def read(self, document: str, truth: Truth) -> None:
        """Correct the spans, mark what was missed, decide each text, and finish the paper."""
        self._open(document)
        for spans in sorted(truth):
            self._correct(document, spans, truth)
        if self._uses_checklist:
            self._accept_right_rows(truth)
        passed: set[str] = set()
        for state in self._open_mentions(document):
            if state.meaning in passed:
                continue
            if self._random.random() < self._habit.left_open:
                passed.add(state.meaning)
                self.presses["skip"] += 1
            else:
                self._decide(state, truth)
        asked = DocumentEditor(self._navigator).finish([document])
        self.presses["finish"] += 1
        if asked.on_yes:
            asked.on_yes()
            self.presses["finish"] += 1

    def _open(self, document: str) -> None:
        self._search(document)
        self._navigator.open_document(document)

    def _open_mentions(self, document: str) -> list[MentionState]:
        states = self._session.index.mentions_in(document)
        return sorted((s for s in states if not s.decided), key=lambda state: state.spans)

    def _correct(self, document: str, spans: tuple[Span, ...], truth: Truth) -> None:
        """Move a wrong find onto these spans, or else mark them."""
        marked = {state.spans for state in self._session.index.mentions_in(document)}
        if spans in marked or self._random.random() < self._habit.left_open + self._habit.errors:
            return
        text = self._session.index.text(document)
        wrong = (state for state in self._open_mentions(document) if state.spans not in truth)
        words = Counter(text_under(text, spans).split())
        if near := next((state for state in wrong if _overlap(state.spans, spans)), None):
            self._navigator.go_to_mention(near.id)
            self._editor.edit_mention(spans)
            had = Counter(near.text.split())
            self.presses["correct"] += _TO_OPEN_AND_SAVE + max(
                (words - had).total(), (had - words).total(), 1
            )
        else:
            self._editor.add_mention(document, spans, self._type)
            self.presses["mark"] += _TO_OPEN_AND_SAVE + words.total()
        key = phrase_key(truth[spans].text)
        later = (other for other in truth if other > spans and other not in marked)
        if any(phrase_key(truth[other].text) == key for other in later):
            self._search(document)  # Shift+U, for the repeats that the curator can see
            self.presses["refresh"] += 1

    def _accept_right_rows(self, truth: Truth) -> None:
        """Correct the texts that would be accepted wrongly, and accept the rest together.

        An unticked row with one text takes one key in either way, so it is left for later.
        """
        wait_for_proposals(self._session)
        navigator, checklist = self._navigator, self._navigator.checklist
        rows = [
            (checklist.acceptable(number), bool(checklist.ticked([number])))
            for number in range(len(checklist))
        ]
        for states, was_ticked in rows:
            wrong = {
                state.meaning
                for state in states
                if _answer(state, truth) not in ("unknown", {*checklist.answer_of(state).concepts})
            }
            right = [state for state in states if state.meaning not in wrong]
            if not was_ticked and len({state.meaning for state in right}) < 2:
                continue
            if wrong and self._random.random() >= self._habit.errors:
                self.presses["go to row"] += len(wrong)
                for state in (state for state in states if state.meaning in wrong):
                    self._decide(state, truth)
            number = navigator.checklist.row_of(right[0].id) if right else None
            if number is not None and not checklist.ticked([number]):
                navigator.toggle_row(number)
                self.presses["tick row"] += 1
        while ticked := navigator.checklist.ticked():
            in_view = range(ticked[0], min(ticked[0] + ROWS_IN_VIEW, len(checklist)))
            accept_ticked(navigator, in_view)
            self.presses["accept rows"] += 1

    def _decide(self, state: MentionState, truth: Truth) -> None:
        """Decide a mention, with the repeats that have its answer."""
        answer = _answer(state, truth)
        if self._session.index.states[state.id].decided or answer == "unknown":
            return
        self._navigator.reveal(state.id)
        group = self._navigator.group
        assert group is not None
        wait_for_proposals(self._session)
        alike = [other.id for other in group.ticked if _answer(other, truth) == answer]
        self.presses["untick"] += group.ticked_count - len(alike)
        self._navigator.tick(alike)
        shown = numbered(group)
        concepts = None if answer == "false" else truth[state.spans].concepts
        if self._random.random() < self._habit.errors:
            rivals = [(id,) for id in shown if id not in (concepts or ())][:1]
            slips: list[tuple[str, ...] | None] = [None, (), *rivals] if concepts else [*rivals]
            concepts = self._random.choice(slips or [concepts])
        if concepts is None:
            self._decider.not_an_entity()
            self.presses["turn down"] += 1
        else:
            give_answer(self._decider, concepts)
            self.presses.update(presses_to_answer(concepts, shown))


def _answer(state: MentionState, truth: Truth) -> frozenset[str] | str:
    if state.spans not in truth:
        return "false"
    return frozenset(truth[state.spans].concepts) if truth[state.spans].labelled else "unknown"


def _overlap(one: tuple[Span, ...], other: tuple[Span, ...]) -> bool:
    return any(start < last and first < end for start, end in one for first, last in other)
