"""From Enter until its decision is on disk and the next mention is painted."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from benchmarks.window.stopwatch import Stopwatch, opened, press

PRESSES = 200


def time_enter(title: str, path: Path, *, spread: bool) -> None:
    """The presses take the largest groups, or are `spread` evenly over the queue."""
    with opened(path) as workspace:
        review, navigator = workspace.review, workspace.driver.session.navigator
        watch = Stopwatch(review.queue.list, review.contexts.text, review.choices.list)
        for number in range(PRESSES):
            row = number * len(navigator.queue) // PRESSES if spread else number
            if row != navigator.queue.position:
                workspace.driver.do(partial(navigator.go_to, row))
            before = navigator.index.decided
            watch.time(press("Return"), lambda: navigator.group.ranked)
            assert navigator.index.decided > before
        where = "all over the queue" if spread else "on the largest groups"
        watch.report(f"{title}, Enter {where}, deciding {navigator.index.decided:,}")
