"""What the checklist proposes for one text of a paper, and whether that is sure."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from curator_app.project import MentionState
from curator_app.review.queue_index import QueueIndex, lead_of

SURE_ANSWER, SURE_FIND = 0.8, 0.6
"""The least confidence, and the least mean score of the finds, with which a new text is sure."""
_MEMBERS_READ = 500
"""So many of a text's mentions in the whole project are searched for earlier decisions."""


class TextAnswer(NamedTuple):
    """The first choice for the open mentions of one text."""

    lead: str
    """The mention whose ranking stands for the others."""
    concepts: tuple[str, ...]
    """Empty if nothing is proposed."""
    doubt: str
    """Why it does not start ticked; empty if it does."""


def answer_for(index: QueueIndex, states: Sequence[MentionState]) -> TextAnswer:
    """For open mentions of one group. What their file suggests comes first, as in the choices."""
    lead = lead_of(states) or states[0]
    concepts = lead.given or index.prediction(lead).predicted
    if any(id in index.outdated(lead.type) for id in concepts):
        concepts = ()
    doubt = _doubt(index, lead, states, concepts) if concepts else "no concept is proposed"
    return TextAnswer(lead.id, concepts, doubt)


def _doubt(
    index: QueueIndex, lead: MentionState, states: Sequence[MentionState], concepts: tuple[str, ...]
) -> str:
    if any(state.given and set(state.given) != set(concepts) for state in states):
        return "the file's ids differ"
    group = index.members(islice(index.groups[index.key(lead)], _MEMBERS_READ))
    earlier = [state for state in group if state.decided and not state.unchecked]
    alike = sum(state.verdict == ("accepted", frozenset(concepts)) for state in earlier)
    if 2 * alike < len(earlier):
        return "decided otherwise before"
    if alike:
        return ""
    scores = [state.score for state in states if state.score is not None]
    if scores and fmean(scores) < SURE_FIND:
        return "doubtful find"
    predicted, confidence = index.prediction(lead)
    if set(predicted) == set(concepts) and (confidence or 0) >= SURE_ANSWER:
        return ""
    return "undefined short form" if lead.doubtful else "unsure"
