"""Keeping the time to load a large input in proportion to its size."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that keeps millions of objects, all of which each collection would visit again."""
    if not gc.isenabled():  # whoever paused it will start it again
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
