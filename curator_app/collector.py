"""Keeping Python's search for reference cycles away from a large project's mentions."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS_PER_SEARCH = 20_000
"""With Python's own 700, deciding a large group sets off searches that take up to 9 ms."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that keeps many objects. Searching them takes nearly as long as making them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def exempting() -> Iterator[None]:
    """What is loaded here is never searched, which would stall the window for 100 ms or more."""
    with collector_paused():
        yield
        gc.freeze()
    gc.set_threshold(NEW_OBJECTS_PER_SEARCH)


def renew_exemption() -> None:
    """Free what was exempted and has since been replaced, and exempt what replaced it."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
