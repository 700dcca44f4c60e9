"""RIS, as reference managers and bibliographic databases write it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature.paper_ids import doi_in, pmcid_in, pmid_in, year_in
from curator_app.corpus.literature.paper_text import abstract_documents
from curator_app.corpus.literature.titles import ABOUT_A_PAPER
from curator_app.corpus.model import Citation, Document
from curator_app.files.sources import Source
from curator_app.files.text import decode, numbered_lines

# The standard has "TY  - JOUR". Publishers, web pages and word processors vary the spaces and dash.
_TAG = re.compile(r"([^\S\n]*)([A-Z][A-Z0-9])([^\S\n]*)[-–—](?:\s+|$|(?<=  -))")
_LINES_BEFORE_FIRST_RECORD = 30
_TAGS = (
    "TY", "TI", "T1", "CT", "BT", "AB", "N2", "PY", "Y1", "DA", "T2", "JF", "JO", "JA", "J2",
    "DO", "UR", "L2", "L3", "M3", "AN", "C2", "C5", "PM", "DB", "DP", "N1", "U2", "M2", "UK",
    "C3",
)  # fmt: skip
_NOTED_PMID = re.compile(r"\b(?:PMID|PubMed(?: ID)?):? *([0-9]+)", re.IGNORECASE)
_OTHER_PAPER = re.compile(r"\b(?:update|republished|reprint\w*|cite[sd]) (?:in|of|from|by)\b", re.I)
_FROM_PUBMED = re.compile("pubmed|medline|nlm", re.IGNORECASE)


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    lines = list(_standard_lines(head))
    tags = [line[:2] if line[2:5] == "  -" else "" for _, line in lines]
    begins = any(tags[:_LINES_BEFORE_FIRST_RECORD])
    if "TY" in tags[:_LINES_BEFORE_FIRST_RECORD]:
        return len(set(tags) - {""}) > 1
    return begins and "ER" in tags and not {"TI", "T1"}.isdisjoint(tags)


def read(source: Source, inputs: Inputs) -> list[Document]:
    import rispy

    lines = []
    is_open = has_type = False
    for number, line in _standard_lines(decode(source.read_bytes())):
        tag = line[:2] if line[2:5] == "  -" else ""
        if tag == "TY" and has_type:
            inputs.notices.repaired("the record before this has no ER line", source, number)
            lines.append("ER  -")
            is_open = False
        if tag and tag != "ER" and not is_open:  # not every record begins with its type
            lines.append("TY  - GEN")
            is_open = True
        if is_open and tag != "TY":
            lines.append(line)
        is_open = is_open and tag != "ER"
        has_type = is_open and (has_type or tag == "TY")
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


def _standard_lines(text: str) -> Iterator[tuple[int, str]]:
    """A tag is spaced as the standard or as the file's TY line, and so "IL- 6" is none."""
    # Files joined end to end have a mark in the middle.
    lines = [(number, line.lstrip("\ufeff")) for number, line in numbered_lines(text)]
    tags = [_TAG.match(line) for _, line in lines]
    spacings = {(len(tag[1]), len(tag[3])) for tag in tags if tag and tag[2] in ("TY", "ER")}
    for (number, line), tag in zip(lines, tags, strict=True):
        if tag and (len(tag[1]), len(tag[3])) in (*spacings, (0, 2)):
            yield number, f"{tag[2]}  - {line[tag.end() :]}"
        else:
            yield number, line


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
        *filter(None, map(_own_pmid, every("N1", "AN", "U2", "M2", "C3", "PM"))),
        *(address for address in every("UR", "L2") if "/" in address),
    ]
    addresses = (link for link in every("UR", "L2") if "doi.org/" in link)
    citation = Citation(
        first("TI", "T1", "CT", "BT"),
        year_in(first("PY", "Y1", "DA")),
        first("T2", "JF", "JO", "JA", "J2"),
        next(filter(None, map(pmid_in, pmids)), ""),
        pmcid_in(" ".join(every("C2", "AN", "U2", "UR", "L2"))),
        doi_in(" ".join([*every("DO", "L3", "M3"), *addresses])),
    )
    return citation, first("AB", "N2")


def _own_pmid(note: str) -> str:
    """Not that of "Comment on: Toes. 2020. PMID: 123", which is another paper's."""
    noted = _NOTED_PMID.search(note)
    before = note[: noted.start()] if noted else ""
    is_others = ABOUT_A_PAPER.search(before) or _OTHER_PAPER.search(before)
    return noted[1] if noted and not is_others else ""
