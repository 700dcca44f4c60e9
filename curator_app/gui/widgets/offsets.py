"""Between offsets into a source text, in code points, and Qt's positions, in UTF-16 units."""

from __future__ import annotations

import re
from bisect import bisect_left

_WIDE = re.compile("[\U00010000-\U0010ffff]")
# Qt would fold CRLF into one position, and reads U+FDD0 and U+FDD1 as the edges of a frame.
_NOT_SHOWN = re.compile("\r(?=\n)|[\x00-\x08\x0e-\x1f\ufdd0\ufdd1\ufeff]")
_LINE_ENDS = re.compile("[\r\x0b\x0c\x85]")
# A sentence that runs on, in a file that was wrapped at another width than the window's.
_HARD_WRAP = re.compile(r"(?<=[^\n]{40})\n(?=[a-z])|(?<=[^\n])\n(?= \w)")


class Offsets:
    """With `rejoin`, lines that were broken in mid-sentence are shown as one."""

    def __init__(self, source: str, *, rejoin: bool = True) -> None:
        lines = _LINE_ENDS.sub("\n", _NOT_SHOWN.sub("\u200b", source))
        self.shown = _HARD_WRAP.sub(" ", lines) if rejoin else lines
        """The source with one character put for each that Qt would drop or merge."""
        self._wide = [found.start() for found in _WIDE.finditer(source)]
        self._wide_positions = [offset + before for before, offset in enumerate(self._wide)]

    def position(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)

    def offset(self, position: int) -> int:
        return position - bisect_left(self._wide_positions, position)
