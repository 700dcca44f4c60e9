"""Adding columns to a workbook by editing its XML, so that all else stays as it is.

Loading and saving it with a library would drop its charts, pictures and formulas' results.
"""

from __future__ import annotations

import io
import re
import shutil
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from heapq import merge
from itertools import count, groupby
from typing import BinaryIO, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from defusedxml.ElementTree import fromstring
from openpyxl.utils import get_column_letter, range_boundaries

from curator_app.corpus.sheets.model import NewColumns, Sheet
from curator_app.corpus.sheets.worksheet_text import (
    WorksheetText,
    XmlRow,
    attribute,
    element,
    without,
)
from curator_app.errors import CuratorError
from curator_app.files.text import decode
from curator_app.files.workbooks import escaped_cell
from curator_app.files.worksheet_xml import WORKBOOK, related_parts, worksheet_parts
from curator_app.notices import Notices

_EXCEL_COLUMNS = 16_384
_WIDEST = 50
_COLS, _COL = element("cols"), element("col")
_CONTENT = re.compile(r"<(?:\w+:)?(?:f\b|is\b|v>[^<])")
_FORMULA = re.compile(r"<(?:\w+:)?f\b")
_RANGES = re.compile(
    r"""(<(?:\w+:)?(dimension|autoFilter|table|sortState|mergeCell)\s(?:[^>]*?\s)?ref=["'])"""
    r"([A-Z]+\d+:[A-Z]+\d+)"
)


class _Area(NamedTuple):
    kind: str
    left: int
    top: int
    right: int
    bottom: int


def write_with_columns(
    sheet: Sheet, added: Sequence[NewColumns], packed: BinaryIO, notices: Notices
) -> None:
    """The workbook with the new columns. They hold text, never a formula."""
    with (
        zipfile.ZipFile(io.BytesIO(sheet.content)) as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        edited = dict(_edited_parts(old, added, notices, sheet.name))
        for name in dict.fromkeys(old.namelist()):
            is_large = old.getinfo(name).file_size > zipfile.ZIP64_LIMIT // 4
            with new.open(name, "w", force_zip64=is_large) as out:
                if name in edited:
                    with io.TextIOWrapper(out, "utf-8", "surrogateescape", newline="") as text:
                        text.writelines(edited[name])
                else:
                    with old.open(name) as part:
                        shutil.copyfileobj(part, out)


def _edited_parts(
    archive: zipfile.ZipFile, added: Sequence[NewColumns], notices: Notices, file: str
) -> Iterator[tuple[str, Iterator[str] | list[str]]]:
    workbook, parts = decode(archive.read(WORKBOOK)), worksheet_parts(archive)
    names = [s.get("name") for s in fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet")]
    for columns in added:
        name = columns.table.worksheet
        related = related_parts(archive, parts[name], "table").values()
        tables = {part: decode(archive.read(part)) for part in related}
        editor = _WorksheetEditor(WorksheetText(archive, parts[name]), columns, [*tables.values()])
        if not editor.sorts_along:
            notices.note(
                f"the new columns of {name} lie beyond merged cells or another table, so they do "
                "not sort with their rows. Move them next to the table before you sort it.",
                file,
            )
        yield parts[name], editor.worksheet()
        yield from ((part, [_as_utf8(editor.table(xml))]) for part, xml in tables.items())
        workbook = editor.filter_name(workbook, names.index(name))
    yield WORKBOOK, [_as_utf8(workbook)]


class _WorksheetEditor:
    """The new columns go right after the table. If a note is in the way, they go after that, and
    the table takes in all that lies between.
    """

    def __init__(self, text: WorksheetText, columns: NewColumns, tables: Sequence[str]) -> None:
        self._text, self._added, self._header_row = text, columns.cells, columns.table.header_row
        self._header = columns.table.header
        mapped = max(columns.table.chosen, default=0) + 1
        named, used = self._survey(mapped)
        areas = [
            _Area(found[2], *range_boundaries(found[3]))
            for xml in (text.tail, *tables)
            for found in _RANGES.finditer(xml)
            if found[2] != "sortState" and range_boundaries(found[3])[3] >= self._header_row
        ]
        own = [
            area
            for area in areas
            if area.kind != "mergeCell" and area.top == self._header_row
            if area.left <= mapped <= area.right
        ]
        others = {c for area in areas if area not in own for c in range(area.left, area.right + 1)}
        used |= others
        self._edge = max(area.right for area in own) if own else _first_free(used, mapped, 1) - 1
        first = _first_free(used, self._edge + 1, len(columns.appended))
        self._appended = dict(enumerate(columns.appended, first))
        self._sources = {at + 1: n for at, n in columns.replaced.items()} | self._appended
        self._last = max(self._edge, *self._sources)
        if self._last > _EXCEL_COLUMNS:
            raise CuratorError("The worksheet has no room for more columns on its right.")
        between = [c for c in range(self._edge + 1, self._last) if c not in self._sources]
        is_table = any(area.kind == "table" for area in own)
        self.sorts_along = not (own and others.intersection(between))
        # Sorting stops at an empty column, and an Excel table needs text above each of its own.
        unnamed = [c for c in between if self.sorts_along and (is_table or c not in named)]
        self._headings = {column: self._name(column) for column in unnamed}

    def worksheet(self) -> Iterator[str]:
        """With the new cells, wide enough to read, and inside any filter that sorts the rows."""
        text, spelt = self._text, cache(self._spelt)
        prefix, first = text.prefix, min(self._sources)
        sources = [(c, get_column_letter(c), n) for c, n in sorted(self._sources.items())]
        yield self._widened(self._with_widths(text.head))
        # A row that only merged cells fill need not be in the file.
        blank = (XmlRow(number, f' r="{number}"', "") for number in sorted(self._added))
        for number, (row, *_) in groupby(merge(text.rows(), blank, key=_number), _number):
            texts, (_, attributes, content) = self._added.get(number), row
            new = {
                column: f'<{prefix}c r="{letters}{number}"{spelt(texts[n])}'
                for column, letters, n in sources
                if texts and texts[n]
            }
            if number == self._header_row:
                content = self._among(row, self._header_cells(row))
            elif number > self._header_row and row.reaches(first):
                content = self._among(row, new)
            else:
                content += "".join(new.values())
            if new and "spans" in attributes:
                attributes = without(attributes, "spans")
            yield f"<{prefix}row{attributes}>{content}</{prefix}row>"
        yield self._widened(text.tail)

    def table(self, xml: str) -> str:
        """The Excel table of the mapped columns takes in the new ones, so that they sort too."""
        root = fromstring(xml.encode())
        columns = root.findall(".//{*}tableColumn")
        added = list(map(self._name, range(self._edge + 1, self._last + 1)))
        names = [name.casefold() for name in (*(c.get("name") for c in columns), *added)]
        if not self._grows(root.get("ref")) or len(set(names)) < len(names):
            return xml
        first = max(int(column.get("id")) for column in columns) + 1

        def extended(listed: re.Match[str]) -> str:
            prefix = listed[1]
            new = "".join(
                f'<{prefix}tableColumn id="{id}" name={quoteattr(escaped_cell(name))}/>'
                for id, name in enumerate(added, first)
            )
            tag = f"{prefix}tableColumns"
            return f'<{tag} count="{len(names)}">{listed[3]}{new}</{tag}>'

        return self._widened(element("tableColumns").sub(extended, xml))

    def filter_name(self, workbook: str, number: int) -> str:
        """The workbook keeps each worksheet's filtered range under a hidden name."""

        def widened(name: re.Match[str]) -> str:
            area = re.search(r"!(\$[A-Z]+\$\d+:\$)([A-Z]+)(\$\d+)<", name[0])
            ours = (attribute(name[2], "name"), attribute(name[2], "localSheetId"))
            if not area or ours != ("_xlnm._FilterDatabase", str(number)):
                return name[0]
            if not self._grows("".join(area.groups())):
                return name[0]
            return name[0].replace(area[0], f"!{area[1]}{get_column_letter(self._last)}{area[3]}<")

        return element("definedName").sub(widened, workbook)

    def _survey(self, mapped: int) -> tuple[set[int], set[int]]:
        """The columns that have a heading, and those that hold anything from the header down."""
        named: set[int] = set()
        used: set[int] = set()
        free = mapped
        for row in self._text.rows():
            if row.number >= self._header_row and row.reaches(free):
                used.update(column for column, cell in row.cells() if _CONTENT.search(cell[0]))
                named, free = named or set(used), _first_free(used, free, 1)
        return named, used

    def _name(self, column: int) -> str:
        if column in self._sources:
            return self._added[self._header_row][self._sources[column]]
        return self._header[column - 1] if column <= len(self._header) else f"column {column}"

    def _spelt(self, text: str) -> str:
        """A cell's XML after its place."""
        prefix = self._text.prefix
        return (
            f' t="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">'
            f"{escape(escaped_cell(text))}</{prefix}t></{prefix}is></{prefix}c>"
        )

    def _header_cells(self, row: XmlRow) -> dict[int, str]:
        """They look like the table's last heading."""
        styles = [attribute(cell[2], "s") for column, cell in row.cells() if column <= self._edge]
        style = f' s="{styles[-1]}"' if styles and styles[-1] else ""
        return {
            column: f'<{self._text.prefix}c r="{get_column_letter(column)}{row.number}"{style}'
            + self._spelt(self._name(column))
            for column in (*self._appended, *self._headings)
        }

    def _among(self, row: XmlRow, new: Mapping[int, str]) -> str:
        """The row's content with `new` in place of what it had there. A formula always stays."""
        cells = dict(new)
        for column, cell in row.cells():
            is_stale = column in self._sources and row.number != self._header_row
            if _FORMULA.search(cell[0]) or not (column in new or is_stale):
                place = "" if " r=" in cell[2] else f' r="{get_column_letter(column)}{row.number}"'
                cells[column] = cell[0].replace(f"<{cell[1]}c", f"<{cell[1]}c{place}", 1)
        return "".join(cells[column] for column in sorted(cells))

    def _with_widths(self, head: str) -> str:
        if not self._appended:
            return head
        prefix, old, rows = (
            self._text.prefix,
            _COLS.search(head),
            set(map(tuple, self._added.values())),
        )
        widths = {c: max(len(texts[n]) for texts in rows) + 3 for c, n in self._appended.items()}
        spans = [(c, c, f' width="{min(w, _WIDEST)}" customWidth="1"') for c, w in widths.items()]
        for col in _COL.finditer(old[3] or "") if old else ():
            first, last = (int(attribute(col[2], name)) for name in ("min", "max"))
            look = without(without(col[2], "min"), "max")
            spans += [
                (first, min(last, min(widths) - 1), look),
                (max(first, max(widths) + 1), last, look),
            ]
        listed = "".join(
            f'<{prefix}col min="{first}" max="{last}"{look}/>'
            for first, last, look in sorted(spans)
            if first <= last
        )
        start, end = old.span() if old else (head.rindex("<"),) * 2
        return f"{head[:start]}<{prefix}cols>{listed}</{prefix}cols>{head[end:]}"

    def _widened(self, xml: str) -> str:
        def widened(found: re.Match[str]) -> str:
            left, top, right, bottom = range_boundaries(found[3])
            grows = found[2] == "dimension" or (found[2] != "mergeCell" and self._grows(found[3]))
            right = max(right, self._last) if grows else right
            return f"{found[1]}{get_column_letter(left)}{top}:{get_column_letter(right)}{bottom}"

        return _RANGES.sub(widened, xml)

    def _grows(self, area: str) -> bool:
        _, top, right, _ = range_boundaries(area)
        return self.sorts_along and right == self._edge and 0 <= top - self._header_row <= 1


def _first_free(used: set[int], start: int, width: int) -> int:
    """Where the first `width` empty columns side by side begin."""
    return next(at for at in count(start) if used.isdisjoint(range(at, at + width)))


def _number(row: XmlRow) -> int:
    return row.number


def _as_utf8(xml: str) -> str:
    return re.sub(r"""\A(<\?xml[^>]*encoding=["'])[^"']*""", r"\1UTF-8", xml)
