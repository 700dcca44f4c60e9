"""The window's state without Qt: the queue, the group on screen, and the worker behind them."""

from curator_app.review.background.worker import InlineWorker
from curator_app.review.queue_filter import QueueFilter
from curator_app.review.session import Session

__all__ = ["InlineWorker", "QueueFilter", "Session"]
