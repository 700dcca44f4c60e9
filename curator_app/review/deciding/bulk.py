"""Accepting everything above a confidence, and drawing the sample that checks it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from curator_app.files.text import counted
from curator_app.project import count_mentions
from curator_app.project.decisions import actions
from curator_app.project.decisions.bulk import sureness
from curator_app.project.decisions.chance import chance_of_being_right
from curator_app.review.deciding.next_screen import keep_place
from curator_app.review.navigator import Navigator
from curator_app.review.queue_filter import QueueMembership
from curator_app.review.queue_index import GroupKey
from curator_app.review.redraw import Redraw
from curator_app.review.sheet_wording import counted_values


@dataclass(frozen=True)
class BulkRow:
    """The open mentions of one group that would get the same concepts."""

    text: str
    concepts: tuple[str, ...]
    labels: tuple[str, ...]
    confidence: float
    """The lowest among its mentions."""
    mentions: tuple[str, ...]
    count: int
    """Of the mentions, where a value counts once for each of its cells."""
    doubtful: bool
    """It should start unticked: an undefined short form, or the file suggests something else."""


def preview(navigator: Navigator, threshold: float) -> list[BulkRow]:
    """The open mentions that pass the queue's filters and reach `threshold`, least sure first.

    A flagged mention, a colleague's, or one whose answer was rejected is never among them.
    """
    index = navigator.index
    wanted = replace(navigator.queue.filter, source="all", status="open")
    listed = QueueMembership(index, wanted)
    found: dict[tuple[GroupKey, tuple[str, ...], bool], dict[str, float]] = defaultdict(dict)
    states = list(filter(index.shares.is_ours, listed.listed()))
    if wanted.table:
        states = [state for state in states if index.sheets.table_of(state.document)]
    index.fetch_predictions(states)
    for state in states:
        prediction = index.prediction(state)
        if offered := sureness(state, prediction, threshold):
            chance = chance_of_being_right(prediction.confidence, [state]) or 0.0
            found[index.key(state), prediction.predicted, offered == "doubtful"][state.id] = chance
    labels = cache(index.labels)
    rows = [
        BulkRow(
            index.states[next(iter(confidences))].meaning_text,
            concepts,
            labels(concepts, index.states[next(iter(confidences))].type),
            min(confidences.values()),
            tuple(confidences),
            count_mentions(index.members(confidences)),
            doubtful,
        )
        for (_, concepts, doubtful), confidences in found.items()
    ]
    return sorted(rows, key=lambda row: row.confidence)


def accept_rows(navigator: Navigator, rows: Sequence[BulkRow]) -> Redraw:
    """Accept the concepts that the preview named, and show a random sample of them to check."""
    answers = {
        id: row.concepts for row in rows for id in row.mentions if id in navigator.index.states
    }
    labels = {
        id: label
        for row in rows
        for id, label in zip(row.concepts, row.labels, strict=True)
        if label != id
    }
    navigator.rankings.save()  # the rankings that the accept is about to freeze
    change = actions.accept_in_bulk(navigator.index.project, answers, labels=labels)
    if not change:
        return Redraw("Nothing is ticked")
    accepted = counted(count_mentions(change.after.values()), "mention")
    if navigator.index.only_sheets:
        accepted = counted_values(navigator.index, change.after.values())
    drawn = sum(state.audit == "drawn" for state in change.after.values())
    keep_place(navigator, change)
    message = (
        f"Accepted {accepted} in bulk. Now check {drawn} of them: "
        "Enter confirms, and any other decision corrects"
    )
    return replace(
        navigator.show(replace(navigator.queue.filter.unfiltered(), source="audit")),
        message=message,
        saved=True,
    )
