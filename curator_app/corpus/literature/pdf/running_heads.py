"""Running heads, footers and page numbers: what repeats at the top and the bottom of pages."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from curator_app.corpus.literature.pdf.lines import TextLine

_PAGE_NUMBER = re.compile(r"\W*(page )?[0-9]{1,5}( ?(of|/) ?[0-9]{1,4})?\W*", re.IGNORECASE)
_ROWS_FROM_EDGE = 4
_DRIFT = 4.0


def running_heads(pages: Sequence[Sequence[TextLine]]) -> set[TextLine]:
    """The lines that belong to the page, not to the paper."""
    places: defaultdict[str, list[TextLine]] = defaultdict(list)
    for lines in pages:
        for line in {*_outer(lines, 1), *_outer(lines, -1)}:
            places[_wording(line)].append(line)

    def repeats(line: TextLine, is_outermost: bool) -> bool:
        wording = _wording(line)
        if is_outermost and _PAGE_NUMBER.fullmatch(line.text):
            return True
        others = [other for other in places[wording] if other.size == line.size]
        # A sideways page has its head elsewhere, so a head of many pages may be anywhere.
        if len(wording) > 12 and len({other.page for other in others}) > max(2, len(pages) / 2):
            return True
        on = {other.page for other in others if abs(other.y - line.y) < _DRIFT}
        return len(wording) > 2 and len(on) >= max(2, min(3, len(pages) // 3))

    found: set[TextLine] = set()
    for lines in pages:
        for side in (1, -1):
            outer = _outer(lines, side)
            kept_at = None  # nothing further in than the paper's own text is a running head
            for line in outer:
                if kept_at is not None and abs(line.y - kept_at) > _DRIFT and line.page:
                    break
                if repeats(line, kept_at is None):
                    found.add(line)
                elif kept_at is None:
                    kept_at = line.y
    return found | _heads_by_place(pages, found)


def _heads_by_place(pages: Sequence[Sequence[TextLine]], found: set[TextLine]) -> set[TextLine]:
    """A short paper's head may come only once, but lies level with others or a page number."""
    heads = set()
    for lines in pages[1:]:
        for side in (1, -1):
            outer = _outer(lines, side)
            row = [line for line in outer if abs(line.y - outer[0].y) < _DRIFT]
            gap = min((abs(line.y - outer[0].y) for line in outer[len(row) :]), default=0)
            for line in row:
                levels = [other for other in found if abs(other.y - line.y) < 1.5]
                is_level = any(
                    other.page == line.page or other.size == line.size for other in levels
                )
                numbers = (line.text.partition("\t")[0], line.text.rpartition("\t")[2])
                is_numbered = line.text.count("\t") in (1, 2) and str(line.page + 1) in numbers
                if gap > 1.6 * line.size and (is_level or is_numbered):
                    heads.add(line)
    return heads


def _outer(lines: Sequence[TextLine], side: int) -> list[TextLine]:
    """The lines of the first few rows from the top (1) or the bottom (-1), outermost first."""
    levels = sorted({round(line.y * side) for line in lines})[:_ROWS_FROM_EDGE]
    outer = (line for line in lines if round(line.y * side) in levels)
    return sorted(outer, key=lambda line: line.y * side)


def _wording(line: TextLine) -> str:
    return "".join(filter(str.isalpha, line.text)).lower()
