"""Reading PubTator, with the FBK variant's columns and with sections that have names."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from curator_app.corpus.formats import sheet
from curator_app.corpus.formats.passages import Passage, citation_from_id, sections_of, title_of
from curator_app.corpus.identifiers import split_ids
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document
from curator_app.corpus.spans.anchoring import TextLayout, anchor
from curator_app.corpus.spans.raw_mentions import RawMention, offset
from curator_app.files.sources import Source
from curator_app.files.text import counted, decode, excerpt, numbered_lines
from curator_app.notices import Notices

KEY = "pubtator"

_TEXT_LINE = re.compile(r"\ufeff?([^|\t]+)\|([A-Za-z][\w-]{0,30})\|(.*)", re.DOTALL)
_FIRST_LINE = re.compile(r"(?:^|[\r\n])[^|\t\r\n]{1,500}\|[taTA]\|")
_SPACED_MENTION = re.compile(r" *(\S+) +([0-9]{1,15}) +([0-9]{1,15}) +(\S.*)")
_QUOTED_BY_A_SPREADSHEET = re.compile(r'"([^"]*(?:""[^"]*)*)"\t*')
# A named section counts only if another line is about the same document.
_NAMED_SECTION = re.compile(
    r"(?:^|[\r\n])([^|\t\r\n]{1,500})\|(?:title|front|abstract|paragraph|body|text)\|[^\r\n]*+"
    r"[\r\n]+\1(?:\t|\|[A-Za-z][\w-]{0,30}\|)",
    re.IGNORECASE,
)
_FBK_NAME = re.compile("T[0-9]+")
_LIKE_AN_ID = re.compile(r"[0-9:|]|^-\Z")
_NOVELTY = ("Novel", "No")


@dataclass
class _Record:
    id: str
    sections: dict[str, str] = field(default_factory=dict)
    annotations: list[tuple[int, list[str]]] = field(default_factory=list)

    def begins_again(self, section: str) -> bool:
        if section in ("t", "a"):
            return section in self.sections
        return bool(self.annotations) and section == next(iter(self.sections))


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    found = _FIRST_LINE.search(head) or _NAMED_SECTION.search(head)
    # Under a table's header, such a line is a row whose first cell has bars in it.
    return found is not None and not sheet.is_header(head[: found.start()])


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    records = _records(source, inputs.notices)
    records.reverse()
    while records:
        yield _document(records.pop(), source, inputs.notices)


def _records(source: Source, notices: Notices) -> list[_Record]:
    records: list[_Record] = []
    latest: dict[str, _Record] = {}
    early: list[tuple[int, list[str]]] = []
    spaced: list[int] = []
    for number, line in numbered_lines(decode(source.read_bytes())):
        line = _unquoted(line)
        typed = _SPACED_MENTION.fullmatch(line.expandtabs()) if line.count("\t") < 2 else None
        # A mention typed with spaces may have bars between its ids, as a line of text has.
        if not (typed and typed[1] in latest) and (match := _TEXT_LINE.fullmatch(line)):
            name, section = match[1].strip(), match[2].lower()
            record = latest.get(name)
            if record is None or record.begins_again(section):
                record = latest[name] = _Record(name)
                records.append(record)
            # Only the title and the abstract are single; other sections may come again.
            label = section if section not in record.sections else f"{section}|{number}"
            record.sections[label] = match[3]
            continue
        fields = line.split("\t")
        if typed:
            fields = _spaced_fields(typed)
            spaced.append(number)
        if len(fields) < 3:
            notices.set_aside(
                f"set aside {excerpt(line)}: it is no title or abstract, and has no tabs",
                source,
                number,
            )
        else:
            record = latest.get(fields[0].strip())
            (record.annotations if record else early).append((number, fields))
    for number, fields in early:
        if record := latest.get(fields[0].strip()):
            record.annotations.append((number, fields))
        else:
            problem = f"set aside a line about document {excerpt(fields[0])}, which has no text"
            notices.set_aside(problem, source, number)
    if spaced:
        lines = counted(len(spaced), "line")
        notices.repaired(f"took spaces for tabs in {lines}, from here on", source, spaced[0])
    return records


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_BY_A_SPREADSHEET.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _spaced_fields(match: re.Match[str]) -> list[str]:
    """A mention may hold spaces too, so only its length tells where it ends."""
    name, start, end, rest = match.groups()
    length = max(int(end) - int(start), 0)
    if rest[length : length + 1].strip():
        return [name, start, end, *re.split(" {2,}", rest)]
    return [name, start, end, rest[:length], *rest[length:].split(maxsplit=2)]


def _layouts(text: str, sections: Sequence[str]) -> Iterator[TextLayout]:
    yield TextLayout(text)
    if (trimmed := "\n".join(map(str.rstrip, sections))) != text:
        yield TextLayout(trimmed, quirk="do not count the white space that ends a line")
    if len(sections) == 2:
        yield TextLayout(text, [len(sections[0]) + 1], "count from the start of the abstract")


def _document(record: _Record, source: Source, notices: Notices) -> Document:
    sections = dict(sorted(record.sections.items(), key=lambda each: each[0] != "t"))
    text = "\n".join(sections.values())
    if sections.get("a") == "" and list(sections) == ["t", "a"]:
        text = text[:-1]
    raw_mentions, relations = [], []
    for number, fields in record.annotations:
        if len(fields) > 4 and _FBK_NAME.fullmatch(fields[1].strip()):
            fields = [fields[0], *fields[3:5], "".join(fields[5:6]), fields[2], *fields[6:]]
        start, end = offset(fields[1]), offset(fields[2])
        quote, kind, ids = (*fields[3:6], "", "", "")[:3]
        if start is not None and end is not None:
            ids = _unquoted(ids)
            kept: dict[str, Any] = {"ids": ids}
            if any(fields[6:]):
                kept |= {"columns": fields[6:], "quote": quote}
            raw = RawMention(
                [(start, end)], quote, kind, source.name, number, split_ids(ids), {KEY: kept}
            )
            raw_mentions.append(raw)
        elif misplaced := _quote_among(fields[1:], text):
            problem = "its columns are not document, start, end, text, type and concept"
            notices.set_aside(f"set aside {excerpt(misplaced)}: {problem}", source, number)
        elif fields[1][:1].isalpha() and not (end and quote and text.endswith(quote, 0, end)):
            relations.append(fields[1:])
            if sum(bool(_LIKE_AN_ID.search(field)) for field in fields[2:4]) < 2:
                problem = "has no offsets, so it is kept for export as a relation but not curated"
                notices.note(f"{excerpt(' '.join(fields[1:]))} {problem}", source, number)
        else:
            problem = f"set aside {excerpt(quote)}: its start and end are not whole numbers"
            notices.set_aside(problem, source, number)
    layouts = list(_layouts(text, list(sections.values())))
    anchored = anchor(record.id, lambda _: layouts, raw_mentions, notices)
    extras: dict[str, Any] = {
        "relations": relations,
        "prefixed": any("MESH:" in raw.extras[KEY]["ids"] for raw in raw_mentions),
        "holds": {
            "relations": len(relations),
            "extra columns of mentions": sum("columns" in raw.extras[KEY] for raw in raw_mentions),
        },
    }
    labels = [label.partition("|")[0] for label in sections]
    if labels != ["t", "a"]:
        extras["sections"] = labels
    text = anchored.layout.text
    lines = text.split("\n")
    starts = itertools.accumulate((len(line) + 1 for line in lines), initial=0)
    parts = sections_of(map(Passage, starts, lines, labels), len(text))
    citation = citation_from_id(record.id, title_of(text, parts))
    return Document(
        record.id,
        text,
        anchored.mentions,
        source.location,
        {KEY: extras},
        citation=citation,
        sections=parts,
    )


def _quote_among(fields: Sequence[str], text: str) -> str:
    """A field that is in the text, and as long as two neighbouring numbers lie apart."""
    pairs = itertools.pairwise(map(offset, fields))
    lengths = {end - start for start, end in pairs if start is not None and end}
    quotes = (field for field in fields if len(field) in lengths and field not in _NOVELTY)
    return next((quote for quote in quotes if not quote.isdigit() and quote in text), "")
