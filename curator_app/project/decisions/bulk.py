"""Which answers may be accepted in bulk. The window's preview and `accept` both ask here."""

from __future__ import annotations

from typing import Literal

from curator_app.project.decisions.chance import chance_of_being_right
from curator_app.project.decisions.verdicts import held_back
from curator_app.project.storage.mentions import MentionState
from curator_app.project.storage.rankings import Prediction


def sureness(
    state: MentionState, prediction: Prediction, threshold: float
) -> Literal["sure", "doubtful"] | None:
    """None for an answer that is not offered. A doubtful one needs a person's tick.

    The threshold is for the one figure, so a doubtful find falls short however sure its concept.
    Doubt comes from an undefined short form, or from a file that suggests something else.
    """
    concepts, chance = prediction.predicted, chance_of_being_right(prediction.confidence, [state])
    if not concepts or chance is None or chance < threshold or held_back(state, concepts):
        return None
    return "doubtful" if state.doubtful or set(state.given or concepts) != set(concepts) else "sure"
