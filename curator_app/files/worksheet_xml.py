"""What calamine does not give: a worksheet a piece at a time, its zeros, and formulas not run.

calamine holds a whole worksheet in memory, some 100 bytes a cell, before it gives the first row.
So it is handed copies of the workbook in which the worksheet has only some of its rows.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator

from defusedxml.ElementTree import fromstring

from curator_app.files import limits

WORKBOOK = "xl/workbook.xml"
NO_RESULT = "\ue000formula with no result"
"""What such a cell reads as, in a piece."""

_FIRST_PIECE, _LARGEST_PIECE = limits.MIB // 2, 24 * limits.MIB
_STYLES = "xl/styles.xml"
_DATA = re.compile(rb"<((?:\w+:)?)sheetData\b[^>]*>")
_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)""")
_ZEROS = re.compile(r"0+(?:\.(0+))?")
_BUILT_IN_FORMATS = {"2": "0.00"}


def worksheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Where in the archive each worksheet lies, by its name."""
    parts = related_parts(archive, WORKBOOK, "worksheet")
    return {
        sheet.get("name"): parts[reference]
        for sheet in fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet")
        for attribute, reference in sheet.items()
        if attribute.endswith("}id") and reference in parts
    }


def visible_worksheets(archive: zipfile.ZipFile) -> list[str]:
    """Their names, in order."""
    sheets = fromstring(archive.read(WORKBOOK)).iterfind(".//{*}sheet")
    hidden = {sheet.get("name") for sheet in sheets if sheet.get("state", "visible") != "visible"}
    return [name for name in worksheet_parts(archive) if name not in hidden]


def related_parts(archive: zipfile.ZipFile, part: str, kind: str) -> dict[str, str]:
    """The parts of one kind that `part` refers to, by the reference's id."""
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    return {
        link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
        for link in (fromstring(archive.read(listing)) if listing in archive.namelist() else ())
        if link.get("Type").endswith(f"/{kind}")
    }


def merged_down(archive: zipfile.ZipFile, part: str) -> dict[int, list[tuple[int, int]]]:
    """By their first row, the column (from 0) and last row of cells merged over several rows."""
    merged: dict[int, list[tuple[int, int]]] = {}
    with archive.open(part) as stream:
        carried = b""
        while chunk := stream.read(limits.MIB):
            whole, _, carried = (carried + chunk).rpartition(b">")
            for letters, top, bottom in _MERGED.findall(whole) if b"mergeCell" in whole else ():
                column = sum(26**at * (letter - 64) for at, letter in enumerate(letters[::-1])) - 1
                if int(bottom) > int(top):
                    merged.setdefault(int(top), []).append((column, int(bottom)))
    return merged


def pieces(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[int, io.BytesIO]]:
    """Workbooks that have the part's rows between them, each with what to add to a row's number."""
    shared = [
        name
        for name in archive.namelist()
        if re.fullmatch(r"(xl/)?(_rels/)?[^/]+", name) and name != part and "calcChain" not in name
    ]
    zeros = _zero_formats(archive)
    # XlsxWriter saves 0 as the result of every formula, and asks Excel to work them all out.
    never_run = bool(re.search(rb"""fullCalcOnLoad=["'](1|true)""", archive.read(WORKBOOK)))
    # Each piece loads the workbook's texts again, which must not outweigh its own rows.
    largest = max(_LARGEST_PIECE, 2 * sum(archive.getinfo(name).file_size for name in shared))
    for before, prefix, xml in _cut_at_rows(archive, part, largest):
        piece = io.BytesIO()
        with zipfile.ZipFile(piece, "w") as copy:
            for name in dict.fromkeys(shared):
                copy.writestr(name, archive.read(name))
            copy.writestr(part, _with_zeros(_marked(xml, prefix, never_run), prefix, zeros))
        piece.seek(0)
        yield before, piece


def _cut_at_rows(
    archive: zipfile.ZipFile, part: str, largest: int
) -> Iterator[tuple[int, bytes, bytes]]:
    with archive.open(part) as stream:
        xml = stream.read(size := _FIRST_PIECE)
        data = _DATA.search(xml)
        prefix = data[1] if data else b""
        opening, row_end = xml[: data.end() if data else 0], b"</%brow>" % prefix
        closing = b"</%bsheetData></%bworksheet>" % (prefix, prefix)
        # Rows and cells need not say their places.
        is_numbered = re.match(rb"\s*(<[^>]*>\s*)?<[^>]*\sr=", xml[len(opening) :])
        before = 0
        while True:
            if data and (end := xml.rfind(row_end)) > 0 and stream.peek(1):  # type: ignore[attr-defined]
                rows, xml = xml[: end + len(row_end)], opening + xml[end + len(row_end) :]
                yield before, prefix, rows + closing
                before += 0 if is_numbered else len(re.findall(rb"<%brow[\s/>]" % prefix, rows))
            if not (more := stream.read(size := min(8 * size, largest))):
                break
            xml += more
            del more
        yield before, prefix, xml


def _marked(xml: bytes, prefix: bytes, never_run: bool) -> bytes:
    """With `NO_RESULT` for each formula that has none. An empty text is a result."""
    if b"</%bf>" % prefix not in xml and b"<%bf " % prefix not in xml:
        return xml
    pattern = (
        rb"""<~c\b((?:(?!\st=["']str)[^>])*)>\s*<~f\b[^>]*?(?:/>|>[^<]*</~f>)\s*"""
        rb"(?:<~v\s*/>|<~v>%b</~v>)?\s*</~c>" % (b"0?" if never_run else b"")
    )
    return re.sub(
        pattern.replace(b"~", prefix), lambda cell: _text_cell(prefix, cell[1], NO_RESULT), xml
    )


def _zero_formats(archive: zipfile.ZipFile) -> dict[bytes, re.Match[str]]:
    """By style, the formats such as "000" and "0.00", which show the ids 007 and 250.10."""
    if _STYLES not in archive.namelist():
        return {}
    styles = fromstring(archive.read(_STYLES))
    codes = _BUILT_IN_FORMATS | {
        format.get("numFmtId"): format.get("formatCode", "")
        for format in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    return {
        b"%d" % number: zeros
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if (zeros := _ZEROS.fullmatch(codes.get(style.get("numFmtId"), "")))
    }


def _with_zeros(xml: bytes, prefix: bytes, formats: dict[bytes, re.Match[str]]) -> bytes:
    def shown(cell: re.Match[bytes]) -> bytes:
        zeros, number = formats[cell[2]], float(cell[3])
        decimals = len(zeros[1] or "")
        if round(number, decimals) != number or re.search(rb"""\st=["'][^n]""", cell[1]):
            return cell[0]
        return _text_cell(prefix, cell[1], f"{number:0{len(zeros[0])}.{decimals}f}")

    pattern = (
        rb"""<~c(\b[^>]*?\ss=["'](%b)["'][^>]*)>\s*(?:<~f\b[^>]*?(?:/>|>[^<]*</~f>)\s*)?"""
        rb"<~v>(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)</~v>\s*</~c>" % b"|".join(formats)
    )
    if not any(b's="%b"' % style in xml or b"s='%b'" % style in xml for style in formats):
        return xml
    return re.sub(pattern.replace(b"~", prefix), shown, xml)


def _text_cell(prefix: bytes, attributes: bytes, text: str) -> bytes:
    place = re.search(rb"""\sr=["']\w+["']""", attributes)
    cell = b'<~c%b t="str"><~v>%b</~v></~c>'.replace(b"~", prefix)
    return cell % (place[0] if place else b"", text.encode())
