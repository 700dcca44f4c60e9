"""Telling an SSSOM file of mappings from other tables, among documents and ontologies alike."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from curator_app.files.sources import Source, is_workbook, open_sources
from curator_app.files.tables import header_fields
from curator_app.files.text import decode, decode_head

COLUMNS = {
    name: (name,)
    for name in (
        "subject_label", "subject_category", "predicate_id", "predicate_modifier", "object_id",
        "object_label", "mapping_justification", "comment",
    )
}  # fmt: skip

_HEAD_BYTES = 1 << 18
_METADATA = re.compile(r'(?:(?:"?#[^\r\n]*|[\t,; ]*)(?:\r\n?|\n))*')
_REQUIRED = ("predicate_id", "object_id")


def is_sssom(source: Source) -> bool:
    """By its header, which may lie under hundreds of lines of metadata."""
    if not is_workbook(source):
        head = source.head(_HEAD_BYTES)
        if b"predicate" not in head.replace(b"\0", b"").lower():
            return False
        source = _with_text(source, _split(decode_head(head))[1])
    return bool(header_fields(source, COLUMNS, _REQUIRED))


def without_metadata(source: Source) -> tuple[Source, str]:
    """The table alone, and the block of metadata that stood above it."""
    if is_workbook(source):
        return source, ""
    metadata, table = _split(decode(source.read_bytes()))
    return _with_text(source, table), metadata


def _split(text: str) -> tuple[str, str]:
    above = _METADATA.match(text)
    end = above.end() if above else 0
    return text[:end], text[end:]


def _with_text(source: Source, text: str) -> Source:
    content = text.encode()
    return replace(source, content=content, size=len(content))


def is_sssom_file(path: Path) -> bool:
    """Whether a path is one SSSOM file, packed or not."""
    if not path.is_file():
        return False
    with open_sources(path) as sources:
        return len(sources) == 1 and is_sssom(sources[0])
