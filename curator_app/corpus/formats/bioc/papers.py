"""A paper's sections and citation, to and from the infons that PubTator3 and BioC-PMC use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from curator_app.corpus.credits import with_credits_apart
from curator_app.corpus.formats.passages import Passage, citation_from_id, sections_of, title_of
from curator_app.corpus.model import Citation, Document, Section, Span
from curator_app.files.json_values import as_text

# For each kind of section: its section_type, and the type of its heading and of its paragraphs.
_TYPES = {
    "title": ("TITLE", "title", "title"),
    "abstract": ("ABSTRACT", "abstract_title_1", "abstract"),
    "body": ("", "title_1", "paragraph"),
    "caption": ("FIG", "fig_title_caption", "fig_caption"),
    "table": ("TABLE", "title", "table"),
    "authors": ("AUTH_CONT", "title", "paragraph"),
    "funding": ("FUNDING", "title", "paragraph"),
    "acknowledgements": ("ACK_FUND", "title", "paragraph"),
    "declarations": ("COMP_INT", "title", "paragraph"),
    "references": ("REF", "title", "ref"),
}
_BODY_TYPES = {
    "introduction": "INTRO", "background": "INTRO", "method": "METHODS", "result": "RESULTS",
    "discussion": "DISCUSS", "conclusion": "CONCL", "case": "CASE",
}  # fmt: skip
_BODY_HEADING = re.compile(rf"[\d.\s]*(?:materials? and )?({'|'.join(_BODY_TYPES)})", re.IGNORECASE)
_CITATION_INFONS = {
    "pmid": "article-id_pmid", "pmcid": "article-id_pmc", "doi": "article-id_doi",
    "year": "year", "journal": "journal", "title": "title",
}  # fmt: skip
# PubTator3 gives a whole reference as the journal, and cuts it off after about 80 characters.
_AFTER_JOURNAL = re.compile(r"[.;] +[12][0-9]{3}\b.*", re.DOTALL)
_DOI_IN_JOURNAL = re.compile(r"doi: ?(10\.\S+?)[.;]?\s")
_JOURNAL_IS_CUT_AT = 78
_PARAGRAPH_END = re.compile(r"\n(?=[^\r\n])")


def read_sections(kept: Mapping[str, Any], text: str) -> tuple[Section, ...]:
    """The sections of a document, from what its reader kept."""
    sections = sections_of((_passage(passage, text) for passage in kept["passages"]), len(text))
    return with_credits_apart(Document("", text, sections=sections)).sections


def _passage(kept: Mapping[str, Any], text: str) -> Passage:
    start, end = kept["span"][0], kept.get("sentences", [kept])[-1]["span"][1]
    kind, section_type, section_id, figure, heading = (
        as_text(kept["infons"].get(key))
        for key in ("type", "section_type", "section_id", "id", "section_title")
    )
    return Passage(start, text[start:end], kind, section_type, section_id or figure, heading)


def read_citation(document_id: str, kept: Mapping[str, Any], title: str) -> Citation:
    """From the first passage's infons, the document's, and PubTator3's own fields."""
    first = kept["passages"][0]["infons"] if kept["passages"] else {}

    def said(*keys: str) -> str:
        holders = (kept["fields"], first, kept["infons"])
        values = (as_text(holder.get(key)).strip() for holder in holders for key in keys)
        return next(filter(None, values), "")

    number = said("article-id_pmc", "pmcid").upper().removeprefix("PMC")
    from_id = citation_from_id(document_id, title)
    id_is_pmid = first.get("type") == "title" and document_id != number
    reference = as_text(first.get("journal"))
    in_reference = _DOI_IN_JOURNAL.search(reference + " " * (len(reference) < _JOURNAL_IS_CUT_AT))
    year = re.search(r"\b[12][0-9]{3}\b", said("year") or as_text(kept["fields"].get("date")))
    return Citation(
        title=said("title") or title,
        year=int(year[0]) if year else None,
        journal=_AFTER_JOURNAL.sub("", said("journal")),
        pmid=said("article-id_pmid", "pmid") or (from_id.pmid if id_is_pmid else ""),
        pmcid=f"PMC{number}" if number.isdigit() else from_id.pmcid,
        doi=said("article-id_doi", "doi") or (in_reference[1] if in_reference else ""),
    )


def citation_infons(document: Document, kept: Mapping[str, Any]) -> dict[str, str]:
    """The parts of the citation that the text, and what was `kept` of a BioC file, do not give."""
    title = title_of(document.text, document.sections)
    known = read_citation(document.id, kept, title) if kept else Citation(title)
    return {
        infon: str(value)
        for field, infon in _CITATION_INFONS.items()
        if (value := getattr(document.citation, field)) and value != getattr(known, field)
    }


def passages_for(document: Document) -> Iterator[dict[str, Any]]:
    """A passage for each heading and paragraph, with one line break between it and the next."""
    inside = {
        match.start()
        for mention in document.mentions
        for match in _PARAGRAPH_END.finditer(document.text, mention.start, mention.end + 1)
    }
    body_type = ""
    for number, section in enumerate(document.sections, 1):
        section_type, heading_type, paragraph_type = _TYPES[section.kind]
        if section.kind == "body":  # a subsection is of its section's type
            named = _BODY_HEADING.match(section.heading)
            section_type = body_type = _BODY_TYPES[named[1].casefold()] if named else body_type
        for place, (start, end) in enumerate(_paragraphs(document.text, section, inside)):
            heading = "" if place else section.heading
            is_heading = bool(heading) and document.text[start:end].rstrip() == heading
            infons = {
                "section_type": section_type,
                "type": heading_type if is_heading else paragraph_type,
                "section_id": str(number),
                "section_title": heading,
            }
            yield {"span": [start, end], "infons": {k: v for k, v in infons.items() if v}}


def _paragraphs(text: str, section: Section, uncut: set[int]) -> Sequence[Span]:
    breaks = _PARAGRAPH_END.finditer(text, section.start, section.end)
    cuts = [line_break.start() for line_break in breaks if line_break.start() not in uncut]
    cuts = [cut for cut in cuts if cut > section.start]
    ends_a_line = section.start < section.end < len(text) and text[section.end - 1] == "\n"
    starts = [section.start, *(cut + 1 for cut in cuts)]
    return list(zip(starts, [*cuts, section.end - ends_a_line], strict=True))
