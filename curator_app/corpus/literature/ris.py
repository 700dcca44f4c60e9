"""RIS, as reference managers and bibliographic databases write it."""

from __future__ import annotations

import re

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature.paper_ids import doi_in, pmcid_in, pmid_in, year_in
from curator_app.corpus.literature.paper_text import abstract_documents
from curator_app.corpus.model import Citation, Document
from curator_app.files.sources import Source
from curator_app.files.text import decode, numbered_lines

_START = re.compile(r"(?:^|\r)TY  - ?\w+\s+^[A-Z][A-Z0-9]  -", re.MULTILINE)
# As a web page or a word processor leaves it.
_TYPESET_TAG = re.compile(r"^([A-Z][A-Z0-9])\s\s[-–—]\s")
_LINES_BEFORE_FIRST_RECORD = 10
_TAGS = (
    "TY", "TI", "T1", "CT", "BT", "AB", "N2", "PY", "Y1", "DA", "T2", "JF", "JO", "JA", "J2",
    "DO", "UR", "L2", "L3", "M3", "AN", "C2", "C5", "PM", "DB", "DP", "N1", "U2", "M2", "UK",
)  # fmt: skip
_NOTED_PMID = re.compile(r"\b(?:PMID|PubMed ID):? *([0-9]+)", re.IGNORECASE)
_FROM_PUBMED = re.compile("pubmed|medline|nlm", re.IGNORECASE)


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    lines = [_TYPESET_TAG.sub(r"\1  - ", line) for _, line in numbered_lines(head)]
    return bool(_START.search("\n".join(lines[: _LINES_BEFORE_FIRST_RECORD + 1])))


def read(source: Source, inputs: Inputs) -> list[Document]:
    import rispy

    lines = []
    is_open = False
    for number, line in numbered_lines(decode(source.read_bytes())):
        line = line.lstrip("\ufeff")  # files joined end to end have a mark in the middle
        line = _TYPESET_TAG.sub(r"\1  - ", line)
        if line.startswith("TY  -"):
            if is_open:
                inputs.notices.repaired("the record before this has no ER line", source, number)
                lines.append("ER  -")
            is_open = True
        if is_open:
            lines.append(line)
        is_open = is_open and not line.startswith("ER  -")
    if is_open:  # rispy would drop the record without a word
        inputs.notices.repaired("the last record has no ER line, and may be cut short", source)
    records = rispy.loads(
        "\n".join([*lines, "ER  -"]),
        mapping={tag: tag for tag in _TAGS},
        list_tags=_TAGS[1:],
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    return abstract_documents(map(_record, records), source, inputs.notices)


def _record(fields: dict[str, list[str]]) -> tuple[Citation, str]:
    def first(*tags: str) -> str:
        return next(filter(None, (" ".join(fields.get(tag, ())).strip() for tag in tags)), "")

    def every(*tags: str) -> list[str]:
        return [value for tag in tags for value in fields.get(tag, ())]

    # An accession number is a PMID only in a record from PubMed. Embase has its PMIDs in C5,
    # and Scopus in C2, where EndNote keeps the PMCID.
    database = " ".join(every("DB", "DP"))
    pmids = [
        *every("PM"),
        *(every("AN") if _FROM_PUBMED.search(database) else ()),
        *(every("C5") if "embase" in f"{database} {first('UR')}".lower() else ()),
        *(every("C2") if "scopus" in f"{database} {first('UR')}".lower() else ()),
        *_NOTED_PMID.findall(" ".join(every("N1", "AN", "U2", "M2"))),
        *(address for address in every("UR", "L2") if "/" in address),
    ]
    addresses = (each for each in every("UR", "L2") if "doi.org/" in each)
    citation = Citation(
        first("TI", "T1", "CT", "BT"),
        year_in(first("PY", "Y1", "DA")),
        first("T2", "JF", "JO", "JA", "J2"),
        next(filter(None, map(pmid_in, pmids)), ""),
        pmcid_in(" ".join(every("C2", "AN", "U2", "UR", "L2"))),
        doi_in(" ".join([*every("DO", "L3", "M3"), *addresses])),
    )
    return citation, first("AB", "N2")
