"""How long work says where it is, and how it is stopped."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

Progress = Callable[[str, int, int], None]
"""Called with (task, done, total); a total of 0 is unknown. It may raise `Cancelled`."""


def silent(task: str, done: int, total: int) -> None:
    """The progress callback of a caller that shows nothing."""


def tracked(items: Sequence[Item], task: str, progress: Progress) -> Iterator[Item]:
    """Yield `items`, reporting before each and after the last."""
    for done, item in enumerate(items):
        progress(task, done, len(items))
        yield item
    progress(task, len(items), len(items))
