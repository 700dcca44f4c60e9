"""Progress and warnings, on standard error; results are for standard output alone."""

from __future__ import annotations

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from curator_app.notices import Notices
from curator_app.progress import Progress

SECONDS_BETWEEN_LOG_LINES = 5.0


class _WarningPrinter(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if sys.stderr is not None:  # a bundled window on Windows has none
            print(f"warning: {record.getMessage()}", file=sys.stderr)


_WARNING_PRINTER = _WarningPrinter(logging.WARNING)


def print_logged_warnings() -> None:
    """Show what opening and closing a project have to say, such as a failed backup."""
    logging.getLogger("curator_app").addHandler(_WARNING_PRINTER)


@contextmanager
def reporting() -> Iterator[tuple[Progress, Notices]]:
    """Show progress while the block runs, then its notices, even when it fails."""
    notices = Notices()
    try:
        with _progress_bar() if sys.stderr.isatty() else _progress_log() as progress:
            yield progress, notices
    finally:
        for notice in dict.fromkeys(notices.items):
            print(f"warning: {notice}", file=sys.stderr)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    from rich import progress as rich_progress
    from rich.console import Console

    columns = (
        rich_progress.TextColumn("{task.description}", markup=False),
        rich_progress.BarColumn(),
        rich_progress.TaskProgressColumn(),
    )
    with rich_progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        line = bar.add_task("", total=None, visible=False)
        yield lambda task, done, total: bar.update(
            line, description=task, completed=done, total=total or None, visible=True
        )


@contextmanager
def _progress_log() -> Iterator[Progress]:
    last = time.monotonic()

    def log(task: str, done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            print(f"{task}: {done / total:.0%}" if total else f"{task}...", file=sys.stderr)

    yield log
