"""Decisions that follow from a rule, such as an earlier decision, and that the curator confirms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from curator_app.files.text import counted
from curator_app.project.decisions.links import keep_labels
from curator_app.project.decisions.log import (
    ActionResult,
    SharedEdit,
    new_provenance,
    record_shared,
)
from curator_app.project.decisions.verdicts import Verdict, held_back, with_match, with_verdict
from curator_app.project.storage.mentions import MentionState, Standing, count_mentions, standing_of
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Store

Rule = Literal["reused", "exact"]

_RECORDED_AS = {
    "reused": ("reuse", "Applied earlier decisions to"),
    "exact": ("accept-exact", "Accepted exact names for"),
}


@dataclass(frozen=True)
class Offer:
    """The verdict that a rule gives to the open mentions of one text."""

    text: str
    type: str
    verdict: Verdict
    labels: tuple[str, ...]
    basis: str
    """Why, in words for the curator."""
    mentions: tuple[str, ...]
    count: int
    """Of the mentions, where a value counts once for each of its cells."""
    doubt: str = ""
    """Why it should start unticked, and be left alone when nobody is there to look."""

    @property
    def answer(self) -> str:
        """The verdict in words."""
        named = map(with_match, self.labels, (link.match for link in self.verdict.links))
        return " + ".join(named) or self.verdict.status.replace("-", " ")


def take_offers(project: Store, offers: Sequence[Offer], rule: Rule) -> ActionResult:
    """One undo step. Nobody looks at these mentions, so they count neither as right nor as wrong.

    A mention that was decided, flagged or given a rejection since the offer is left alone.
    """
    with project.transaction():
        provenance = new_provenance(project)
        offered = {id: offer for offer in offers for id in offer.mentions}
        alike: dict[tuple[Verdict, Standing], list[MentionState]] = {}
        labels: dict[str, str] = {}
        for state in project.mentions(offered):
            offer = offered[state.id]
            ids = [link.id for link in offer.verdict.links]
            if state.decided or not state.present or held_back(state, ids):
                continue
            if (case := (offer.verdict, standing_of(state))) not in alike:
                labels.update(zip(ids, offer.labels, strict=True))
            alike.setdefault(case, []).append(state)
        edits = [
            SharedEdit(members, with_verdict(members[0], verdict, rule, provenance))
            for (verdict, _), members in alike.items()
        ]
        keep_labels(project, [(outcome, outcome.links) for _, outcome in edits], {}, labels)
        taken = [state.id for members in alike.values() for state in members]
        freeze(project, taken, provenance.time, {})
        action, did = _RECORDED_AS[rule]
        texts = len({id(offered[mention]) for mention in taken})
        mentions = sum(map(count_mentions, alike.values()))
        summary = f"{did} {counted(mentions, 'mention')} of {counted(texts, 'text')}"
        return record_shared(project, provenance, action, summary, edits)
