"""Decisions that follow from a rule, such as an earlier decision, and that the curator confirms."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from curator_app.files.text import counted
from curator_app.project.decisions.links import keep_labels
from curator_app.project.decisions.log import ActionResult, new_stamp, record, standing_of
from curator_app.project.decisions.verdicts import Verdict, held_back, with_match, with_verdict
from curator_app.project.storage.mentions import STANDING_FIELDS, fields_of
from curator_app.project.storage.rankings import freeze
from curator_app.project.storage.store import Project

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
    doubt: str = ""
    """Why it should start unticked, and be left alone when nobody is there to look."""

    @property
    def answer(self) -> str:
        """The verdict in words."""
        named = map(with_match, self.labels, (link.match for link in self.verdict.links))
        return " + ".join(named) or self.verdict.status.replace("-", " ")


def take_offers(project: Project, offers: Sequence[Offer], rule: Rule) -> ActionResult:
    """One undo step. Nobody looks at these mentions, so they count neither as right nor as wrong.

    A mention that was decided, flagged or given a rejection since the offer is left alone.
    """
    with project.transaction():
        stamp, edits, uses = new_stamp(project), [], []
        offered = {id: offer for offer in offers for id in offer.mentions}
        outcomes: dict[object, dict[str, Any]] = {}
        labels: dict[str, str] = {}
        for state in project.mentions(offered):
            offer = offered[state.id]
            ids = [link.id for link in offer.verdict.links]
            if state.decided or not state.present or held_back(state, ids):
                continue
            if (case := (offer.verdict, standing_of(state))) not in outcomes:
                after = with_verdict(state, offer.verdict, rule, stamp)
                outcomes[case] = fields_of(after, STANDING_FIELDS)
                uses.append((state, offer.verdict.links))
                labels.update(zip(ids, offer.labels, strict=True))
            edits.append((state, state._replace(**outcomes[case])))
        keep_labels(project, uses, {}, labels)
        freeze(project, [state.id for state, _ in edits], stamp.time, {})
        action, did = _RECORDED_AS[rule]
        texts = len({id(offered[state.id]) for state, _ in edits})
        summary = f"{did} {counted(len(edits), 'mention')} of {counted(texts, 'text')}"
        return record(project, stamp, action, summary, edits)
