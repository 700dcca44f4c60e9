"""How a script hears of what was repaired or set aside."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from curator_app.notices import Notices

Warn = Callable[[str], object]

_CALLING_SCRIPT = 4


@contextmanager
def warning_of(warn: Warn | None = None) -> Iterator[Notices]:
    """Each notice goes to `warn`, or else becomes a Python warning, even if the block fails."""
    notices = Notices()
    try:
        yield notices
    finally:
        for notice in dict.fromkeys(map(str, notices.items)):
            if warn:
                warn(notice)
            else:
                warnings.warn(notice, stacklevel=_CALLING_SCRIPT)
