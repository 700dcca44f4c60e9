"""Which separator a user's CSV or TSV has, and appending columns to its own text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

from curator_app.corpus.sheets.model import NewColumns
from curator_app.files.separated import SEPARATORS, Record, guarded, records
from curator_app.files.workbooks import ROWS_BEFORE_HEADER

_TOP_CHARACTERS = 1 << 20
_TOP_RECORDS = 4 * ROWS_BEFORE_HEADER


def separator_of(text: str, name: str) -> str:
    """The one that cuts most of the first rows into the same number of cells, and into several."""

    def merit(separator: str) -> tuple[int, int]:
        top = islice(records(text[:_TOP_CHARACTERS], separator), _TOP_RECORDS)
        widths = [len(row.cells) for row in top if row.text.strip()]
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
    read: Callable[[], tuple[str, Iterator[Record]]], columns: NewColumns
) -> Iterator[str]:
    """Each row's text, with the new cells after the header's, or after the widest row's.

    `read` gives the separator and the rows. Those above the header, and empty lines, stay.
    """
    header_row, named = columns.table.header_row, len(columns.table.header)
    width = max(named, *(len(record.cells) for record in islice(read()[1], header_row - 1, None)))
    separator, rows = read()
    field = cache(lambda cell: _field(guarded(cell), separator))
    blank = [""] * len(columns.cells[header_row])
    for row, _, cells, text, _ in rows:
        body = text.rstrip("\r\n")
        if row < header_row and text.startswith("#") and len(cells) == named > 1:
            described = _descriptions(cells, columns.cells[header_row])
            fields = [
                body,
                *[""] * (width - named),
                *(field(described[n]) for n in columns.appended),
            ]
            yield separator.join(fields) + text[len(body) :]
            continue
        if row < header_row or not body:
            yield text
            continue
        new, ending = list(map(field, columns.cells.get(row, blank))), text[len(body) :]
        # R writes no header above its row names.
        fields = [body, *[""] * (width - (named if row == header_row else len(cells)))]
        if columns.replaced and row > header_row and not any(map(str.strip, cells[named:])):
            fields[:1] = _typed_fields(body, cells, separator)
            for position, number in columns.replaced.items():
                fields[position] = new[number]
        yield separator.join([*fields, *map(new.__getitem__, columns.appended)]) + ending


def _descriptions(cells: Sequence[str], names: Sequence[str]) -> Sequence[str]:
    """For one of the rows with which cBioPortal describes each column above the header."""
    said = {cell.lstrip("#").strip() for cell in cells}
    if said <= {"STRING", "NUMBER", "BOOLEAN"}:
        return ["STRING"] * len(names)
    if all(map(str.isdigit, said)):  # priorities
        return ["1"] * len(names)
    return [cells[-1]] * len(names) if said <= {"PATIENT", "SAMPLE"} else names


def _typed_fields(body: str, cells: Sequence[str], separator: str) -> list[str]:
    """A row's cells with their quotes and padding."""
    mark = re.escape(separator)
    fields = re.findall(rf'{mark}((?: *"(?:[^"]|"")*")?[^{mark}]*)', separator + body)
    return fields if len(fields) == len(cells) else body.split(separator)


def _field(cell: str, separator: str) -> str:
    # Any separator is quoted, since a spreadsheet may split on more than one.
    if any(mark in cell for mark in (separator, ",", ";", "\t", '"', "\r", "\n")):
        return '"' + cell.replace('"', '""') + '"'
    return cell
