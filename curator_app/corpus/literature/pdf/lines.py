"""A page's lines of text, with their places and type."""

from __future__ import annotations

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from curator_app.corpus.literature.paper_text import is_mark_after_word

LINE_END_HYPHEN = "\ufffe"
"""PDFium's mark for a hyphen that ends a line."""

_WORD = re.compile(r"[^\s\ufffe]+\ufffe?|\ufffe")
_DIGITS_AFTER_WORD = re.compile(r"(?<=[a-z])[0-9]+(?:[-–,][0-9]+)*(?=\W*$)")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\uffff\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([aeiouyıncszAEIOU])")
_ADVENT_SIGNS = {"þ": "+", "¼": "=", "ð": "(", "Þ": ")"}
# Gaps, in units of the type's size.
_SPACE, _RAISED, _GUTTER, _CELL = 0.15, 0.2, 0.8, 1.8
_LINES_IN_COLUMN = 4
_LETTERS_IN_FULL_LINE = 25


@dataclass(frozen=True, slots=True)
class TextLine:
    """Words on one baseline, in one column. Lengths are in points, and `y` grows downwards."""

    page: int
    text: str
    """A tab stands for a gap as wide as that between a table's cells."""
    left: float
    right: float
    y: float
    size: float
    font: str
    """That of most of its letters."""
    mixes_fonts: bool = False


@dataclass(slots=True)
class _Word:
    text: str
    left: float
    right: float
    y: float
    size: float
    font: str
    turns: int
    after_space: bool


class LineNumbers:
    """A manuscript numbers each line or each fifth, in a margin where nothing else stands."""

    def __init__(self) -> None:
        self._margin: float | None = None
        """Where the numbers ended on earlier pages, since a short page has too few to tell."""

    def taken_from(self, rows: list[list[_Word]]) -> list[list[_Word]]:
        """The rows of the next page, without their numbers."""
        numbers = [row[0] for row in rows if re.fullmatch("[0-9]{1,5}", row[0].text)]
        steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(numbers))
        margin = self._margin
        if steps[1] >= max(8, len(rows) // 3) or steps[5] >= max(4, len(rows) // 12):
            margin = sorted(word.right for word in numbers)[len(numbers) // 2]
        if margin is None:
            return rows
        counters = {id(word) for word in numbers if word.left < margin}
        if sum(row[0].left < margin and id(row[0]) not in counters for row in rows) > 3:
            return rows
        self._margin = margin
        return [kept for row in rows if (kept := row[1:] if id(row[0]) in counters else row)]


def page_lines(pdf_page: Any, page: int, numbers: LineNumbers) -> list[TextLine]:
    """In the order in which they are drawn. Text across the main direction is left out."""
    words = _words_as_seen(pdf_page, 0)
    directions: Counter[int] = Counter()
    for word in words:
        directions[word.turns] += len(word.text)
    if main := max(directions, key=directions.__getitem__, default=0):
        words = _words_as_seen(pdf_page, main)
    rows = numbers.taken_from(_rows([word for word in words if word.turns == main]))
    edges = _column_edges(rows)
    lines: list[TextLine] = []
    for part in (part for row in rows for part in _by_column(row, edges)):
        lines.append(_line(part, page, lines[-1] if lines else None))
    return lines


def _words_as_seen(pdf_page: Any, turns: int) -> list[_Word]:
    """PDFium orders the letters as the page is shown, so it must be turned upright first."""
    pdf_page.set_rotation(90 * turns)
    with closing(pdf_page.get_textpage()) as text_page:
        return _words(text_page)


def _words(text_page: Any) -> list[_Word]:
    import pypdfium2.raw as pdfium

    handle, count = text_page.raw, text_page.count_chars()
    codes = (pdfium.FPDFText_GetUnicode(handle, index) for index in range(count))
    text = "".join(chr(code) if code <= 0x10FFFF else "\0" for code in codes)
    text = text.replace("\x02", LINE_END_HYPHEN)
    x, y, name = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(128)
    box, matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()

    def font_at(index: int) -> str:
        pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
        return name.value.decode("latin-1").rpartition("+")[2]

    text = _with_signs(text, font_at)
    words = []
    for match in _WORD.finditer(text):
        first, last = match.start(), match.end() - 1
        # A word may begin or end with a raised mark, or with a bracket in another font.
        middle = first + (last - first) // 3
        pdfium.FPDFText_GetMatrix(handle, middle, matrix)
        signed_size = pdfium.FPDFText_GetFontSize(handle, middle)
        angle = math.atan2(matrix.b * signed_size, matrix.a * signed_size) / (math.pi / 2)
        size = abs(signed_size) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(angle + size) or abs(angle - round(angle)) > 0.1:
            continue  # a watermark
        turns = round(angle) % 4
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns]
        pdfium.FPDFText_GetCharOrigin(handle, middle, x, y)
        baseline = x.value * sin - y.value * cos
        pdfium.FPDFText_GetCharOrigin(handle, first, x, y)
        left = x.value * cos + y.value * sin
        pdfium.FPDFText_GetLooseCharBox(handle, last, box)
        right = (box.right, box.top, -box.left, -box.bottom)[turns]
        font = font_at(middle)
        after_space = text[first - 1 : first].isspace() and text[first - 1] != "\n"
        typed = match[0]
        digits = _DIGITS_AFTER_WORD.search(typed)
        if digits and is_mark_after_word(typed[: digits.start()], digits[0]):
            pdfium.FPDFText_GetCharOrigin(handle, first + digits.start(), x, y)
            if baseline - (x.value * sin - y.value * cos) > _RAISED * size:
                typed = f"{typed[: digits.start()]} [{digits[0]}]{typed[digits.end() :]}"
        if spelt := _spelt(typed):
            words.append(_Word(spelt, left, right, baseline, size or 1, font, turns, after_space))
    return words


def _with_signs(text: str, font_at: Callable[[int], str]) -> str:
    """The Advent fonts of Elsevier, Wiley and others spell "CD4+" as "CD4þ", and "=" as "¼"."""

    def sign(match: re.Match[str]) -> str:
        at, font = match.start(), font_at(match.start())
        beside = (index for index in (at - 1, at + 1) if text[index : index + 1].isalpha())
        is_letter = not font.startswith("Adv") or any(font_at(index) == font for index in beside)
        return match[0] if is_letter else _ADVENT_SIGNS[match[0]]

    return re.sub(f"[{''.join(_ADVENT_SIGNS)}]", sign, text)


def _spelt(word: str) -> str:
    if not word.isascii():
        word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        word = _LIGATURE.sub(lambda each: unicodedata.normalize("NFKC", each[0]), word)
        word = _LOOSE_ACCENT.sub(lambda each: each[2].replace("ı", "i") + _ACCENTS[each[1]], word)
        word = re.sub("\xad$", LINE_END_HYPHEN, word).replace("\xad", "")
        word = unicodedata.normalize("NFC", word)
    return _UNPRINTABLE.sub("", word)


def _rows(words: list[_Word]) -> list[list[_Word]]:
    rows: list[list[_Word]] = []
    for word in words:
        if rows:
            last = rows[-1][-1]
            level = max(rows[-1][-4:], key=lambda each: each.size)
            size = max(level.size, word.size)
            if abs(word.y - level.y) < 0.6 * size and word.left > last.right - 1.5 * size:
                rows[-1].append(word)
                continue
        rows.append([word])
    return rows


def _split(row: list[_Word], gap: float) -> list[list[_Word]]:
    parts = [[row[0]]]
    for before, word in pairwise(row):
        if word.left - before.right > gap * max(before.size, word.size):
            parts.append([])
        parts[-1].append(word)
    return parts


def _column_edges(rows: list[list[_Word]]) -> list[int]:
    """Where several full lines begin."""
    starts = Counter(
        round(part[0].left)
        for row in rows
        for part in _split(row, _GUTTER)
        if sum(len(word.text) for word in part) >= _LETTERS_IN_FULL_LINE
    )
    return [edge for edge, lines in starts.items() if lines >= _LINES_IN_COLUMN]


def _by_column(row: list[_Word], edges: list[int]) -> list[list[_Word]]:
    """Some programs draw a row across both columns before the next row."""
    if len(_split(row, _CELL)) > 3:
        return [row]
    parts: list[list[_Word]] = []
    for part in _split(row, _GUTTER):
        start, size = part[0].left, part[0].size
        if not parts or any(
            parts[-1][-1].right < edge - 1 < start < edge + 4 * size
            and edge - parts[-1][0].left > 10 * size
            for edge in edges
        ):
            parts.append([])
        parts[-1] += part
    return parts


def _line(words: list[_Word], page: int, above: TextLine | None) -> TextLine:
    sizes: Counter[float] = Counter()
    fonts: Counter[str] = Counter()
    for word in words:
        sizes[round(word.size, 1)] += len(word.text)
        fonts[word.font] += sum(map(str.isalpha, word.text))
    size, font = sizes.most_common(1)[0][0], fonts.most_common(1)[0][0]
    # An address in smaller type may fill most of a line, which still belongs to its paragraph.
    if above and size < above.size and sizes[above.size] > 1 and fonts[above.font]:
        size = above.size if 0 < words[0].y - above.y < 1.5 * above.size else size
    text = words[0].text
    for before, word in pairwise(words):
        gap = (word.left - before.right) / max(size, 1)
        text += "\t" if gap > _CELL else " " if word.after_space or gap > _SPACE else ""
        text += word.text
    text = text[:-1].replace(LINE_END_HYPHEN, "-") + text[-1]
    y = next(word.y for word in words if round(word.size, 1) == size)
    right = max(word.right for word in words)
    return TextLine(page, text, words[0].left, right, y, size, font, len(+fonts) > 1)
