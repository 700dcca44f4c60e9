"""Reading lists that Curator does not read, and which must not pass for one plain text."""

from __future__ import annotations

import re

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode_head

_FORMATS = {
    "BibTeX": re.compile(r"^@\w+ ?\{[^\s,]*,\s*\w+\s*=\s*[{\"\w]", re.MULTILINE),
    "EndNote's tagged format": re.compile(r"\A\s*%0 \w.*\s+%\w "),
    "EndNote's XML": re.compile(r"<xml>\s*<records>\s*<record>"),
    "RefWorks' tagged format": re.compile(r"\A\s*RT \w.*\s+(?:[A-Z][A-Z0-9] .*\s+){3}"),
    "Web of Science's tagged format": re.compile(r"\A\s*FN .*\s+VR 1\.0\s"),
}
_OPENING = 2048


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return bool(_format_of(head))


def read(source: Source, inputs: Inputs) -> list[Document]:
    name = _format_of(decode_head(source.head(4 * _OPENING)))
    problem = f"is a reading list in {name}. Export it as RIS, and give that."
    if inputs.was_named(source):
        raise InputError(source, problem)
    inputs.notices.set_aside(f"set aside the file, which {problem}", source)
    return []


def _format_of(head: str) -> str:
    opening = head[:_OPENING]
    return next((name for name, pattern in _FORMATS.items() if pattern.search(opening)), "")
