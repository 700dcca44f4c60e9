"""Appending columns to a workbook by editing its XML, so that all else stays byte for byte.

Loading and saving it with a library would drop its charts, pictures and formulas' results.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape, quoteattr

from defusedxml.ElementTree import fromstring
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from curator_app.errors import CuratorError
from curator_app.files.text import decode
from curator_app.files.workbooks import escaped_cell

_WORKBOOK = "xl/workbook.xml"
_EXCEL_COLUMNS = 16_384
_WIDEST = 50
_ATTRIBUTES = r"""((?:\s+[\w:]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*"""


def _element(name: str) -> re.Pattern[str]:
    """Its groups are the namespace's prefix, the attributes, and the content if it has any."""
    return re.compile(rf"<((?:\w+:)?){name}{_ATTRIBUTES}(?:/>|>(.*?)</\1{name}>)", re.DOTALL)


_ROW, _CELL, _COLS, _COL = map(_element, ("row", "c", "cols", "col"))
_CONTENT = re.compile(r"<(?:\w+:)?(?:f\b|is\b|v>[^<])")
_RANGES = re.compile(
    r"""(<(?:\w+:)?(dimension|autoFilter|table|sortState|mergeCell)\s(?:[^>]*?\s)?ref=["'])"""
    r"([A-Z]+\d+:[A-Z]+\d+)"
)


@dataclass(frozen=True)
class NewColumns:
    """What to append on one worksheet."""

    header_row: int
    cells: Mapping[int, Sequence[str]]
    """By row, the header's among them."""


def with_columns(content: bytes, added: Mapping[str, NewColumns]) -> bytes:
    """The workbook with new columns on the named worksheets. They hold text, never a formula."""
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        edited = dict(_edited_parts(old, added))
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
            for name in dict.fromkeys(old.namelist()):
                new.writestr(name, _as_utf8(edited[name]) if name in edited else old.read(name))
    return packed.getvalue()


def _edited_parts(
    archive: zipfile.ZipFile, added: Mapping[str, NewColumns]
) -> Iterator[tuple[str, str]]:
    workbook, parts = decode(archive.read(_WORKBOOK)), _related(archive, _WORKBOOK, "worksheet")
    for number, sheet in enumerate(fromstring(archive.read(_WORKBOOK)).iterfind(".//{*}sheet")):
        if (columns := added.get(sheet.get("name"))) is None:
            continue
        part = parts[next(value for name, value in sheet.items() if name.endswith("}id"))]
        editor = _WorksheetEditor(decode(archive.read(part)), columns)
        yield part, editor.worksheet()
        for table in _related(archive, part, "table").values():
            yield table, editor.table(decode(archive.read(table)))
        workbook = editor.filter_name(workbook, number)
    yield _WORKBOOK, workbook


def _related(archive: zipfile.ZipFile, part: str, kind: str) -> dict[str, str]:
    """The parts of one kind that `part` refers to, by the reference's id."""
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    return {
        each.get("Id"): posixpath.normpath(posixpath.join(folder, each.get("Target"))).lstrip("/")
        for each in (fromstring(archive.read(listing)) if listing in archive.namelist() else ())
        if each.get("Type").endswith(f"/{kind}")
    }


class _WorksheetEditor:
    def __init__(self, xml: str, columns: NewColumns) -> None:
        self._xml = xml
        self._header_row = columns.header_row
        self._added = columns.cells
        self._names = columns.cells[columns.header_row]
        self._width = self._used_width()
        self._last = self._width + len(self._names)
        if self._last > _EXCEL_COLUMNS:
            raise CuratorError("The worksheet has no room for more columns on its right.")

    def worksheet(self) -> str:
        """With the new cells, wide enough to read, and inside any filter that sorts the rows."""
        pieces, at = [], 0
        for number, row in self._rows():
            if any(self._added.get(number, ())):
                pieces += [self._xml[at : row.start()], self._row(number, row)]
                at = row.end()
        before, after = self._with_widths(pieces[0]), self._xml[at:]
        return "".join([self._widened(before), *pieces[1:], self._widened(after)])

    def table(self, xml: str) -> str:
        """An Excel table that ends where the new columns begin takes them in, so they sort too."""
        root = fromstring(xml.encode())
        columns = root.findall(".//{*}tableColumn")
        names = [name.casefold() for name in (*(c.get("name") for c in columns), *self._names)]
        if not self._adjoins(root.get("ref")) or len(set(names)) < len(names):
            return xml
        first = max(int(column.get("id")) for column in columns) + 1

        def extended(listed: re.Match[str]) -> str:
            prefix = listed[1]
            new = "".join(
                f'<{prefix}tableColumn id="{id}" name={quoteattr(escaped_cell(name))}/>'
                for id, name in enumerate(self._names, first)
            )
            tag = f"{prefix}tableColumns"
            return f'<{tag} count="{len(names)}">{listed[3]}{new}</{tag}>'

        return self._widened(_element("tableColumns").sub(extended, xml))

    def filter_name(self, workbook: str, number: int) -> str:
        """The workbook keeps each worksheet's filtered range under a hidden name."""

        def widened(name: re.Match[str]) -> str:
            area = re.search(r"!(\$[A-Z]+\$\d+:\$)([A-Z]+)(\$\d+)<", name[0])
            ours = (_attribute(name[2], "name"), _attribute(name[2], "localSheetId"))
            if not area or ours != ("_xlnm._FilterDatabase", str(number)):
                return name[0]
            if not self._adjoins("".join(area.groups())):
                return name[0]
            return name[0].replace(area[0], f"!{area[1]}{get_column_letter(self._last)}{area[3]}<")

        return _element("definedName").sub(widened, workbook)

    def _rows(self) -> Iterator[tuple[int, re.Match[str]]]:
        number = 0
        for row in _ROW.finditer(self._xml):
            number = int(_attribute(row[2], "r") or number + 1)
            yield number, row

    def _used_width(self) -> int:
        """The last column that holds anything, or is merged, from the header down."""
        width = 0
        for number, row in self._rows():
            if number >= self._header_row and _reaches(row[3] or "", width + 1):
                filled = (column for column, cell in _cells(row[3]) if _CONTENT.search(cell[0]))
                width = max([width, *filled])
        after_rows = self._xml[self._xml.rfind("sheetData>") :]
        merged = (each[3] for each in _RANGES.finditer(after_rows) if each[2] == "mergeCell")
        ends = (range_boundaries(each)[2:] for each in merged)
        return max([width, *(column for column, row in ends if row >= self._header_row)])

    def _row(self, number: int, row: re.Match[str]) -> str:
        prefix, content, beyond, style = row[1], row[3] or "", "", ""
        if number == self._header_row or _reaches(content, self._width + 1):
            # Empty cells that only carry formatting may lie under the new ones, and past them.
            cells = list(_cells(content))
            own = [cell for column, cell in cells if column <= self._width]
            content = content[: own[-1].end()] if own else ""
            beyond = "".join(cell[0] for column, cell in cells if column > self._last)
            if number == self._header_row and own and (heading := _attribute(own[-1][2], "s")):
                style = f' s="{heading}"'
        new = "".join(
            f'<{prefix}c r="{get_column_letter(column)}{number}"{style} t="inlineStr">'
            f'<{prefix}is><{prefix}t xml:space="preserve">{escape(escaped_cell(text))}'
            f"</{prefix}t></{prefix}is></{prefix}c>"
            for column, text in enumerate(self._added[number], self._width + 1)
            if text
        )
        attributes = _without(row[2], "spans")
        return f"<{prefix}row{attributes}>{content}{new}{beyond}</{prefix}row>"

    def _with_widths(self, xml: str) -> str:
        data = re.search(r"<((?:\w+:)?)sheetData\b", xml)
        if data is None:
            return xml
        prefix, old = data[1], _COLS.search(xml)
        spans = [
            (column, column, f' width="{min(max(map(len, texts)) + 3, _WIDEST)}" customWidth="1"')
            for column, texts in enumerate(zip(*self._added.values(), strict=True), self._width + 1)
        ]
        for each in _COL.finditer(old[3] or "") if old else ():
            first, last = (int(_attribute(each[2], name)) for name in ("min", "max"))
            look = _without(_without(each[2], "min"), "max")
            spans += [
                (first, min(last, self._width), look),
                (max(first, self._last + 1), last, look),
            ]
        listed = "".join(
            f'<{prefix}col min="{first}" max="{last}"{look}/>'
            for first, last, look in sorted(spans)
            if first <= last
        )
        start, end = old.span() if old else (data.start(), data.start())
        return f"{xml[:start]}<{prefix}cols>{listed}</{prefix}cols>{xml[end:]}"

    def _widened(self, xml: str) -> str:
        def widened(found: re.Match[str]) -> str:
            left, top, right, bottom = range_boundaries(found[3])
            grows = found[2] == "dimension" or (
                found[2] != "mergeCell" and right >= self._width and top <= self._header_row + 1
            )
            right = max(right, self._last) if grows else right
            return f"{found[1]}{get_column_letter(left)}{top}:{get_column_letter(right)}{bottom}"

        return _RANGES.sub(widened, xml)

    def _adjoins(self, area: str) -> bool:
        _, top, right, _ = range_boundaries(area)
        return bool((top, right) == (self._header_row, self._width))


def _cells(content: str) -> Iterator[tuple[int, re.Match[str]]]:
    column = 0
    for cell in _CELL.finditer(content):
        letters = _attribute(cell[2], "r").rstrip("0123456789")
        column = column_index_from_string(letters) if letters else column + 1
        yield column, cell


def _reaches(content: str, column: int) -> bool:
    """False if the row's last cell is plainly before `column`, which saves parsing most rows."""
    last = re.match(r'<c r="([A-Z]+)', content[max(content.rfind("<c "), content.rfind("<c>")) :])
    return bool(content) and (not last or column_index_from_string(last[1]) >= column)


def _attribute(attributes: str, name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*["']([^"']*)""", attributes)
    return found[1] if found else ""


def _without(attributes: str, name: str) -> str:
    return re.sub(rf"""\s+{name}\s*=\s*["'][^"']*["']""", "", attributes)


def _as_utf8(xml: str) -> bytes:
    return re.sub(r"""\A(<\?xml[^>]*encoding=["'])[^"']*""", r"\1UTF-8", xml).encode()
