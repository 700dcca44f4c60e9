"""CSV and TSV as records, which keep their own text so that columns can be appended to it."""

from __future__ import annotations

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import decode

SEPARATORS = "\t,;|"

# What a spreadsheet would run. Apostrophes count too, so that guarding can be undone exactly.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
# How programs keep Excel from dropping the zeros of 007.
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
# As in: 7, "gut, lower". Inside a quoted cell, a quote is doubled or ends the cell.
_SPACE_BEFORE_QUOTE = {
    mark: re.compile(rf'[{mark}] +"(?:[^"{mark}\r\n]|"(?:[{mark}\r\n]|\Z))') for mark in SEPARATORS
}
_LINE_END = re.compile(r"\r\n?|\n|\Z")
_OFFICE_FILES = (b"\xd0\xcf\x11\xe0", b"PK\x03\x04")

csv.field_size_limit(limits.MAX_DOCUMENT_CHARACTERS)


class Record(NamedTuple):
    """One row, which may take several lines."""

    row: int
    line: int
    cells: list[str]
    text: str
    """As it was typed, with its line end."""
    unclosed: bool = False
    """A quote opens in it and never closes."""

    def check(self, file: object) -> None:
        """Refuse it if nobody can tell where it ends."""
        if self.unclosed:
            problem = 'has a quote that is not closed, or not doubled ("") inside a cell.'
            raise InputError(file, problem, self.line)


def separated_text(source: Source) -> str:
    """The text of a file that should be CSV or TSV."""
    if source.head(4) in _OFFICE_FILES:
        problem = "is in an office format that is not read. Save it as .xlsx or CSV."
        raise InputError(source, problem)
    text = decode(source.read_bytes())
    if max(text.count("\n"), text.count("\r")) > limits.MAX_TABLE_ROWS:
        raise limits.past_limit(source, f"has more than {limits.MAX_TABLE_ROWS:,} lines")
    return text


def records(text: str, separator: str, after_line: int = 0) -> Iterator[Record]:
    """Every row, the empty ones too. Their texts add up to `text`, less the lines passed over."""
    lines = islice(text_lines(text), after_line, None)
    ahead: deque[str] = deque()  # read in search of a closing quote, and not yet used
    row, line = 0, after_line + 1
    while typed := ahead.popleft() if ahead else next(lines, ""):
        row, used, unclosed = row + 1, 1, False
        if '"' in typed:
            ahead.appendleft(typed)
            cells, used, unclosed = _quoted(ahead, lines, separator)
            typed = "".join([ahead.popleft() for _ in range(used)])
        else:
            cells = typed.rstrip("\r\n").split(separator)
        if "'" in typed or '="' in typed:
            cells = list(map(unguarded, cells))
        yield Record(row, line, cells, typed, unclosed)
        line += used


def text_lines(text: str) -> Iterator[str]:
    """With their ends. A piece at a time, because a StringIO takes four bytes a character."""
    start = 0
    while start < len(text):
        end = next(_LINE_END.finditer(text, min(start + limits.MIB, len(text)))).end()
        yield from io.StringIO(text[start:end], newline="")
        start = end


def guarded(cell: str | float) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else str(cell)


def unguarded(cell: str) -> str:
    """Less what a program put around it to keep it as text."""
    if kept := cell.startswith("=") and _KEPT_AS_TEXT.fullmatch(cell):
        return kept[1]
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _quoted(ahead: deque[str], rest: Iterator[str], separator: str) -> tuple[list[str], int, bool]:
    """The cells of the row that begins `ahead`, its count of lines, and whether it is unclosed."""

    def lines() -> Iterator[str]:
        yield from ahead
        for line in rest:
            ahead.append(line)
            yield line

    body = ahead[0].rstrip("\r\n")
    spaced = ' "' in body and (body[0] == " " or bool(_SPACE_BEFORE_QUOTE[separator].search(body)))
    reader = csv.reader(lines(), delimiter=separator, strict=True, skipinitialspace=spaced)
    try:
        cells = next(reader)
    except csv.Error:
        if separator == "\t":  # most programs write tab-separated text with no quoting at all
            return body.split(separator), 1, False
        cells = next(csv.reader([f"{body}\n"], delimiter=separator, skipinitialspace=spaced))
        return cells, 1, cells[-1].endswith("\n")
    if separator == "\t" and reader.line_num > 1:
        tabs = max(len(cells) - 1, 1)
        if all(line.count("\t") >= tabs for line in islice(ahead, reader.line_num)):
            return body.split(separator), 1, False  # two stray quotes join rows that are whole
    return cells, reader.line_num, False
