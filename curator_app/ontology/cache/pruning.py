"""Removing indexes that nobody has opened for a long time. Any of them can be built again."""

from __future__ import annotations

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

DAYS_UNUSED = 90
DAYS_UNUSED_IF_OUTDATED = 7
"""For the indexes of an earlier Curator, which may still be installed beside this one."""

_SECONDS_A_DAY = 86_400
_INDEX_FOLDER = re.compile(r"v(\d+)/[0-9a-f]{16}")


def mark_used(folder: Path) -> None:
    """A folder's date says when its index was last opened."""
    with suppress(OSError):  # the cache may be read-only
        os.utime(folder)


def prune_indexes(indexes: Path, version: int) -> None:
    """Delete each unused index under `indexes`, with all that was derived from it."""
    for folder in indexes.glob("v*/*"):
        if named := _INDEX_FOLDER.fullmatch(folder.relative_to(indexes).as_posix()):
            days = DAYS_UNUSED_IF_OUTDATED if int(named[1]) < version else DAYS_UNUSED
            with suppress(OSError):  # another process holds it, or has just removed it
                if time.time() - folder.stat().st_mtime > days * _SECONDS_A_DAY:
                    shutil.rmtree(folder)
