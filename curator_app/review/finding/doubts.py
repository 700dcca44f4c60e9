"""The found texts that the finder is least sure of, and turning several down at once."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from curator_app.project import MentionState
from curator_app.project.decisions.actions import not_an_entity
from curator_app.review.deciding.next_screen import move_on, stay
from curator_app.review.navigator import Navigator
from curator_app.review.queue_index import QueueIndex
from curator_app.review.redraw import Redraw

HIGHEST_SCORE = 0.8


@dataclass(frozen=True)
class DoubtfulText:
    """The open found mentions that share a text."""

    text: str
    type: str
    score: float
    """The mean of theirs."""
    mentions: tuple[MentionState, ...]


def doubtful_texts(index: QueueIndex) -> list[DoubtfulText]:
    """The most doubtful first. A text that anyone has marked or accepted is not in doubt."""
    doubts = []
    for group in index.groups.values():
        states = [state for state in index.members(group) if state.status != "not-an-entity"]
        scores = [s.score for s in states if s.score is not None and not s.decided]
        if states and len(scores) == len(states) and fmean(scores) < HIGHEST_SCORE:
            text = " ".join(states[0].text.split())
            doubts.append(DoubtfulText(text, states[0].type, fmean(scores), tuple(states)))
    return sorted(doubts, key=lambda each: each.score)


def turn_down(navigator: Navigator, texts: Iterable[DoubtfulText]) -> Redraw:
    """Call them no entities, as one undo step. Those withdrawn since the listing are passed by."""
    index = navigator.index
    ids = [state.id for doubt in texts for state in doubt.mentions if state.id in index.states]
    if not ids:
        return Redraw("The finder has withdrawn these already")
    on_screen = navigator.focused_id in ids
    return (move_on if on_screen else stay)(navigator, not_an_entity(index.project, ids))
