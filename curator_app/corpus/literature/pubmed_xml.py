"""PubMed's XML: the records of articles and of books."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature.elements import first_text, opening_tags, text_of
from curator_app.corpus.literature.paper_ids import doi_in, pmcid_in, pmid_in, year_in
from curator_app.corpus.literature.paper_text import abstract_documents
from curator_app.corpus.model import Citation, Document
from curator_app.files.sources import Source
from curator_app.files.xml import read_elements

_RECORDS = ("PubmedArticle", "PubmedBookArticle")
_ROOTS = (*_RECORDS, "PubmedArticleSet", "PubmedBookArticleSet")


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return any(tag in _ROOTS for tag in opening_tags(head)[:1])


def read(source: Source, inputs: Inputs) -> list[Document]:
    return abstract_documents(records(source), source, inputs.notices)


def records(source: Source) -> list[tuple[Citation, str]]:
    """Each record's citation and abstract, in the file's order."""
    found = []
    for element in read_elements(source, "PubmedArticle"):
        is_record = element.tag in _RECORDS
        for record in [element] if is_record else element.findall("PubmedBookArticle"):
            found.append((getattr(record, "line", 0), _citation(record), _abstract(record)))
        element.clear()
    found.sort(key=lambda each: each[0])
    return [(citation, abstract) for _, citation, abstract in found]


def _citation(record: Element) -> Citation:
    # Whole paths, because a record also holds the ids of the papers that it cites.
    title = first_text(record, "*/Article/ArticleTitle", "*/ArticleTitle", "*/Book/BookTitle")
    if title in ("", "[Not Available]."):
        title = first_text(record, "*/Article/VernacularTitle") or title
    date = first_text(
        record,
        ".//PubDate/Year",
        ".//PubDate/MedlineDate",
        ".//ArticleDate/Year",
        "*/ContributionDate/Year",
    )
    doi = first_text(
        record, "*/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']"
    )
    return Citation(
        title,
        year_in(date),
        first_text(record, ".//Journal/Title", ".//MedlineTA", "*/Book/BookTitle"),
        pmid_in(first_text(record, "*/PMID")),
        pmcid_in(first_text(record, "*/ArticleIdList/ArticleId[@IdType='pmc']")),
        doi_in(doi),
    )


def _abstract(record: Element) -> str:
    """With its labels as PubMed's other formats have them, so that all give the same text."""
    parts = record.findall(".//Abstract/AbstractText") or record.findall(
        "*/OtherAbstract[1]/AbstractText"
    )
    labelled = ((part.get("Label", ""), text_of(part)) for part in parts)
    return " ".join(
        f"{label}: {text}" if label not in ("", "UNLABELLED") else text for label, text in labelled
    )
