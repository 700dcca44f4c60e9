"""Giving a sheet back: the user's own file, with new columns on the right."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import BinaryIO

from curator_app.corpus.sheets import separated
from curator_app.corpus.sheets.grids import text_records
from curator_app.corpus.sheets.model import NewColumns, Sheet
from curator_app.files.text import decode, encoding_of
from curator_app.notices import Notices

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def is_excel(sheet: Sheet) -> bool:
    """Whether it is a workbook, and not separated text."""
    return bool(sheet.tables[0].worksheet)


def give_back(sheet: Sheet, added: Sequence[NewColumns], out: BinaryIO, notices: Notices) -> None:
    """Write the file's content. `added` has at least one of its tables."""
    if is_excel(sheet):
        from curator_app.corpus.sheets.workbook_columns import write_with_columns

        write_with_columns(sheet, added, out, notices)
        return
    (columns,) = added

    def lines() -> Iterable[str]:
        read = partial(text_records, decode(sheet.content), sheet.name, len(columns.table.header))
        return separated.with_columns(read, columns)

    write_like(sheet, lines, out, notices)


def write_like(
    sheet: Sheet, lines: Callable[[], Iterable[str]], out: BinaryIO, notices: Notices
) -> None:
    """In the sheet's encoding, unless that lacks a character that was added."""
    encoding = encoding_of(sheet.content)
    try:
        out.write(next((mark for mark in _MARKS if sheet.content.startswith(mark)), b""))
        out.writelines(line.encode(encoding) for line in lines())
    except UnicodeEncodeError:
        problem = f"saved as UTF-8, because {encoding} lacks a character of a label."
        notices.note(problem, sheet.name)
        out.truncate(out.seek(0))
        out.write(codecs.BOM_UTF8)
        out.writelines(line.encode() for line in lines())
