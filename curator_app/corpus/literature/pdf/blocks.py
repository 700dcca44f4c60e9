"""Lines that stand one under another, and the order in which a page's blocks are read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from curator_app.corpus.literature.pdf.lines import TextLine

_MOST_BLOCKS_TO_ORDER = 400
_OPEN_BLOCKS = 60


@dataclass
class TextBlock:
    """Evenly spaced lines of one size."""

    lines: list[TextLine]
    left: float
    right: float


def same_size(first: float, second: float) -> bool:
    """Programs vary a size slightly, to fill a line."""
    return abs(first - second) <= 0.045 * max(first, second)


def line_spacings(pages: Iterable[Sequence[TextLine]]) -> dict[float, float]:
    """The usual distance between the lines of a paragraph, for each size that has paragraphs."""
    steps: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for lines in pages:
        for above, line in pairwise(sorted(lines, key=lambda each: (each.left // 150, each.y))):
            is_prose = len(above.text) > 30 and above.size == line.size
            if is_prose and 0.8 * line.size < line.y - above.y < 3 * line.size:
                steps[line.size][round(2 * (line.y - above.y))] += 1
    usual = {size: counts.most_common(1)[0] for size, counts in steps.items()}
    return {size: step / 2 for size, (step, times) in usual.items() if times > 2}


def page_blocks(lines: Sequence[TextLine], spacings: dict[float, float]) -> list[TextBlock]:
    """In reading order: down each column, and columns from left to right."""
    blocks: list[TextBlock] = []
    for line in sorted(_with_initials(lines), key=lambda each: (each.y, each.left)):
        reach = max(1.2 * spacings.get(line.size, 0), 1.45 * line.size)
        above = [
            block
            for block in blocks[-_OPEN_BLOCKS:]
            if 0.5 * line.size < line.y - block.lines[-1].y <= reach
            and same_size(block.lines[-1].size, line.size)
            and min(block.lines[-1].right, line.right)
            > max(block.lines[-1].left, line.left)
            - (3 * line.size if block.left <= line.left < block.right else 0)
        ]
        if len(above) == 1:
            block = above[0]
            block.lines.append(line)
            block.left, block.right = min(block.left, line.left), max(block.right, line.right)
        else:
            blocks.append(TextBlock([line], line.left, line.right))
    return _in_reading_order(blocks) if len(blocks) <= _MOST_BLOCKS_TO_ORDER else blocks


def _with_initials(lines: Sequence[TextLine]) -> list[TextLine]:
    """A dropped capital goes back to the start of its word."""
    result = list(lines)
    for initial in [line for line in lines if len(line.text) == 1 and line.text.isupper()]:
        beside = [
            line
            for line in result
            if initial.size > 1.8 * line.size
            and abs(line.left - initial.right) < line.size
            and -1 < initial.y - line.y < initial.size
        ]
        if len(beside) > 1 and initial in result:
            first = min(beside, key=lambda line: line.y)
            for line in beside:
                text = initial.text + line.text if line is first else line.text
                result[result.index(line)] = replace(line, text=text, left=initial.left)
            result.remove(initial)
    return result


def _in_reading_order(blocks: list[TextBlock]) -> list[TextBlock]:
    """A block follows those above it, and those to its left unless a wide block parts them.

    The two rules are Breuel's (2003). `blocks` come sorted by their tops.
    """
    import numpy as np

    left = np.array([other.left for other in blocks])
    right = np.array([_right_with_text_below(other, blocks) for other in blocks])
    overlaps = (left[:, None] < right - 2) & (left < right[:, None] - 2)
    is_above = np.triu(overlaps, 1)
    has_between = (is_above.astype(np.float32) @ is_above.astype(np.float32)) > 0
    precedes = is_above | (~overlaps & (left[:, None] < left) & ~has_between.T)
    waiting = precedes.sum(axis=0)
    order = []
    for _ in blocks:
        index = int(waiting.argmin())
        order.append(blocks[index])
        waiting -= precedes[index]
        waiting[index] = 3 * len(blocks)
    return order


def _right_with_text_below(block: TextBlock, blocks: list[TextBlock]) -> float:
    """A heading is as wide as its paragraph, or it would pass for a narrow column of its own."""
    line = block.lines[-1]
    if len(block.lines) > 2:
        return block.right
    below = (
        other.right
        for other in blocks
        if 0 < other.lines[0].y - line.y < 3 * line.size
        and abs(other.left - block.left) < line.size
    )
    beside = (
        other.left
        for other in blocks
        if other.left > block.right
        and other.lines[0].y - line.size < line.y < other.lines[-1].y + line.size
    )
    return max(block.right, min([next(below, block.right), *beside]))
