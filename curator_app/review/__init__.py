"""The window's state without Qt: the queue, the group on screen, and the ranker behind them."""

from curator_app.review.background.runners import InlineRanker
from curator_app.review.finding.worker import InlineFinder
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.session import Session

__all__ = ["InlineFinder", "InlineRanker", "QueueFilter", "Session"]
