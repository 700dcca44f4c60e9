"""Why one mention may not mean what the rest of its group does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from curator_app.corpus.model import Status
from curator_app.corpus.sheets.values import MISSING_VALUE
from curator_app.project import MentionState, Opinion, tally
from curator_app.project.decisions.verdicts import with_match
from curator_app.review.queue_index import QueueIndex, lead_of

_STATUS_WORDS = {"no-concept": "no concept", "not-an-entity": "not an entity", "open": "open"}


class Outliers:
    """Compares mentions with those that were `ticked` when the group came on screen."""

    def __init__(self, index: QueueIndex, ticked: Sequence[MentionState]) -> None:
        self._index = index
        self._ticked = ticked
        self._usual_answer = index.prediction(lead_of(ticked) or ticked[0]).predicted

    def doubt(self, state: MentionState, label: Callable[[str], str] = str) -> str:
        """Empty if there is none. Sorting leaves `label` out: looking up thousands is slow."""
        if state.disputes:
            return _disputes_in_words(state.disputes, label)
        if state.status != "open":
            for gone in filter(None, map(self._index.outdated(state.type).get, state.concepts)):
                return gone.news
            unusual = self._usual_verdict[0] != "open" and state.verdict != self._usual_verdict
            return "decided otherwise than most" if unusual else ""
        if state.given and state.given != self._usual_given:
            return f"the file suggests {' + '.join(map(label, state.given))} here"
        if state.meaning == MISSING_VALUE:
            return ""
        own = self._index.prediction(state).predicted
        if own and self._usual_answer and own[0] != self._usual_answer[0]:
            return f"this context suggests {' + '.join(map(label, own))}"
        return "a short form that this document does not define" if state.doubtful else ""

    @cached_property
    def _usual_given(self) -> tuple[str, ...]:
        return Counter(state.given for state in self._ticked).most_common(1)[0][0]

    @cached_property
    def _usual_verdict(self) -> tuple[Status, frozenset[str]]:
        return tally((state.verdict, state) for state in self._ticked).most_common(1)[0][0]


def _disputes_in_words(disputes: Sequence[Opinion], label: Callable[[str], str]) -> str:
    def chosen(opinion: Opinion) -> str:
        labels = (with_match(label(link.id), link.match) for link in opinion.links)
        answer, other = " + ".join(labels) or _STATUS_WORDS[opinion.status], dict(opinion.fields)
        if "rejected" in other:
            answer = f"not {', '.join(map(label, other['rejected']))}"
        return f"“{other['text']}” ({other['type']}), {answer}" if "text" in other else answer

    return "; ".join(f"{opinion.curator} chose: {chosen(opinion)}" for opinion in disputes)
