"""Accepting everything above a confidence, and drawing the sample that checks it."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from curator_app.files.text import counted
from curator_app.project.decisions import actions
from curator_app.review.display import Redraw, View
from curator_app.review.queue_index import GroupKey
from curator_app.review.selection import Selection
from curator_app.review.session import Session, joined

AUDIT_SIZE = 59
"""The fewest checks that, with no error found, bound the error rate below 5% at 95% confidence."""


@dataclass(frozen=True)
class BulkRow:
    text: str
    concepts: tuple[str, ...]
    labels: tuple[str, ...]
    confidence: float
    """The lowest among its mentions."""
    mentions: tuple[str, ...]
    doubtful: bool
    """It should start unticked: an undefined short form, or the file suggests something else."""


def preview(session: Session, threshold: float) -> list[BulkRow]:
    """The open mentions that pass the queue's filters and reach `threshold`, least sure first.

    A flagged mention, or one whose answer the curator rejected, is never among them.
    """
    roster = session.roster
    selection = Selection(roster, replace(session.queue.view, source="all", status="open"))
    found: dict[tuple[GroupKey, tuple[str, ...], bool], dict[str, float]] = defaultdict(dict)
    states = selection.among(list(roster.states.values()))
    roster.fetch_predictions(states)
    for state in states:
        concepts, confidence = roster.prediction(state)
        held_back = state.flagged or any(id in concepts for id in state.rejected)
        if concepts and confidence is not None and confidence >= threshold and not held_back:
            doubtful = state.doubtful or bool(state.given and set(state.given) != set(concepts))
            found[roster.key(state), concepts, doubtful][state.id] = confidence
    label = cache(roster.label)
    rows = [
        BulkRow(
            roster.states[next(iter(confidences))].meaning_text,
            concepts,
            tuple(map(label, concepts)),
            min(confidences.values()),
            tuple(confidences),
            doubtful,
        )
        for (_, concepts, doubtful), confidences in found.items()
    ]
    return sorted(rows, key=lambda row: row.confidence)


def accept_rows(session: Session, rows: Sequence[BulkRow]) -> Redraw:
    """Accept the concepts that the preview named, and show a random sample of them to check."""
    states = session.roster.states
    answers = {
        id: row.concepts
        for row in rows
        for id in row.mentions
        if id in states and not states[id].decided
    }
    if not answers:
        return Redraw("Nothing is ticked")
    labels = {
        id: label
        for row in rows
        for id, label in zip(row.concepts, row.labels, strict=True)
        if label != id
    }
    unaudited = [id for id in answers if not states[id].audit]
    sample = random.sample(unaudited, min(AUDIT_SIZE, len(unaudited)))
    session.save()  # the rankings that the accept is about to freeze
    with session.project.transaction():
        change = actions.accept_each(session.project, answers, how="bulk", labels=labels)
        change = joined(change, actions.start_audit(session.project, sample, len(answers)))
    session.follow_in_place(change)
    message = (
        f"Accepted {counted(len(answers), 'mention')} in bulk. Now check {len(sample)} of them: "
        "Enter confirms, and any other decision corrects"
    )
    return replace(
        session.show(View("audit", session.queue.view.order)), message=message, saved=True
    )
