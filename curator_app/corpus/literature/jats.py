"""JATS, the XML in which PubMed Central and publishers give an article's full text."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from curator_app.corpus.credits import with_credits_apart
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.literature.elements import first_text, opening_tags, text_of
from curator_app.corpus.literature.paper_ids import doi_in, pmcid_in, pmid_in, year_in
from curator_app.corpus.literature.paper_text import PaperText
from curator_app.corpus.literature.same_paper import has_full_text
from curator_app.corpus.model import Citation, Document, SectionKind
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.xml import read_elements

_CAPTIONED = ("fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material")
_PARAGRAPHS = ("p", "def-item", "disp-formula", "preformat", "code", "verse-line", "attrib")
_SET_APART = (*_CAPTIONED, "list", "def-list", "boxed-text", "table", "fn")
"""What may lie inside a paragraph without being part of its sentences."""
_HEADING = ("label", "title")
_CREDITS: dict[str, SectionKind] = {
    "ack": "acknowledgements",
    **dict.fromkeys(("financial-disclosure", "supported-by", "funding-information"), "funding"),
    **dict.fromkeys(
        ("bio", "con", "equal", "corresp", "current-aff", "present-address"), "authors"
    ),
    **dict.fromkeys(("author-contribution", "author-contributions"), "authors"),
    **dict.fromkeys(("conflict", "coi-statement", "disclaimer"), "declarations"),
}
"""By an element's tag, or by the type that a section, a note or a footnote is given."""


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    tags = opening_tags(head)
    return "article" in tags[:30] and "front" in tags and "html" not in tags[:1]


def read(source: Source, inputs: Inputs) -> list[Document]:
    documents = articles(source)
    if not documents:
        raise InputError(source, "holds no article with any text. Download it again.")
    for article in documents:
        if not has_full_text(article):
            inputs.notices.note(f"article {article.id} comes without its full text", source)
    return documents


def articles(source: Source) -> list[Document]:
    """Every article in a file, which may be a set of them."""
    documents: list[Document] = []
    for element in read_elements(source, "article"):
        if element.tag == "article":
            document = _document(element, source)
            documents += [document] if document.text else []
            element.clear()
    return documents


def _document(article: Element, source: Source) -> Document:
    citation = _citation(article)
    text = PaperText()
    text.add("title", citation.title)
    for abstract in article.findall("front/article-meta/abstract"):
        _add(text, abstract, "abstract")
    # Reviews and replies come as sub-articles, which are no part of the paper.
    parts = [
        part for part in article if part.tag in ("body", "back", "floats-group", "floats-wrap")
    ]
    for part in parts:
        _add(text, part, "body")
    for references in (
        reference_list for part in parts for reference_list in part.iter("ref-list")
    ):
        text.add_heading("references", first_text(references, "title"))
        for reference in references.findall("ref"):
            forms = reference.find("citation-alternatives")
            text.add(
                "references", text_of(forms[-1] if forms is not None and len(forms) else reference)
            )
    return with_credits_apart(text.document(citation, name_parts(source)[1], source.location))


def _citation(article: Element) -> Citation:
    def id_of(*kinds: str) -> str:
        paths = (f"front/article-meta/article-id[@pub-id-type='{kind}']" for kind in kinds)
        return first_text(article, *paths)

    group = "front/article-meta/title-group"
    titles = (article.find(f"{group}/article-title"), article.find(f"{group}/subtitle"))
    dates = article.findall("front/article-meta/pub-date")
    # PubMed cites the year of the issue, which may follow that of the first copy online.
    dates.sort(key=lambda date: not {"ppub", "print", "collection"} & set(date.attrib.values()))
    years = (year_in(first_text(date, "year")) for date in dates)
    pmcid = id_of("pmcid", "pmc")
    return Citation(
        ": ".join(filter(None, (text_of(title, ("xref", "fn")) for title in titles))),
        next(filter(None, years), None),
        first_text(article, "front/journal-meta//journal-title", "front/journal-meta/journal-id"),
        pmid_in(id_of("pmid")),
        pmcid_in(pmcid) or pmcid_in(f"PMC{pmcid}"),
        doi_in(id_of("doi")),
    )


def _add(text: PaperText, element: Element, kind: SectionKind) -> None:
    if kind in ("body", "acknowledgements"):
        kind = _CREDITS.get(element.get(f"{element.tag}-type", element.tag).lower(), kind)
    if element.tag in _CAPTIONED:
        _add_captioned(text, element)
    elif element.tag == "table":
        for row in element.iter("tr"):
            text.add("table", "\t".join(map(text_of, row)).rstrip())
    elif element.tag in _PARAGRAPHS:
        text.add(kind, text_of(element, _SET_APART))
        for inner in _set_apart(element):
            _add(text, inner, kind)
    elif element.tag != "ref-list":
        if element.find("title") is not None and element.find("ref-list") is None:
            text.add_heading(kind, _joined(element, *_HEADING))
        if element.tag not in _HEADING and element.tag != "object-id":
            has_loose_text = bool((element.text or "").strip())
            if has_loose_text:
                text.add(kind, text_of(element, (*_SET_APART, "title")))
            for child in _set_apart(element) if has_loose_text else element:
                _add(text, child, kind)


def _add_captioned(text: PaperText, element: Element) -> None:
    text.add("caption", _joined(element, "label", "caption"), new_section=True)
    for child in element:
        if child.tag == "table-wrap-foot":
            for note in child:
                text.add("table", text_of(note))
        elif child.tag not in ("label", "caption", "alt-text", "permissions"):
            _add(text, child, "caption")


def _set_apart(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if child.tag in _SET_APART else _set_apart(child)


def _joined(element: Element, *tags: str) -> str:
    return " ".join(filter(None, (text_of(element.find(tag)) for tag in tags)))
