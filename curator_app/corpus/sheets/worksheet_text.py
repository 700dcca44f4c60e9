"""A worksheet's XML as text that can be edited a row at a time, however large it is."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from curator_app.files import limits

_ATTRIBUTES = r"""((?:\s+[\w:]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*"""

_DATA = re.compile(r"<((?:\w+:)?)sheetData\b[^>]*>")
_ROW_START = re.compile(r"<(?:\w+:)?row\b([^>]*?)(/?)>")
_NUMBER = re.compile(r"""\sr\s*=\s*["'](\d+)""")
_LAST_CELL = re.compile(r'<c r="([A-Z]+)')


def element(name: str) -> re.Pattern[str]:
    """Its groups are the namespace's prefix, the attributes, and the content if it has any."""
    return re.compile(rf"<((?:\w+:)?){name}{_ATTRIBUTES}(?:/>|>(.*?)</\1{name}>)", re.DOTALL)


_CELL = element("c")


class XmlRow(NamedTuple):
    """A `row` element."""

    number: int
    attributes: str
    content: str

    def cells(self) -> Iterator[tuple[int, re.Match[str]]]:
        """Each with its column, counted from 1."""
        column = 0
        for cell in _CELL.finditer(self.content):
            letters = attribute(cell[2], "r").rstrip("0123456789")
            column = column_number(letters) if letters else column + 1
            yield column, cell

    def reaches(self, column: int) -> bool:
        """False if its last cell is plainly before `column`, which saves parsing most rows."""
        content = self.content
        last = _LAST_CELL.match(content, max(start := content.rfind("<c "), 0))
        unplaced = last is None or content.find("<c>", start) >= 0
        return bool(content) and (last is None or unplaced or column_number(last[1]) >= column)


class WorksheetText:
    """`head` and `tail` are what stands before and after the rows, once those have been read."""

    def __init__(self, archive: zipfile.ZipFile, part: str) -> None:
        self._archive, self._part = archive, part
        self.prefix = self.head = self.tail = ""

    def rows(self) -> Iterator[XmlRow]:
        packed = self._archive.open(self._part)
        with io.TextIOWrapper(packed, "utf-8-sig", "surrogateescape", newline="") as stream:
            xml = ""
            while (more := stream.read(limits.MIB)) and not _DATA.search(xml := xml + more):
                pass
            if (data := _DATA.search(xml)) is None:
                raise ValueError("the worksheet has no rows")
            self.prefix, self.head, xml = data[1], xml[: data.end()], xml[data.end() :]
            number, row_end = 0, f"</{self.prefix}row>"
            while True:
                *pieces, xml = xml.split(row_end)
                if not (more := stream.read(limits.MIB)):
                    end = xml.index(f"</{self.prefix}sheetData")
                    pieces, self.tail = [*pieces, xml[:end]], xml[end:]
                for piece in pieces:
                    at = 0
                    while start := _ROW_START.search(piece, at):
                        given = _NUMBER.search(start[1])
                        number, at = int(given[1]) if given else number + 1, start.end()
                        yield XmlRow(number, start[1], "" if start[2] else piece[at:])
                        if not start[2]:
                            break
                if not more:
                    return
                xml += more


def attribute(attributes: str, name: str) -> str:
    """Empty if it is not among them."""
    found = re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", attributes)
    return found[1] if found else ""


def without(attributes: str, name: str) -> str:
    """All the others."""
    return re.sub(rf"""\s+{name}\s*=\s*["'][^"']*["']""", "", attributes)


@cache
def column_number(letters: str) -> int:
    """A is 1."""
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters)))
