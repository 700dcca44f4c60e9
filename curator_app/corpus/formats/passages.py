"""The names that PubTator and BioC give to the parts of a paper, as its sections."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from curator_app.corpus.model import Citation, Section, SectionKind

_KINDS: dict[str, SectionKind] = {
    "t": "title", "title": "title", "front": "title",
    "a": "abstract", "abstract": "abstract",
    "fig": "caption", "figure": "caption", "caption": "caption",
    "table": "table",
    "auth_cont": "authors", "funding": "funding", "ack_fund": "acknowledgements",
    "comp_int": "declarations",
    "ref": "references", "references": "references",
}  # fmt: skip
_HEADING = re.compile(r"(abstract_)?title(_[0-9]+)?")


class Passage(NamedTuple):
    """A paragraph or a heading, with what its file calls it."""

    start: int
    text: str
    type: str
    section_type: str = ""
    section_id: str = ""
    """Tells neighbours of one kind apart, such as two figures."""
    heading: str = ""
    """For a heading that runs on into the text."""


def sections_of(passages: Iterable[Passage], length: int) -> tuple[Section, ...]:
    """Sections that cover a text of `length`; none if no passage says what it is."""
    filled = [passage for passage in passages if passage.text.strip()]
    if not any(passage.type or passage.section_type for passage in filled):
        return ()
    opened: list[tuple[SectionKind, int, str]] = []
    previous = None
    for passage in filled:
        kind = _kind(passage, is_first=not opened)
        heading = passage.heading if passage.text.startswith(passage.heading) else ""
        if kind != "title" and _HEADING.fullmatch(passage.type.lower()):
            heading = passage.text.rstrip()
        place = (kind, passage.section_type, passage.section_id)
        if heading or place != previous:
            opened.append((kind, passage.start if opened else 0, heading))
        previous = place
    ends = [*(start for _, start, _ in opened[1:]), length]
    return tuple(
        Section(kind, start, end, heading)
        for (kind, start, heading), end in zip(opened, ends, strict=True)
    )


def title_of(text: str, sections: Iterable[Section]) -> str:
    """The title section's words, on one line."""
    titles = (text[section.start : section.end] for section in sections if section.kind == "title")
    return " ".join(next(titles, "").split())


def citation_from_id(document_id: str, title: str) -> Citation:
    """PubTator and PubMed's BioC name a paper by its PMID, or by its PMCID.

    A short number is more likely to count the documents.
    """
    return Citation(
        title,
        pmid=document_id if re.fullmatch("[1-9][0-9]{4,8}", document_id) else "",
        pmcid=document_id if re.fullmatch("PMC[0-9]+", document_id) else "",
    )


def _kind(passage: Passage, is_first: bool) -> SectionKind:
    name = passage.type.lower()
    if name.endswith("caption"):
        return "caption"
    if passage.section_type:
        return _KINDS.get(passage.section_type.lower(), "body")
    kind = _KINDS.get(name.partition("_")[0], "body")
    return "body" if kind == "title" and not is_first else kind  # a later title is a heading
