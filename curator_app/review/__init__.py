"""Reviewing a project: the queue, the group on screen, and the ranker behind them."""

from curator_app.review.background.runners import InlineRanker
from curator_app.review.display import (
    Activity,
    Choice,
    Occurrence,
    QueueRow,
    Redraw,
    Update,
    View,
)
from curator_app.review.group import MentionGroup
from curator_app.review.session import Session

__all__ = [
    "Activity",
    "Choice",
    "InlineRanker",
    "MentionGroup",
    "Occurrence",
    "QueueRow",
    "Redraw",
    "Session",
    "Update",
    "View",
]
