"""Bytes to text, and text to lines."""

from __future__ import annotations

import codecs
import logging
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NOT_ASCII = bytes(range(0x80, 0x100))
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|\Z)")

# It logs an empty file, and any binary one, as a failure; readers say what is wrong themselves.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> str:
    """The text of a file, without its byte order mark and with its line ends untouched."""
    return _decoded(data).unicode_markup or ""


def encoding_of(data: bytes) -> str:
    """The encoding in which `decode` reads a file."""
    return _decoded(data).original_encoding or "utf-8"


def _decoded(data: bytes) -> UnicodeDammit:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])


def decode_head(data: bytes) -> str:
    """The start of a file, less a last character that may have been cut in two."""
    return decode(data if data.startswith(_MARKS[1:]) else data.rstrip(_NOT_ASCII) or data)


def has_byte_order_mark(data: bytes) -> bool:
    return data.startswith(_MARKS)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Unlike `str.splitlines`, a form feed ends no line."""
    for number, match in enumerate(_LINE.finditer(text), 1):
        if match[1].strip():
            yield number, match[1]


def excerpt(text: str, length: int = 60) -> str:
    """A user's text in quotes, short and on one line, for a message."""
    shown = "".join(character if character.isprintable() else " " for character in text[:length])
    return f'"{shown}..."' if len(text) > length else f'"{shown}"'


def counted(number: int, noun: str) -> str:
    """As in "1 mention" and "2,000 mentions"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
