"""Tables that no caption leads to: those set like running text, continued, or captioned below."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from curator_app.corpus.literature.pdf.paragraphs import BodyType, Paragraph

_FEWEST_ROWS = 3
_NUMBER_OR_BULLET = re.compile(r"^([\d.]+|[IVX]+\.|\W|\(?\w[.)])\t(\|\t)?")


def is_prose(paragraph: Paragraph, body: BodyType) -> bool:
    """Whether it is as wide as running text, and not mostly in cells."""
    widest = max(line.right - line.left for line in paragraph.lines)
    tabbed = sum("\t" in line.text for line in paragraph.lines)
    return widest > 0.7 * body.width and tabbed * 2 <= len(paragraph.lines) - 1


def mark_stray_tables(paragraphs: Sequence[Paragraph], body: BodyType) -> None:
    """Rows of cells with no running text between them are a table, and none of them a heading."""
    for page, on_page in groupby(paragraphs, lambda paragraph: paragraph.page):
        for is_loose, group in groupby(on_page, lambda paragraph: _is_loose(paragraph, body)):
            run = list(group)
            if not (page and is_loose):  # on the first page, authors and dates stand side by side
                continue
            rows = [at for at, paragraph in enumerate(run) if _cells_in(paragraph, run)]
            if sum(_cells_in(run[at], run) for at in rows) >= _FEWEST_ROWS:
                for paragraph in run[rows[0] : rows[-1] + 1]:
                    if paragraph.kind == "body":
                        paragraph.kind, paragraph.is_heading = "table", False
    _mark_spanning_cells(paragraphs)


def _mark_spanning_cells(paragraphs: Sequence[Paragraph]) -> None:
    """What looks like headings between a caption or a row and the next row, is cells."""
    runs = [list(run) for _, run in groupby(paragraphs, lambda paragraph: paragraph.is_heading)]
    for before, run, after in zip(runs, runs[1:], runs[2:], strict=False):
        if (
            run[0].is_heading
            and before[-1].kind in ("caption", "table")
            and after[0].kind == "table"
        ):
            for paragraph in run:
                paragraph.kind, paragraph.is_heading = "table", False


def _is_loose(paragraph: Paragraph, body: BodyType) -> bool:
    if paragraph.kind != "body":
        return paragraph.kind == "table"
    is_sentence = paragraph.ends_sentence and len(paragraph.text.split(" ")) > 5
    return not is_prose(paragraph, body) and (not is_sentence or _has_cells(paragraph.text))


def _has_cells(text: str) -> bool:
    return "\t" in _NUMBER_OR_BULLET.sub("", text)


def _cells_in(paragraph: Paragraph, run: Sequence[Paragraph]) -> int:
    """How many of its lines have cells, or stand beside another's line."""
    levels = [line.y for other in run if other is not paragraph for line in other.lines]
    return sum(
        _has_cells(line.text) or any(abs(line.y - y) < line.size / 2 for y in levels)
        for line in paragraph.lines
    )
