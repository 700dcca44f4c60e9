"""The ways in which annotation tools count positions in a text."""

from __future__ import annotations

import itertools
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum


class OffsetUnit(Enum):
    """What an offset counts. Here and below, a value is the wording of the warning."""

    CHARACTER = ""
    BYTE = "count UTF-8 bytes"
    UTF16 = "count UTF-16 units"
    LETTER = "count a letter and its separate accents as one"


class LineEnds(Enum):
    """How much a line end counts."""

    AS_THEY_ARE = ""
    ONE = "count single line ends where the text has CRLF"
    TWO = "count CRLF where the text has single line ends"
    NONE = "do not count line ends"


class SpanEnds(Enum):
    """Where counting starts, and whether a span includes its end."""

    EXCLUSIVE = ""
    INCLUSIVE = "include their end"
    FROM_ONE = "count from 1"
    FROM_ONE_INCLUSIVE = "count from 1 and include their end"


_LINE_END = r"\r\n|[\r\n]"
_WIDE = {
    OffsetUnit.BYTE: r"[^\x00-\x7f]",
    OffsetUnit.UTF16: r"[\U00010000-\U0010ffff]",
    OffsetUnit.LETTER: r"[^\r\n][\u0300-\u036f]+",
}
_LINE_END_WIDTH = {LineEnds.ONE: 1, LineEnds.TWO: 2, LineEnds.NONE: 0}
_END_SHIFTS = {
    SpanEnds.EXCLUSIVE: (0, 0),
    SpanEnds.INCLUSIVE: (0, 1),
    SpanEnds.FROM_ONE: (-1, -1),
    SpanEnds.FROM_ONE_INCLUSIVE: (-1, 0),
}


@dataclass(frozen=True)
class OffsetConvention:
    """One way to count. The default is Curator's own: code points, from 0."""

    unit: OffsetUnit = OffsetUnit.CHARACTER
    line_ends: LineEnds = LineEnds.AS_THEY_ARE
    byte_order_mark: bool = False
    ends: SpanEnds = SpanEnds.EXCLUSIVE

    @property
    def quirks(self) -> list[str]:
        """How it differs from the default, to follow the words "the offsets"."""
        mark = "count the byte order mark" if self.byte_order_mark else ""
        return [
            description
            for description in (self.unit.value, self.line_ends.value, mark, self.ends.value)
            if description
        ]

    def length(self, text: str) -> int:
        """How long `text` is, counted this way."""
        return len(text) + sum(width - len(match[0]) for match, width in self.odd_widths(text))

    def odd_widths(self, text: str) -> Iterator[tuple[re.Match[str], int]]:
        """Each character or line end that may count as other than its length."""
        line_end_width = _LINE_END_WIDTH.get(self.line_ends)
        patterns = [_WIDE.get(self.unit), None if line_end_width is None else _LINE_END]
        if not any(patterns):
            return
        for match in re.finditer("|".join(filter(None, patterns)), text):
            if line_end_width is not None and match[0][0] in "\r\n":
                yield match, line_end_width
            elif self.unit is OffsetUnit.BYTE:
                yield match, len(match[0].encode())
            else:
                yield match, 2 if self.unit is OffsetUnit.UTF16 else 1


PLAIN = OffsetConvention()


def other_conventions(text: str, byte_order_mark: bool, any_ends: bool) -> list[OffsetConvention]:
    """The conventions that would give other offsets in `text`, the simplest first."""
    units = [OffsetUnit.CHARACTER, *(unit for unit, wide in _WIDE.items() if re.search(wide, text))]
    line_ends = [LineEnds.AS_THEY_ARE]
    if found := set(re.findall(_LINE_END, text)):
        line_ends += [LineEnds.ONE] if "\r\n" in found else []
        line_ends += [LineEnds.TWO] if found != {"\r\n"} else []
        line_ends += [LineEnds.NONE]
    if byte_order_mark and OffsetUnit.BYTE not in units:
        units.append(OffsetUnit.BYTE)
    marks = (False, True) if byte_order_mark else (False,)
    ends = list(SpanEnds) if any_ends else [SpanEnds.EXCLUSIVE]
    conventions = itertools.starmap(
        OffsetConvention, itertools.product(units, line_ends, marks, ends)
    )
    return sorted(conventions, key=lambda convention: len(convention.quirks))[1:]


class OffsetConverter:
    """Turns a file's offsets into code points of one text."""

    def __init__(self, text: str, convention: OffsetConvention) -> None:
        mark = (3 if convention.unit is OffsetUnit.BYTE else 1) if convention.byte_order_mark else 0
        self._shifts = _END_SHIFTS[convention.ends]
        # The runs of text between odd widths, in which both count alike.
        self._counted_starts, self._starts, self._ends = [mark], [0], []
        for match, width in convention.odd_widths(text):
            self._counted_starts.append(
                self._counted_starts[-1] + match.start() - self._starts[-1] + width
            )
            self._ends.append(match.start())
            self._starts.append(match.end())
        self._ends.append(len(text))

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """None where it is empty, leaves the text or cuts a character in two."""
        start, end = start + self._shifts[0], end + self._shifts[1]
        first = self._position(start, bisect_right(self._counted_starts, start) - 1)
        # An end stays before a line end that counts as nothing.
        run = bisect_right(self._counted_starts, end - 1) - 1
        last = self._position(end, run)
        if last is None and run + 1 < len(self._starts) and self._counted_starts[run + 1] == end:
            last = self._starts[run + 1]
        return (first, last) if first is not None and last is not None and first < last else None

    def _position(self, offset: int, run: int) -> int | None:
        position = self._starts[run] + offset - self._counted_starts[run]
        return position if run >= 0 and position <= self._ends[run] else None
