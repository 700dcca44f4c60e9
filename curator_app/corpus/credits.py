"""Setting apart what a paper says of itself: who wrote it, who paid and who is thanked.

Only the sections change. The text stays as it is, so a paper is the same whoever read it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from curator_app.corpus.model import Document, Section, SectionKind

_NAMES: dict[SectionKind, str] = {
    "acknowledgements": r"acknowledge?ments?(?: (?:and|&) \w+(?: \w+)?)?",
    "funding": r"(?:sources? of )?funding(?: (?:information|statement|sources?|support|details))?"
    r"|financial (?:support|disclosures?)(?: and sponsorship)?|grant (?:support|disclosures?)"
    r"|role of the funding source",
    "authors": r"(?:credit )?author(?:s|ship)?['’]?s? "
    r"(?:contributions?(?: statement)?|details|information|affiliations?|biograph\w+|addresses)"
    r"|contributors|affiliations?|about the authors?|orcid(?: ids?)?"
    r"|(?:address for )?correspondence(?: to)?|corresponding authors?|(?:present|current) address",
    "declarations": r"(?:declarations? of )?(?:competing|conflicts? of|conflicting) "
    r"(?:financial )?interests?(?: statement| disclosures?)?|declarations? of interests?"
    r"|(?:additional information and )?declarations|disclosures?(?: statement)?|disclaimer"
    r"|publisher['’]?s note|copyright|how to cite this article",
}
_LABELS = {
    # A label ends at a mark or before a capital: "Funding for vaccines fell" has none.
    kind: re.compile(rf"[\W\d]*(?i:{names})(?:(?P<alone>\W*$)|\s*[:.|—–]\s|\s+(?=[A-Z][a-z]*\b))")
    for kind, names in _NAMES.items()
}
_OF_AUTHORS = re.compile(r"\w@[\w-]+\.\w|contributed equally to this")
_LICENCE = re.compile(r"©|Copyright\W+[0-9]{4}|(Open Access )?This (is an open.access|article is)")
_LICENSED = re.compile(r"©|Copyright|[Ll]icen[cs]e")
_ADDRESS = re.compile(
    r"Universi|Department|Institut|Faculty|School of|College|Hospital|Laborato|Cent(er|re) "
    r"|Division of|Academy|Ministry"
)
_KEYWORDS = re.compile(r"key[ -]?words?|index terms|subjects?\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}")
_LONGEST_NOTE = 350
"""A longer paragraph of sentences is running text, unless its own label says otherwise."""


class _Line(NamedTuple):
    section: Section
    start: int
    text: str


def with_credits_apart(document: Document) -> Document:
    """The same paper, whose authors, funding and the like are no longer part of its body."""
    lines = [line for section in document.sections for line in _lines(document.text, section)]
    kinds = list(_labelled_kinds(lines, len(document.text)))
    for number in _front_matter(document, lines):
        if kinds[number] in ("body", "declarations"):
            kinds[number] = "authors"
    sections: list[Section] = []
    for (section, start, text), kind in zip(lines, kinds, strict=True):
        is_first = start == section.start
        if sections and sections[-1].kind == kind and not is_first:
            sections[-1] = replace(sections[-1], end=start + len(text))
        else:
            sections.append(Section(kind, start, start + len(text), section.heading * is_first))
    return replace(document, sections=tuple(sections))


def _lines(text: str, section: Section) -> Iterator[_Line]:
    """A section that is left as it is counts as one line."""
    whole, start = text[section.start : section.end], section.start
    is_open = section.kind in ("body", "acknowledgements") and "\n" not in section.heading
    for line in re.findall(r"[^\n]+\n*|\n+", whole) if is_open and whole else [whole]:
        yield _Line(section, start, line)
        start += len(line)


def _labelled_kinds(lines: list[_Line], length: int) -> Iterator[SectionKind]:
    """A heading holds for the rest of its section; in a paper's first half, only for notes."""
    under: SectionKind = "body"
    for section, start, text in lines:
        if start == section.start or (2 * start < length and _is_running_text(text)):
            under = section.kind
        if section.kind not in ("body", "acknowledgements"):
            yield section.kind
            continue
        matches = ((kind, label.match(text)) for kind, label in _LABELS.items())
        kind, label = next(((kind, label) for kind, label in matches if label), (under, None))
        if label and label["alone"] is not None:
            under = kind
        elif label and start == section.start and section.heading == text.strip():
            kind = under  # a heading such as "Funding Gaps in Malaria Control"
        elif not label and _LICENCE.match(text) and _LICENSED.search(text):
            kind = "declarations"
        elif not label and under == "body" and _OF_AUTHORS.search(text) and _is_note(text):
            kind = "authors"
        yield kind


def _front_matter(document: Document, lines: list[_Line]) -> list[int]:
    """The names and addresses on a PDF's first page, which bear no label."""
    if not document.pages:
        return []
    end = next((start for start in document.pages if start), len(document.text))
    page = [line for line in lines if line.start < end]
    opening = next(
        (
            number
            for number, line in enumerate(page)
            if line.section.kind == "abstract"
            or (line.section.kind == "body" and _is_running_text(line.text))
        ),
        0,
    )
    addresses = [
        number
        for number, line in enumerate(page)
        if _ADDRESS.search(line.text) and "," in line.text and _share_of_small(line.text) < 0.4
    ]
    has_abstract = any(line.section.kind == "abstract" for line in page)
    before = range(opening if has_abstract else min(opening, max(addresses, default=0)))
    names = (
        number
        for number in before
        if _is_in_front(page, number)
        and not _KEYWORDS.match(page[number].text)
        and not _KEYWORDS.fullmatch(page[number - 1].text.strip())
    )
    return [*names, *addresses]


def _is_in_front(page: list[_Line], number: int) -> bool:
    """Names, a licence, or one short line between them. A list of highlights is none of these."""

    def is_names(line: _Line) -> bool:
        return _share_of_small(line.text) < 0.6 or bool(_LICENSED.search(line.text))

    is_short = len(page[number].text) < _LONGEST_NOTE / 4
    around = page[max(number - 1, 0) : number + 2 : 2]
    return is_names(page[number]) or (is_short and all(map(is_names, around)))


def _is_running_text(text: str) -> bool:
    return len(text) > _LONGEST_NOTE and _share_of_small(text) > 0.6 and not _LICENSED.search(text)


def _is_note(text: str) -> bool:
    return _share_of_small(text) < 0.6 or len(text) < _LONGEST_NOTE / 2


def _share_of_small(text: str) -> float:
    """Of its words, those in small letters. Names and addresses have few."""
    words = _WORD.findall(re.sub(r"\S*[@/]\S*", "", text))
    return sum(map(str.islower, words)) / len(words) if words else 0
