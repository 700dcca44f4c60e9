"""Telling an ontology's format from its content."""

from __future__ import annotations

import re

from curator_app.files.sources import Source
from curator_app.files.text import decode

HEAD_BYTES = 65_536

CTD_COLUMNS = re.compile(
    r'^"?#?\s?"?(?P<subject>Disease|Chemical|Anatomy|Gene|Pathway)(?:Name|Symbol)"?'
    r'(?P<separator>[\t,;]) ?(?:"?GeneName"?[\t,;])?"?(?P=subject)ID\b',
    re.MULTILINE | re.IGNORECASE,
)
_SIGNS = {
    "obo": re.compile(r"^[ \t]*(?:format-version *:|\[ *term *\]\s*$)", re.M | re.I),
    "ctd": CTD_COLUMNS,
    "medic": re.compile(r"\A(?:\s*#.*\n)*+\s*[\w:.-]+(?: ?\| ?[\w:.-]+)* ?\|\|[^|\n]"),
}


def format_of(source: Source) -> str | None:
    """The name of the reader's module."""
    head = decode(source.head(HEAD_BYTES)).replace("\r", "\n")
    return next((name for name, sign in _SIGNS.items() if sign.search(head)), None)
