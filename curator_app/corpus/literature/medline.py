"""PubMed's tagged format, once called MEDLINE, which .nbib files hold too."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature.paper_ids import doi_in, pmcid_in, pmid_in, year_in
from curator_app.corpus.literature.paper_text import abstract_documents
from curator_app.corpus.model import Citation, Document
from curator_app.files.sources import Source
from curator_app.files.text import decode, numbered_lines

_FIELD = re.compile(r"(?=.{4}-)([A-Z]{2,4}) *-(?: (.*)|$)")
_FIRST_TAGS = ("PMID", "PMC")
_LINES_BEFORE_FIRST_RECORD = 10

Fields = defaultdict[str, list[str]]


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    tags = [match[1] if (match := _FIELD.match(line)) else "" for _, line in numbered_lines(head)]
    begins = any(tag in (*_FIRST_TAGS, "OWN") for tag in tags[:_LINES_BEFORE_FIRST_RECORD])
    return begins and "TY" not in tags and len(set(tags) - {""}) > 1


def read(source: Source, inputs: Inputs) -> list[Document]:
    records = map(_record, _split(decode(source.read_bytes())))
    return abstract_documents(records, source, inputs.notices)


def _split(text: str) -> Iterator[Fields]:
    fields: Fields = defaultdict(list)
    values: list[str] = []
    previous = 0
    for number, line in numbered_lines(text):
        # Files joined end to end have a byte order mark in the middle.
        if match := _FIELD.match(line.lstrip("\ufeff")):
            tag, after_blank = match[1], number > previous + 1
            is_whole = "TI" in fields or "BTI" in fields
            if (tag == "PMID" and tag in fields) or (
                after_blank and is_whole and (tag in _FIRST_TAGS or tag == "OWN")
            ):
                yield fields
                fields = defaultdict(list)
            values = fields[tag]
            values.append(match[2] or "")
        elif values:
            values[-1] += f" {line}"
        previous = number
    if fields:
        yield fields


def _record(fields: Fields) -> tuple[Citation, str]:
    def first(*tags: str) -> str:
        return next((value for tag in tags for value in fields[tag] if value.strip()), "")

    dois = (
        doi_in(article_id) for article_id in fields["AID"] + fields["LID"] if "[doi]" in article_id
    )
    citation = Citation(
        first("TI", "TT", "BTI"),
        year_in(first("DP", "DEP")),
        first("JT", "TA", "BTI"),
        pmid_in(first("PMID")),
        pmcid_in(first("PMC")),
        next(dois, ""),
    )
    other = first("OAB")
    return citation, first("AB") or ("" if "available from the publisher" in other else other)
