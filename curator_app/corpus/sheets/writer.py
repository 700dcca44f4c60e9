"""Giving a sheet back: the user's own file, with new columns on the right."""

from __future__ import annotations

import codecs
import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from curator_app.corpus.sheets import separated
from curator_app.corpus.sheets.grids import text_records
from curator_app.corpus.sheets.model import NewColumns, Sheet
from curator_app.files.text import decode, encoding_of
from curator_app.notices import Notices

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def is_excel(sheet: Sheet) -> bool:
    """Whether it is a workbook, and not separated text."""
    return bool(sheet.tables[0].worksheet)


def given_back(sheet: Sheet, added: Sequence[NewColumns], notices: Notices) -> bytes:
    """The file's content. `added` may leave tables out."""
    if not added:
        return sheet.content
    if is_excel(sheet):
        from curator_app.corpus.sheets.workbook_columns import with_columns

        return with_columns(sheet.content, added, notices, sheet.name)
    (columns,) = added

    def lines() -> Iterable[str]:
        read = partial(text_records, decode(sheet.content), sheet.name, len(columns.table.header))
        return separated.with_columns(read, columns)

    return encoded_like(lines, sheet, notices)


def encoded_like(lines: Callable[[], Iterable[str]], sheet: Sheet, notices: Notices) -> bytes:
    """In the sheet's encoding, unless that lacks a character that was added."""
    mark = next((mark for mark in _MARKS if sheet.content.startswith(mark)), b"")
    encoding = encoding_of(sheet.content)
    try:
        return _encoded(lines(), mark, encoding)
    except UnicodeEncodeError:
        problem = f"saved as UTF-8, because {encoding} lacks a character of a label."
        notices.note(problem, sheet.name)
        return _encoded(lines(), codecs.BOM_UTF8, "utf-8")


def _encoded(lines: Iterable[str], mark: bytes, encoding: str) -> bytes:
    content = io.BytesIO()
    content.write(mark)
    content.writelines(line.encode(encoding) for line in lines)
    return content.getvalue()
