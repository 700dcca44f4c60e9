"""Reading what brat and BioNLP-ST share: a text file, and annotation files beside it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from curator_app.corpus.identifiers import NO_CONCEPT, parse_match
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Document, Span
from curator_app.corpus.spans.anchoring import anchor
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.errors import InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode, excerpt, has_byte_order_mark, numbered_lines

KEY = "standoff"
NO_CONCEPT_MARK = "NoConcept"
BARE_ID_DATABASE = "Local"
"""brat wants a database before every id; this one stands for none."""

_PASSAGE_TYPES = ("Title", "Paragraph")
_SPAN = r"-?[0-9]{1,15}[ \t\xa0]+-?[0-9]{1,15}"
_ENTITY = re.compile(
    rf"(T\S*)[\t ]+([^\t]{{1,200}}?)\s({_SPAN}(?: *; *{_SPAN})*)(?: *\t(.*)| +(.*))?", re.S
)
_BIONLP_LINK = re.compile(r"(N\S*)\s+(\S+) +Annotation:(\S+) +Referent:([^\t]+)(?:\t(.*))?", re.S)
_BRAT_LINK = re.compile(r"(N\S*)\s+(\S+) +(T\S*) +([^\t]+)(?:\t(.*))?", re.S)
_NO_CONCEPT = re.compile(rf"[AM]\S*\s+{NO_CONCEPT_MARK} +(T\S*)\s*")
_MATCH = re.compile(r"[AM]\S*\s+((?:Close|Broad|Narrow|Related)Match) +(T\S*)\s*")
_LIKE_AN_ENTITY = re.compile(rf"\S+\s+[^\s:]+ {_SPAN}(?:[;\s]|\Z)")
_OTHER = re.compile(r"(?:[REAMN#][^\s:]*\t|[REAMN#][0-9]+ +|\*\s+)\S.*", re.S)
_STARTS_A_LINE = re.compile(r"\s*(?:[TREAMN#][^\s:]*\t|[TREAMN#][0-9]+ |\*\s)")
_KINDS = {"R": "relations", "*": "relations", "E": "events", "#": "notes"}


@dataclass(frozen=True)
class StandoffDialect:
    """What differs between brat and BioNLP-ST."""

    name: str
    entity_suffix: str
    link_suffix: str
    attribute_letter: str
    spell_link: Callable[[str, str, str, str], str]
    """From an entity's id, a concept, its label and the resource that it was read under."""
    taxon_prefix: str
    """What stands before a taxon's number, unless the file that was read shows otherwise."""
    splits_at_line_breaks: bool = False

    @property
    def suffixes(self) -> list[str]:
        return list(dict.fromkeys([self.entity_suffix, self.link_suffix]))


def belongs_to(dialect: StandoffDialect, source: Source, inputs: Inputs) -> bool:
    """Whether `source` is one of the dialect's annotation files, or a text beside one."""
    suffix = name_parts(source)[2]
    return suffix in dialect.suffixes or (
        suffix == ".txt" and any(inputs.sibling(source, suffix) for suffix in dialect.suffixes)
    )


def read(dialect: StandoffDialect, source: Source, inputs: Inputs) -> list[Document]:
    stem = name_parts(source)[1]
    files = {
        suffix: file for suffix in dialect.suffixes if (file := inputs.sibling(source, suffix))
    }
    inputs.taken.update(file.location for file in files.values())
    text_file = inputs.sibling(source, ".txt") or inputs.text_of(stem, source)
    if text_file is None:
        if inputs.was_named(source):
            raise InputError(source, f"has no text. Put {stem}.txt beside it.")
        inputs.notices.set_aside(f"set aside the file: there is no {stem}.txt for it", source)
        return []
    inputs.taken.add(text_file.location)
    annotations = _Annotations(dialect, inputs)
    annotations.read(files)
    data = text_file.read_bytes()
    text, raw_mentions = decode(data), annotations.raw_mentions
    anchored = anchor(
        stem, text, raw_mentions, inputs.notices, byte_order_mark=has_byte_order_mark(data)
    )
    passages = [
        [carried.extras[KEY]["id"], carried.type, [list(span) for span in carried.spans]]
        for carried in anchored.carried
    ]
    holds = Counter(_KINDS.get(line[0], "attributes") for _, line in annotations.others)
    kept = {
        "dialect": dialect.name,
        "passages": passages,
        "lines": annotations.others,
        "highest": annotations.highest,
        "holds": {**holds, "passages": len(passages)},
    }
    return [Document(stem, text, anchored.mentions, text_file.location, {KEY: kept})]


def _spans(spelt: str) -> list[Span]:
    return [(int(start), int(end)) for start, end in map(str.split, spelt.split(";"))]


class _Annotations:
    """The lines of one document's annotation files."""

    def __init__(self, dialect: StandoffDialect, inputs: Inputs) -> None:
        self.raw_mentions: list[RawMention] = []
        self.others: list[list[str]] = []
        """The suffix of its file and the line, for each that is carried but not curated."""
        self.highest = 0
        self._dialect = dialect
        self._notices = inputs.notices
        self._by_id: dict[str, RawMention] = {}

    def read(self, files: dict[str, Source]) -> None:
        lines = [
            (suffix, file, number, line.lstrip(" \ufeff"))
            for suffix, file in files.items()
            for number, line in self._whole_lines(file)
        ]
        numbers = (re.match(r"[A-Z#]([0-9]{1,9})\b", line) for *_, line in lines)
        self.highest = max((int(match[1]) for match in numbers if match), default=0)
        # Entities first, since a link may stand before the entity that it names.
        for suffix, file, number, line in sorted(lines, key=lambda each: each[3][:1] != "T"):
            if problem := self._read_line(suffix, file, number, line):
                self._notices.set_aside(f"set aside {excerpt(line)}: {problem}", file, number)
        self._mark_passages(self.raw_mentions)

    def _whole_lines(self, file: Source) -> Iterator[tuple[int, str]]:
        """Some tools quote a mention with the line break in it, and so break its line in two."""
        lines: list[tuple[int, list[str]]] = []
        missing = 0
        for number, line in numbered_lines(decode(file.read_bytes())):
            if len(line) < missing and not _STARTS_A_LINE.match(line):
                lines[-1][1].append(line)
                missing -= len(line)
                continue
            lines.append((number, [line]))
            missing = 0
            if (entity := _ENTITY.fullmatch(line)) and entity[4]:
                missing = sum(end - start for start, end in _spans(entity[3])) - len(entity[4])
        for number, parts in lines:
            if len(parts) > 1:
                self._notices.repaired(
                    "a mention runs over several lines; joined them", file, number
                )
            yield number, " ".join(parts)

    def _read_line(self, suffix: str, file: Source, number: int, line: str) -> str | None:
        if match := _ENTITY.fullmatch(line):
            self._add_entity(match, suffix, file, number)
        elif match := _BIONLP_LINK.fullmatch(line) or _BRAT_LINK.fullmatch(line):
            return self._add_link(match)
        elif (match := _NO_CONCEPT.fullmatch(line)) and match[1] in self._by_id:
            self._by_id[match[1]].ids.append(NO_CONCEPT)
        elif (match := _MATCH.fullmatch(line)) and match[2] in self._by_id:
            raw = self._by_id[match[2]]
            raw.match = raw.extras[KEY]["match"] = parse_match(match[1])
        elif _LIKE_AN_ENTITY.match(line) and line[0] != "T":
            return "it has offsets like a mention, but a mention's id begins with T"
        elif _OTHER.fullmatch(line) and (line[0] != "N" or re.search(r"[ :]E[0-9]", line)):
            self.others.append([suffix, line])
        else:
            return f"it is not a line of the {self._dialect.name} format"
        return None

    def _add_entity(self, match: re.Match[str], suffix: str, file: Source, number: int) -> None:
        name = match[1]
        kept: dict[str, Any] = {"id": name, "suffix": suffix, "links": []}
        quote = match[4] or match[5] or ""
        raw = RawMention(_spans(match[3]), quote, match[2], file.name, number, extras={KEY: kept})
        self.raw_mentions.append(raw)
        if self._by_id.setdefault(name, raw) is not raw:
            kept["id"] = ""
            problem = f"the id {name} is used twice; what refers to it stays with the first"
            self._notices.repaired(problem, file, number)

    def _add_link(self, match: re.Match[str]) -> str | None:
        name, resource, target, spelt, label = match.groups("")
        if target not in self._by_id:
            return f"there is no entity {target}"
        spelt = spelt.strip()
        if match.re is _BRAT_LINK:
            spelt = spelt.removeprefix(f"{BARE_ID_DATABASE}:")
        raw = self._by_id[target]
        raw.ids.append(spelt)
        raw.extras[KEY]["links"].append([name, resource, spelt, label])
        return None

    def _mark_passages(self, raw_mentions: Sequence[RawMention]) -> None:
        passages = [raw for raw in raw_mentions if raw.type in _PASSAGE_TYPES and not raw.ids]
        # In brat a Title may be a person's; it is a heading only beside paragraphs.
        if self._dialect.name != "brat" or any(raw.type == "Paragraph" for raw in passages):
            for raw in passages:
                raw.is_mention = False
