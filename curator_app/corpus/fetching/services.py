"""The requests that PubMed, Europe PMC and PubTator3 take, and what their replies mean."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from curator_app.corpus.fetching.connection import (
    BadReply,
    Connection,
    Parsed,
    Service,
    ServiceError,
    check_key,
)
from curator_app.corpus.formats.bioc import json_format
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature import jats, pubmed_xml
from curator_app.corpus.literature.elements import first_text, opening_tags
from curator_app.corpus.literature.paper_ids import PaperId, doi_in, pmcid_in, pmid_in, year_in
from curator_app.corpus.literature.paper_text import abstract_document
from curator_app.corpus.model import Citation, Document
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode_head, excerpt
from curator_app.files.xml import read_elements
from curator_app.notices import Notices

# NCBI allows three requests a second, and ten with a key.
PUBMED = Service(
    "PubMed", "https://eutils.ncbi.nlm.nih.gov", "/entrez/eutils", 0.35, takes_post=True
)
PUBMED_WITH_KEY = replace(PUBMED, seconds_between_requests=0.11)
PUBTATOR = Service(
    "PubTator3",
    "https://www.ncbi.nlm.nih.gov",
    "/research/pubtator3-api",
    0.35,
    fails_by_paper=True,
)
EUROPE_PMC = Service("Europe PMC", "https://www.ebi.ac.uk", "/europepmc/webservices/rest", 0.2)
FULL_TEXTS = replace(EUROPE_PMC, failures_before_giving_up=5, fails_by_paper=True)

ADDRESS_VARIABLE, KEY_VARIABLE = "CURATOR_FETCH_FROM", "NCBI_API_KEY"
"""The environment's settings for an address that stands in for all services, and for the key."""

MOST_SEARCH_RESULTS = 9_999
IDS_IN_A_REQUEST = 100
IDS_IN_A_SEARCH = 20


class LiteratureServices:
    """One method for each request. All raise `ServiceError`."""

    def __init__(self, connection: Connection, api_key: str | None) -> None:
        self._connection = connection
        self._api_key = (api_key or "").strip()

    def search(self, query: str) -> tuple[list[str], int, list[str]]:
        """The PMIDs that a query finds, how many there are in all, and the phrases it ignored."""
        parameters = {"term": query, "retmax": str(MOST_SEARCH_RESULTS)}
        return self._pubmed("esearch.fcgi", parameters, _search_result)

    def abstracts(self, pmids: Sequence[str]) -> list[Document]:
        """The records that PubMed has, of those asked for."""
        return self._pubmed("efetch.fcgi", {"id": ",".join(pmids), "retmode": "xml"}, _abstracts)

    def look_up(self, ids: Sequence[PaperId]) -> list[Document]:
        """Europe PMC's records for DOIs and PMCIDs. It has preprints too, which PubMed lacks."""
        terms = (f'DOI:"{id.value}"' if id.kind == "doi" else f"PMCID:{id.value}" for id in ids)
        parameters = {"format": "json", "resultType": "core", "pageSize": "100"}
        parameters["query"] = " OR ".join(terms)
        return self._connection.get(EUROPE_PMC, "search", parameters, _europe_pmc_records)

    def full_text(self, pmcid: str) -> Document | None:
        """None if the article is not open."""
        try:
            return self._connection.get(FULL_TEXTS, f"{pmcid}/fullTextXML", {}, _article)
        except ServiceError as error:
            if error.status == 404:
                return None
            raise

    def annotated(self, pmids: Sequence[str], full: bool) -> dict[str, Document]:
        """PubTator3's own copies of the papers that it knows, with its mentions, by PMID."""
        parameters = {"pmids": ",".join(pmids)} | ({"full": "true"} if full else {})
        try:
            return self._connection.get(
                PUBTATOR, "publications/export/biocjson", parameters, _annotated
            )
        except ServiceError as error:
            if error.status in (400, 404):  # it knows none of them
                return {}
            raise

    def _pubmed(
        self, tool: str, parameters: dict[str, str], parse: Callable[[bytes], Parsed]
    ) -> Parsed:
        key = {"api_key": self._api_key} if self._api_key else {}
        service = PUBMED_WITH_KEY if key else PUBMED
        return self._connection.get(service, tool, {"db": "pubmed", **parameters, **key}, parse)


def _source(service: Service, reply: bytes) -> Source:
    return Source(service.name, "", len(reply), reply)


def _root(service: Service, reply: bytes, *expected: str) -> Element:
    """Errors come under status 200 too: as JSON, as a web page, or as an ERROR element."""
    if reply.lstrip().startswith(b"{"):
        check_key(reply)
        raise BadReply(f"it answered {excerpt(str(_json(reply).get('error', 'with JSON')))}")
    tags = opening_tags(decode_head(reply[:4096]))
    if not tags or tags[0].lower() == "html":
        raise BadReply("it answered with a web page or nothing, not with data")
    try:
        *_, root = read_elements(_source(service, reply), "")
    except InputError as error:
        raise BadReply("its reply is damaged or cut short") from error
    if said := first_text(root, "ERROR"):
        raise BadReply(f"it answered {excerpt(said, 150)}")
    if root.tag not in expected:
        raise BadReply("it answered with something else than was asked for")
    return root


def _json(reply: bytes) -> dict[str, Any]:
    try:
        value = json.loads(reply)
    except (ValueError, RecursionError) as error:
        raise BadReply("its reply is a web page, damaged or cut short") from error
    return value if isinstance(value, dict) else {"PubTator3": value}


def _search_result(reply: bytes) -> tuple[list[str], int, list[str]]:
    root = _root(PUBMED, reply, "eSearchResult")
    pmids = [pmid for element in root.findall("IdList/Id") if (pmid := pmid_in(element.text or ""))]
    count = first_text(root, "Count")
    ignored = root.findall("ErrorList/*") + root.findall("WarningList/QuotedPhraseNotFound")
    return pmids, int(count) if count.isdecimal() else len(pmids), [e.text or "" for e in ignored]


def _abstracts(reply: bytes) -> list[Document]:
    _root(PUBMED, reply, "PubmedArticleSet")
    records = pubmed_xml.records(_source(PUBMED, reply))
    return [abstract_document(citation, abstract, "", "") for citation, abstract in records]


def _europe_pmc_records(reply: bytes) -> list[Document]:
    value = _json(reply)
    try:
        return [_europe_pmc_record(found) for found in value["resultList"]["result"]]
    except (KeyError, TypeError, AttributeError) as error:
        raise BadReply(
            f"it answered {excerpt(str(value.get('errMsg', 'with no list')))}"
        ) from error


def _europe_pmc_record(record: dict[str, Any]) -> Document:
    title, year, pmid, pmcid, doi, abstract = (
        str(record.get(field) or "")
        for field in ("title", "pubYear", "pmid", "pmcid", "doi", "abstractText")
    )
    journal = str(record.get("journalInfo", {}).get("journal", {}).get("title") or "")
    citation = Citation(title, year_in(year), journal, pmid_in(pmid), pmcid_in(pmcid), doi_in(doi))
    return abstract_document(citation, abstract, citation.pmcid, "")


def _article(reply: bytes) -> Document | None:
    if _root(EUROPE_PMC, reply, "article", "pmc-articleset", "errorBean").tag == "errorBean":
        return None
    return next(iter(jats.articles(_source(EUROPE_PMC, reply))), None)


def _annotated(reply: bytes) -> dict[str, Document]:
    value = _json(reply)
    papers = value.get("PubTator3")
    if not isinstance(papers, list) or not all(isinstance(paper, dict) for paper in papers):
        raise BadReply(f"it answered {excerpt(str(value.get('detail', 'with no papers')))}")
    if not papers:
        return {}
    # A full text's own id is its PMCID's number.
    named = [paper | {"id": str(paper.get("pmid") or paper.get("id"))} for paper in papers]
    source = _source(PUBTATOR, json.dumps({"PubTator3": named}).encode())
    try:
        with ExitStack() as stack:
            return {
                paper.id: paper for paper in json_format.read(source, Inputs([], stack, Notices()))
            }
    except InputError as error:
        raise BadReply("its reply is not BioC") from error
