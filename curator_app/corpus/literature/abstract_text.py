"""What PubMed saves as "Abstract (text)": paragraphs with no tags, in a fixed order."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.literature.paper_ids import doi_in, pmcid_in, year_in
from curator_app.corpus.literature.paper_text import abstract_documents, one_line
from curator_app.corpus.model import Citation, Document
from curator_app.files.sources import Source
from curator_app.files.text import decode, numbered_lines

_NUMBER = re.compile(r"[0-9]+[.:] ")
_JOURNAL = re.compile(r"([^\n]{2,200}?)\. ((?:1[6-9]|20)[0-9]{2})\b")
_IDS = re.compile(r"(?:DOI: \S+ )?(?:PMCID: \S+ )?PMID: ([0-9]+)(?: \[[^\]]*\])?")
_BOOK = re.compile(r"In: (?:.*?editors?\. )?([^.\[]+)")
_NAME = r"[^,;:.]{1,60} [^\Wa-z\d]{1,4}(?: Jr| Sr| [0-9]\w\w)?(?:\([0-9#]+\))*"
_AUTHORS = re.compile(rf"{_NAME}(?:[,;] |\.$)|\[No authors listed\]|[^.]*\(1\)[.;]")
_GROUP_AUTHOR = re.compile(r"[^.:]{1,150}\.")
_NO_ABSTRACT = re.compile(
    r"Author information:|Collaborators:|\[Article in |Copyright\b|©|\(c\) ?[0-9]{4}|Publisher:"
    r"|Published by |This article is protected|Conflict of interest statement|In: "
    r"|(Comment|Erratum|Update|Retraction|Republished|Expression of concern) (in|on|of|for|from)\b"
)


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    paragraphs = list(_paragraphs(head))
    return any(map(_IDS.fullmatch, paragraphs[2:])) and _begins_record(paragraphs[0])


def read(source: Source, inputs: Inputs) -> list[Document]:
    records = []
    pending: list[str] = []
    for paragraph in _paragraphs(decode(source.read_bytes())):
        if ids := _IDS.fullmatch(paragraph):
            records.append(_record(pending, ids[1], paragraph))
            pending = []
        elif pending or _begins_record(paragraph):  # a statement of interests follows the ids
            pending.append(paragraph)
    if pending:
        problem = "set aside the last record, which has no PMID line. The file may be cut short."
        inputs.notices.set_aside(problem, source)
    return abstract_documents(records, source, inputs.notices)


def _begins_record(paragraph: str) -> bool:
    is_citation = bool(_NUMBER.match(paragraph) or _JOURNAL.match(paragraph))
    return is_citation and not _NO_ABSTRACT.match(paragraph)


def _paragraphs(text: str) -> Iterator[str]:
    lines: list[str] = []
    previous = 0
    for number, line in numbered_lines(text):
        if lines and number > previous + 1:
            yield one_line(" ".join(lines))
            lines = []
        lines.append(line)
        previous = number
    if lines:
        yield one_line(" ".join(lines))


def _record(paragraphs: list[str], pmid: str, ids: str) -> tuple[Citation, str]:
    first, *rest = [paragraph for paragraph in paragraphs if paragraph != "RETRACTED ARTICLE"] or [
        ""
    ]
    first = first[number.end() :] if (number := _NUMBER.match(first)) else first
    book = next(filter(None, map(_BOOK.match, rest[:3])), None)
    if not book and (cited := _JOURNAL.match(first)) and rest:
        title, journal, year = rest.pop(0), cited[1], year_in(cited[2])
    else:  # a book or a chapter begins with its title
        title, journal, year = first, book[1] if book else "", year_in(book.string if book else "")
    rest = [paragraph for paragraph in rest if not _NO_ABSTRACT.match(paragraph)]
    if rest and (_AUTHORS.match(rest[0]) or _GROUP_AUTHOR.fullmatch(rest[0])):
        del rest[0]
    return Citation(title, year, journal, pmid, pmcid_in(ids), doi_in(ids)), " ".join(rest)
