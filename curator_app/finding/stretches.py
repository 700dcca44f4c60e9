"""Which stretches of a document are searched: all but its reference list."""

from __future__ import annotations

import re

from curator_app.corpus.model import Document, Span

_REFERENCES = re.compile(
    r"^[ \t\d.]*(?:references|bibliography|literature cited|works cited):?[ \t\r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_AFTER_REFERENCES = re.compile(
    r"^[ \t]*(?:fig(?:ures?|\.)|tables?|appendix|supplementary|supporting)\s",
    re.IGNORECASE | re.MULTILINE,
)


def searched_stretches(document: Document) -> list[Span]:
    """In a text without sections, a line "References" in its latter half opens the list."""
    if document.sections:
        return [
            (section.start, section.end)
            for section in document.sections
            if section.kind != "references"
        ]
    text = document.text
    heading = _REFERENCES.search(text, len(text) // 2)
    if heading is None:
        return [(0, len(text))]
    rest = _AFTER_REFERENCES.search(text, heading.end())
    return [(0, heading.start()), *([(rest.start(), len(text))] if rest else [])]
