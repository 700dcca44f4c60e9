"""A table with a row for each paper, and PubMed's CSV, which lacks the abstracts."""

from __future__ import annotations

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature.id_list import offer_to_fetch
from curator_app.corpus.literature.paper_ids import doi_in, pmcid_in, pmid_in, pmid_in_cell, year_in
from curator_app.corpus.literature.paper_text import abstract_documents
from curator_app.corpus.model import Citation, Document
from curator_app.files.sources import Source, is_workbook
from curator_app.files.tables import Row, header_fields, read_table
from curator_app.files.text import excerpt
from curator_app.notices import Notices

_COLUMNS = {
    "title": (
        "title", "article title", "document title", "paper title", "primary title",
        "title primary", "item title", "record title", "ti", "t1", "titre", "titel", "título",
    ),
    "abstract": (
        "abstract", "abstract note", "abstract text", "abstracts", "notes abstract", "ab", "n2",
        "résumé", "zusammenfassung", "resumen", "resumo",
    ),
    "pmid": ("pmid", "pubmed id", "medline pmid", "pubmed", "pmids", "pm"),
    "pmcid": ("pmcid", "pmc id", "pmc"),
    "doi": ("doi", "di", "dois", "item doi", "article doi", "do", "doi link"),
    "year": (
        "year", "publication year", "pub year", "py", "published year", "publication date", "date",
    ),
    "journal": (
        "journal", "journal/book", "source title", "publication title", "periodical full",
        "journal title", "journal name", "source", "so",
    ),
    "id": ("id", "document", "document id", "doc id", "article id"),
    "address": ("url", "link"),
    # With one of these, the rows are mentions in papers.
    "mention": (
        "mention", "mentions", "mention text", "entity", "entities", "entity text", "entity name",
        "entity mention", "surface form", "span text", "term", "text", "start", "start offset",
    ),
}  # fmt: skip


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    if "\0" in head.partition("\n")[0] and not is_workbook(source):
        return False
    fields = header_fields(source, _COLUMNS, ["title"])
    return "mention" not in fields and ("abstract" in fields or fields >= {"pmid", "journal"})


def read(source: Source, inputs: Inputs) -> list[Document]:
    rows = read_table(source, _COLUMNS, ["title"], inputs.notices)
    for row in rows:
        if any(map(str.isdigit, row["pmid"])) and not _citation(row).pmid:
            problem = f"set aside {excerpt(row['pmid'])}, which is no PMID. The paper is kept."
            inputs.notices.set_aside(problem, row.file, row.line)
    pmids = tuple(dict.fromkeys(filter(None, (_citation(row).pmid for row in rows))))
    if not pmids or any(row["abstract"] for row in rows):
        records = ((_citation(row), row["abstract"]) for row in rows)
        return abstract_documents(records, source, inputs.notices, [row["id"] for row in rows])
    offer_to_fetch(source, pmids, inputs)
    return []


def listed_ids(source: Source, notices: Notices) -> list[str] | None:
    """The best id of each row; None if the file is no table with a column of ids."""
    fields = header_fields(source, _COLUMNS)
    if fields.isdisjoint(("pmid", "pmcid", "doi")):
        return None
    ids = []
    for row in read_table(source, _COLUMNS, notices=notices):
        cited = _citation(row)
        if id := cited.pmid or cited.pmcid or cited.doi or row["pmid"] or row["doi"]:
            ids.append(id)
        else:
            notices.set_aside("set aside a row with no PMID, PMCID or DOI", row.file, row.line)
    return ids


def _citation(row: Row) -> Citation:
    return Citation(
        row["title"],
        year_in(row["year"]),
        row["journal"],
        pmid_in_cell(row["pmid"]) or (pmid_in(row["address"]) if "/" in row["address"] else ""),
        pmcid_in(row["pmcid"]),
        doi_in(row["doi"]),
    )
