"""From Enter until its decision is on disk and the next mention is painted."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from benchmarks.window.stopwatch import Stopwatch, opened, press
from curator_app.review.deciding.reviser import Reviser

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


def time_enter_by_size(path: Path) -> None:
    """On the largest group and on one of the smallest, by turns. Each press is undone."""
    with opened(path) as workspace:
        review, navigator = workspace.review, workspace.driver.session.navigator
        painted = (review.queue.list, review.contexts.text, review.choices.list)
        watches = {row: Stopwatch(*painted) for row in (0, len(navigator.queue) - 2)}
        for _ in range(PRESSES // 4):
            for row, watch in watches.items():
                workspace.driver.do(partial(navigator.go_to, row))
                watch.time(press("Return"), lambda: navigator.group.ranked)
                workspace.driver.do(Reviser(navigator).undo)
        for row, watch in watches.items():
            watch.report(f"Enter on a group of {navigator.queue.row(row).count:,}")
