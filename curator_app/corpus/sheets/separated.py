"""Which separator a user's CSV or TSV has, and appending columns to its own text."""

from __future__ import annotations

import codecs
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from curator_app.files.separated import SEPARATORS, Record, guarded, records
from curator_app.files.text import encoding_of
from curator_app.files.workbooks import ROWS_BEFORE_HEADER
from curator_app.notices import Notices

_TOP_CHARACTERS = 1 << 20
_TOP_RECORDS = 4 * ROWS_BEFORE_HEADER
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def separator_of(text: str, name: str) -> str:
    """The one that cuts most of the first rows into the same number of cells, and into several."""

    def merit(separator: str) -> tuple[int, int]:
        top = islice(records(text[:_TOP_CHARACTERS], separator), _TOP_RECORDS)
        widths = [len(each.cells) for each in top if each.text.strip()]
        several = Counter(width for width in widths if width > 1)
        if 2 * several.total() <= len(widths):
            return 0, 0
        width, rows = several.most_common(1)[0]
        # A header has few marks besides the separator, and decimal commas never reach it.
        return rows + (widths[0] == width), width

    merits = {separator: merit(separator) for separator in SEPARATORS}
    if merits["\t"][0]:  # nobody types a tab into a cell
        return "\t"
    best = max(merits, key=merits.__getitem__)
    return best if merits[best][0] else list_separator(name)


def list_separator(name: str) -> str:
    """For a file of one column, which shows no separator of its own."""
    return "," if name.lower().endswith(".csv") else "\t"


def list_records(text: str, separator: str) -> Iterator[Record]:
    """The rows of a file of one column, in which an unquoted separator belongs to the value."""
    for record in records(text, separator):
        if len(record.cells) > 1:
            body = record.text.rstrip("\r\n")
            quoted = _field(body, separator) + record.text[len(body) :]
            record = Record(record.row, record.line, [body], quoted)
        yield record


def with_columns(
    rows: Sequence[Record],
    separator: str,
    header_row: int,
    width: int,
    added: Mapping[int, Sequence[str]],
) -> str:
    """The text again, with each row's `added` cells after its first `width`, or the widest row.

    The rows above the header, and empty lines, stay as they are.
    """
    count = len(added[header_row])
    unnamed = width - len(rows[header_row - 1].cells)  # R writes no header above its row names
    width = max(width, *(len(each.cells) for each in rows[header_row - 1 :]))
    texts = [each.text for each in rows[: header_row - 1]]
    for row, _, cells, text, _ in rows[header_row - 1 :]:
        if body := text.rstrip("\r\n"):
            padding = [""] * (width - len(cells) - (unnamed if row == header_row else 0))
            fields = (_field(guarded(cell), separator) for cell in added.get(row, [""] * count))
            text = separator.join([body, *padding, *fields]) + text[len(body) :]
        texts.append(text)
    return "".join(texts)


def encoded_like(text: str, original: bytes, notices: Notices, file: object) -> bytes:
    """In the original's encoding, unless that lacks a character that was added."""
    mark = next((each for each in _MARKS if original.startswith(each)), b"")
    encoding = encoding_of(original)
    try:
        return mark + text.encode(encoding)
    except UnicodeEncodeError:
        notices.note(f"saved as UTF-8, because {encoding} lacks a character of a label.", file)
        return text.encode("utf-8-sig")


def _field(cell: str, separator: str) -> str:
    # Any separator is quoted, since a spreadsheet may split on more than one.
    if any(mark in cell for mark in (separator, ",", ";", "\t", '"', "\r", "\n")):
        return '"' + cell.replace('"', '""') + '"'
    return cell
