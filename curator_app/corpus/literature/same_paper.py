"""When two documents are one paper, and which of their texts to keep."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import astuple, replace

from curator_app.corpus.literature.paper_ids import PaperId, ids_of
from curator_app.corpus.literature.titles import titles_differ
from curator_app.corpus.model import Citation, Document
from curator_app.files.sources import Source
from curator_app.files.text import counted
from curator_app.notices import Notices


def same_paper(first: Citation, second: Citation) -> bool:
    """Judged by the best kind of id that both have: the PMID, else the DOI, else the PMCID.

    Only a PMID is enough alone. The abstracts of one meeting share a DOI, and so may a paper
    and its supplement or a comment on it, so with a DOI or PMCID alone the titles must agree.
    """
    theirs = dict(ids_of(second))
    agreed = {kind: theirs[kind] == value for kind, value in ids_of(first) if kind in theirs}
    if not next(iter(agreed.values()), False):
        return False
    is_sure = "pmid" in agreed or sum(agreed.values()) > 1
    return is_sure or not titles_differ(first.title, second.title)


def is_other_paper(first: Document, second: Document) -> bool:
    """Whether two texts under one id are surely different papers, and not two versions of one."""
    ours, theirs = first.citation, second.citation
    if ids_of(ours) and ids_of(theirs):
        return not same_paper(ours, theirs)
    if ours.title and theirs.title:
        return titles_differ(ours.title, theirs.title)
    return bool(ours.title or theirs.title) and not _share_words(first.text, second.text)


def _share_words(first: str, second: str) -> bool:
    ours, theirs = (set(re.findall(r"\w{4,}", text.lower())) for text in (first, second))
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))


def has_full_text(document: Document) -> bool:
    """Whether it has more than a title and an abstract."""
    return any(section.kind == "body" for section in document.sections)


def fullness(document: Document) -> tuple[bool, bool, bool, int]:
    """Greater for the better text: a full text before an abstract, and XML before a PDF."""
    kinds = {section.kind for section in document.sections}
    return "body" in kinds, not document.pages, "abstract" in kinds, len(document.text)


def merged_citation(first: Citation, second: Citation) -> Citation:
    """The first, with its gaps filled from the second."""
    return Citation(*(a or b for a, b in zip(astuple(first), astuple(second), strict=True)))


def one_paper(first: Document, second: Document) -> Document:
    """Two copies as one: the text that has mentions, else the fuller, with all that both cite."""
    kept = max(first, second, key=lambda copy: (bool(copy.mentions), fullness(copy)))
    # What a database says of a paper is surer than what was read off its first page.
    surer, other = sorted((first, second), key=lambda copy: bool(copy.pages))
    citation = merged_citation(surer.citation, other.citation)
    id = kept.id if kept.mentions else citation.pmid or citation.doi or kept.id
    return replace(kept, id=id, citation=citation)


def without_repeated_papers(
    found: Iterable[tuple[Source, Document]], notices: Notices
) -> list[tuple[Source, Document]]:
    """Each paper once, in the place of its first copy. Copies that both have mentions stay."""
    papers: dict[int, tuple[Source, Document]] = {}
    places: dict[PaperId, list[int]] = {}
    repeats: dict[str, list[str]] = {}
    for number, (source, document) in enumerate(found):
        place, name = number, source.name
        # One record with both ids can join two earlier copies that each had one.
        earlier = {at for id in ids_of(_cited(document)) for at in places.get(id, ())}
        for at in sorted(earlier):
            if at in papers and _can_join(papers[at][1], document):
                other_source, other = papers.pop(at)
                document, place = one_paper(other, document), min(place, at)
                source = other_source if document.source == other.source else source
                repeats.setdefault(name, []).append(document.id)
        papers[place] = source, document
        for id in ids_of(_cited(document)):
            places.setdefault(id, []).append(place)
    for name, ids in repeats.items():
        more = f" and {counted(len(ids) - 1, 'other')}" if len(ids) > 1 else ""
        kept = "kept one copy, the annotated or else the fuller"
        notices.repaired(f"paper {ids[0]}{more} came before; {kept}", name)
    return [papers[place] for place in sorted(papers)]


def _can_join(first: Document, second: Document) -> bool:
    return (
        bool(ids_of(first.citation) or ids_of(second.citation))
        and not (first.mentions and second.mentions)
        and same_paper(_cited(first), _cited(second))
        and not is_other_paper(first, second)  # a file's name may only look like a PMID
    )


def _cited(document: Document) -> Citation:
    """Annotated corpora give a PMID only as the document's id."""
    if document.mentions and len(document.id) > 4 and not ids_of(document.citation):
        return Citation(pmid=document.id)
    return document.citation
