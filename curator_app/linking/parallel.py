"""Sharing work among the cores with threads, as numpy, scipy and onnxruntime release the lock."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 8


def usable_cores() -> int:
    """`CURATOR_THREADS` lowers it."""
    asked = int(os.environ.get("CURATOR_THREADS", "0")) or _MOST_WORKERS
    return min(os.cpu_count() or 1, asked)


def in_batches(tasks: Iterable[Task], size: int) -> Iterator[list[Task]]:
    """The tasks in their order, `size` at a time."""
    remaining = iter(tasks)
    while batch := list(islice(remaining, size)):
        yield batch


def on_cores(work: Callable[[Task], Result], tasks: Iterable[Task], cores: int) -> Iterator[Result]:
    """The tasks' results in their order. A task is drawn only when a core is about to be free."""
    if cores < 2:
        yield from map(work, tasks)
        return
    running: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(cores)
    try:
        for task in tasks:
            running.append(pool.submit(work, task))
            if len(running) > cores:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def one_thread() -> AbstractContextManager[Any]:
    """For small matrices, on which numpy's other threads would only spin."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
