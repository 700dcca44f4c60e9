"""Sharing work among the cores. The workers are forks, so they start with all that is loaded."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")

_MOST_WORKERS = 8
_inherited: list[Callable[[int], Any]] = []


def usable_cores() -> int:
    """One except on Linux, the only system where a fork is safe. `CURATOR_THREADS` lowers it."""
    if sys.platform != "linux" or multiprocessing.current_process().daemon:
        return 1
    asked = int(os.environ.get("CURATOR_THREADS", "0")) or _MOST_WORKERS
    return min(len(os.sched_getaffinity(0)), asked)


def on_cores(work: Callable[[int], Result], count: int, cores: int) -> Iterator[Result]:
    """`work(0)` to `work(count - 1)`, in order. What a worker changes in memory is lost."""
    if min(cores, count) < 2:
        yield from map(work, range(count))
        return
    forking = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(cores, count), forking, _start, (work,))
    try:
        yield from pool.map(_work_on, range(count))
    finally:
        pool.shutdown(cancel_futures=True)


def one_thread() -> AbstractContextManager[Any]:
    """For small matrices, on which numpy's other threads would only spin."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def _start(work: Callable[[int], Any]) -> None:
    _inherited.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work_on(number: int) -> Any:
    return _inherited[-1](number)
