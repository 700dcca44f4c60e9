"""The one figure that is shown, and that bulk accepts go by: how likely accepting is right."""

from __future__ import annotations

from collections.abc import Iterable
from statistics import fmean

from curator_app.project.storage.mentions import MentionState


def chance_of_being_mentions(states: Iterable[MentionState]) -> float:
    """The finder's mean score. What a person marked or has decided is beyond doubt."""
    scores = [1.0 if state.score is None or state.decided else state.score for state in states]
    return fmean(scores) if scores else 1.0


def chance_of_being_right(confidence: float | None, states: Iterable[MentionState]) -> float | None:
    """A method's confidence takes the words for a mention, which a found one may not be."""
    return confidence and confidence * chance_of_being_mentions(states)
