"""Which stretches of a document are searched."""

from __future__ import annotations

import re
from collections.abc import Container

from curator_app.corpus.model import Document, SectionKind, Span

_REFERENCES = re.compile(
    r"^[ \t\d.]*(?:references|bibliography|literature cited|works cited):?[ \t\r]*$",
    re.IGNORECASE | re.MULTILINE,
)
_AFTER_REFERENCES = re.compile(
    r"^[ \t]*(?:fig(?:ures?|\.)|tables?|appendix|supplementary|supporting)\s",
    re.IGNORECASE | re.MULTILINE,
)


def searched_stretches(document: Document, kinds: Container[SectionKind]) -> list[Span]:
    """A text without sections is searched up to a line "References" in its latter half."""
    if document.sections:
        return [
            (section.start, section.end) for section in document.sections if section.kind in kinds
        ]
    text = document.text
    heading = _REFERENCES.search(text, len(text) // 2)
    if heading is None or "references" in kinds:
        return [(0, len(text))]
    rest = _AFTER_REFERENCES.search(text, heading.end())
    return [(0, heading.start()), *([(rest.start(), len(text))] if rest else [])]
