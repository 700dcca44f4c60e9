"""Sets a document's title, headings, captions, tables and credits apart from its prose."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat

from curator_app.corpus.model import CONTENT, Section
from curator_app.gui.theme import colours
from curator_app.gui.widgets.long_text import LongText

_UNLABELLED = ("title", "body", "caption")
_RUN_IN_HEADING = re.compile(r"(?:^|(?<=[.\n] )|(?<=\n))[A-Z][A-Z ,/&]{3,40}:")
_LARGER, _SMALLER = 1, -1
"""Steps of Qt's relative font sizes, which follow the zoom."""


def format_sections(view: LongText, sections: Sequence[Section]) -> None:
    """Format as much of each section as the view has laid out."""
    first, last = view.part
    line = view.fontMetrics().height()
    labels = dict(section_labels(sections))
    for section in (
        section for section in sections if section.start < last and first < section.end
    ):
        start, end = section.start, min(section.end, last)
        if section.kind == "title":
            view.cursor_over((start, end - 1 + (end == last))).mergeCharFormat(_bold(_LARGER))
        elif section.kind not in ("abstract", "body"):
            view.cursor_over((start, end)).mergeCharFormat(_small(section))
        elif section.kind == "abstract":
            for found in _RUN_IN_HEADING.finditer(view.source[start:end]):
                heading = start + found.start(), start + found.end()
                view.cursor_over(heading).mergeCharFormat(_bold())
        if section.heading:
            view.cursor_over((start, start + len(section.heading))).mergeCharFormat(_bold())
        if start > first and view.source[start - 1] == "\n":
            room = QTextBlockFormat()
            room.setTopMargin(line * (1.5 if start in labels else 0.8))
            view.cursor_over((start, start)).mergeBlockFormat(room)


def section_labels(sections: Sequence[Section]) -> Iterator[tuple[int, str]]:
    """Where a part begins that has no heading in the text, and the word to paint above it."""
    for before, section in pairwise(sections):
        follows_its_caption = (before.kind, section.kind) == ("caption", "table")
        is_new = section.kind != before.kind and not section.heading and not follows_its_caption
        if is_new and section.kind not in _UNLABELLED:
            yield section.start, section.kind.upper()


def _bold(size: int = 0) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setFontWeight(QFont.Weight.Bold)
    if size:
        look.setProperty(QTextCharFormat.Property.FontSizeAdjustment, size)
    return look


def _small(section: Section) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setProperty(QTextCharFormat.Property.FontSizeAdjustment, _SMALLER)
    if section.kind not in CONTENT:
        look.setForeground(QColor(colours().muted))
    return look
