"""Reviewing a project: the queue, the group on screen, and the ranker behind them."""

from curator_app.project.review.display import (
    Activity,
    Change,
    Choice,
    Occurrence,
    QueueRow,
    Update,
    View,
)
from curator_app.project.review.group import Group
from curator_app.project.review.runners import InlineRanker
from curator_app.project.review.session import Session

__all__ = [
    "Activity",
    "Change",
    "Choice",
    "Group",
    "InlineRanker",
    "Occurrence",
    "QueueRow",
    "Session",
    "Update",
    "View",
]
