"""PubTator: a title line, an abstract line, then a line for each mention and relation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curator_app.corpus.identifiers import NO_CONCEPT, respelt, says_the_same, split_ids
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.losses import Losses, UniqueNames
from curator_app.corpus.model import Document, Mention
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
_LINE_ENDS = re.compile(r"[\r\n]")
_NOT_IN_FIELD = re.compile(r"[\t\r\n]")
_NOT_IN_ID = re.compile(r"[|\t\r\n\ufeff]|^\s|\s\Z")


@dataclass
class _Record:
    id: str
    sections: dict[str, str] = field(default_factory=dict)
    annotations: list[tuple[int, list[str]]] = field(default_factory=list)


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return bool(_FIRST_LINE.search(head))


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
        if match := _TEXT_LINE.fullmatch(line):
            name, section = match[1].strip(), match[2].lower()
            record = latest.get(name)
            if record is None or (section in "ta" and section in record.sections):
                record = latest[name] = _Record(name)
                records.append(record)
            # Only the title and the abstract are single; other sections may come again.
            label = section if section not in record.sections else f"{section}|{number}"
            record.sections[label] = match[3]
            continue
        fields = line.split("\t")
        if len(fields) < 3 and (match := _SPACED_MENTION.fullmatch(line.expandtabs())):
            fields = _spaced_fields(match)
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
        elif fields[1][:1].isalpha() and not (end and quote and text.endswith(quote, 0, end)):
            relations.append(fields[1:])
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
    if list(sections) != ["t", "a"]:
        extras["sections"] = [label.partition("|")[0] for label in sections]
    return Document(
        record.id, anchored.layout.text, anchored.mentions, source.location, {KEY: extras}
    )


def write(documents: Sequence[Document], path: Path, losses: Losses) -> None:
    names = UniqueNames()
    written: dict[tuple[str, str], str] = {}
    with path.open("w", encoding="utf-8", newline="") as stream:
        for document in documents:
            key = (document.id, document.text)
            if key not in written:
                name = losses.replace(_NOT_IN_ID, "_", document.id, "document ids", document)
                written[key] = names.take(name or "_")
            stream.writelines(f"{line}\n" for line in _lines(document, written[key], losses))
            stream.write("\n")


def _lines(document: Document, name: str, losses: Losses) -> Iterator[str]:
    kept = document.extras.get(KEY, {})
    labels = kept.get("sections", ["t", "a"])
    sections = document.text.split("\n", len(labels) - 1)
    if "sections" not in kept and not any(sections[1:]):
        sections = [document.text, ""]
    for label, section in zip(labels, sections, strict=False):
        yield f"{name}|{label}|{losses.replace(_LINE_ENDS, ' ', section, 'texts', document)}"
    for mention in document.mentions:
        yield "\t".join([name, *_fields(mention, document, losses)])
    for relation in kept.get("relations", ()):
        yield "\t".join([name, *relation])


def _fields(mention: Mention, document: Document, losses: Losses) -> list[str]:
    if len(mention.spans) > 1:
        losses.add("wrote discontinuous mentions as one span from start to end", document)
    quote = _NOT_IN_FIELD.sub(" ", document.text[mention.start : mention.end])
    kept = mention.extras.get(KEY, {})
    ids, columns = kept.get("ids", "").strip(), kept.get("columns", [])
    read = split_ids(ids)
    unchanged = says_the_same(read, mention.concepts, mention.no_concept)
    if not unchanged:
        prefixed = document.extras.get(KEY, {}).get("prefixed", False)
        spelt = [respelt(each, read, lambda id: _spell(id, prefixed)) for each in mention.concepts]
        ids = "|".join(spelt) or (NO_CONCEPT if mention.no_concept else "")
        ids = losses.replace(_NOT_IN_FIELD, " ", ids, "concept ids", document)
        if spelt and split_ids(ids) != spelt:
            losses.add("wrote concept ids that hold a separator and will read as several", document)
    # A composite's parts stand in the order of its ids, so they hold only for those ids.
    if columns and "|" in columns[0] and not (unchanged and kept["quote"] == quote):
        losses.add("left out the parts of composite mentions that were changed", document)
        columns = []
    kind = losses.replace(_NOT_IN_FIELD, " ", mention.type, "types", document)
    return [str(mention.start), str(mention.end), quote, kind, ids, *columns]


def _spell(concept: str, prefixed: bool) -> str:
    concept = concept.removeprefix("NCBITaxon:")
    return concept if prefixed else concept.removeprefix("MESH:")
