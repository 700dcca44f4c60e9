"""PMIDs, PMCIDs and DOIs, in the many ways that people and programs write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from curator_app.corpus.model import Citation

_DOI = re.compile(r"(?<![0-9])10\.[0-9]{4,9}(?:\.[0-9]+)*/[^\s\"“”]+")
_DOI_LIST_MARK = re.compile(r"[,;|](?=\S{0,20}10\.[0-9]{4,9}/|PM|[0-9]{5,9}(?:[,;|]|$))", re.I)
_PAGE_OF_PAPER = re.compile(r"([?#].*|/(full|abstract|e?pdf)/?|(v[0-9]+)?\.full.*|\.pdf)$")
_BRACKETS = {")": "(", "]": "[", ">": "<", "}": "{"}
_PMCID = re.compile(r"PMC ?([0-9]{1,9})(?![0-9])", re.IGNORECASE)
# A spreadsheet may have made the number a decimal.
_PMID = re.compile(r"(?:(?:pmid|pubmed|medline)\W{0,3})?0*([1-9][0-9]{0,8})(?:\.0)?", re.IGNORECASE)
_IN_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[,.' ][0-9]{3})+")
_PUBMED_ADDRESS = re.compile(
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov|/pubmed|europepmc\.org/\w+/med)/([1-9][0-9]{0,8})\b", re.I
)
_LABEL = re.compile(r"\b(pmids?|pmcids?|dois?|pubmed(\s+ids?)?|and)(\s*:|\s+|$)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^[ \t]*[0-9]{1,3}[.)][ \t]+(?=\S)", re.MULTILINE)
_YEAR = re.compile(r"(?<![0-9])(1[6-9]|20)[0-9]{2}(?![0-9])")


class PaperId(NamedTuple):
    """One id in its normal spelling. `kind` names the field of `Citation` that holds it."""

    kind: Literal["pmid", "pmcid", "doi"]
    value: str


def doi_in(text: str) -> str:
    """The first DOI in `text`, in lower case and without an address or closing punctuation."""
    return next(dois_in(text), "")


def dois_in(text: str) -> Iterator[str]:
    """Every DOI in `text`, spelt as by `doi_in`."""
    text = unquote(text)
    for match in _DOI.finditer(text):
        doi = match[0].lower()
        if text[: match.start()].endswith("/"):
            doi = _PAGE_OF_PAPER.sub("", doi)
        while doi[-1] in ".,;:'’/" or (
            doi[-1] in _BRACKETS and doi.count(doi[-1]) > doi.count(_BRACKETS[doi[-1]])
        ):
            doi = doi[:-1]
        if "/" in doi:
            yield doi


def pmid_in(text: str) -> str:
    """The PMID that `text` is, or that a PubMed address in it names."""
    match = _PMID.fullmatch(text.strip()) or _PUBMED_ADDRESS.search(text)
    return match[1] if match else ""


def pmid_in_cell(cell: str) -> str:
    """As `pmid_in`, also where a spreadsheet has grouped the digits in thousands."""
    cell = unicodedata.normalize("NFKC", cell).strip()
    return pmid_in(re.sub(r"\D", "", cell) if _IN_THOUSANDS.fullmatch(cell) else cell)


def pmcid_in(text: str) -> str:
    """The first PMCID in `text`, with its PMC."""
    match = _PMCID.search(text)
    return f"PMC{match[1]}" if match else ""


def year_in(text: str) -> int | None:
    """The year of a date in any spelling."""
    match = _YEAR.search(text)
    return int(match[0]) if match else None


def ids_of(citation: Citation) -> list[PaperId]:
    """The ids that a citation has, best first."""
    ids = (
        PaperId("pmid", pmid_in(citation.pmid)),
        PaperId("doi", doi_in(citation.doi)),
        PaperId("pmcid", pmcid_in(citation.pmcid)),
    )
    return [paper_id for paper_id in ids if paper_id.value]


def parse_paper_ids(pasted: str) -> tuple[list[PaperId], list[str]]:
    """The ids in a pasted list, each once and in order, and the words that are no id."""
    ids: list[PaperId] = []
    others: list[str] = []
    pasted = re.sub(r"(?i)\bPMC +(?=[0-9])", "PMC", _LIST_NUMBER.sub("", pasted))
    for word in _DOI_LIST_MARK.sub(" ", _LABEL.sub(" ", pasted)).split():
        if doi := doi_in(word):
            ids.append(PaperId("doi", doi))
            continue
        for part in (part.strip(".\"'()[]<>•*-") for part in re.split("[,;|]", word)):
            if pmid := pmid_in(part):
                ids.append(PaperId("pmid", pmid))
            elif pmcid := pmcid_in(part):
                ids.append(PaperId("pmcid", pmcid))
            elif part:
                others.append(part)
    return list(dict.fromkeys(ids)), list(dict.fromkeys(others))
