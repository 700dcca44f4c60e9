"""Writing what brat and BioNLP-ST share: a text file, and annotation files beside it."""

from __future__ import annotations

import itertools
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from curator_app.corpus.formats.relations import Outgoing, mention_pairs, written_name
from curator_app.corpus.formats.spellings import IdSpellings
from curator_app.corpus.formats.standoff.reader import KEY, NO_CONCEPT_MARK, StandoffDialect
from curator_app.corpus.formats.standoff.relations import stated
from curator_app.corpus.identifiers import TAXON, spells, verdict
from curator_app.corpus.losses import Losses, UniqueNames, dangling
from curator_app.corpus.model import Document, Mention, Span, text_under

_NOT_IN_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[.~\s]|[.\s]\Z')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_FILE_NAME_BYTES = 200
_NOT_IN_LINE = re.compile(r"[\t\r\n]")
_LINE = re.compile(r"[^\r\n]+")
_LINE_BREAK = re.compile(r"[\r\n]")
_SPACE = re.compile(r"\s")
_REFERENCE = re.compile(r"(?<=[ :])[TERAMN][0-9][^\s:]*(?!\S)")


def write(
    dialect: StandoffDialect, documents: Sequence[Document], folder: Path, losses: Losses
) -> None:
    names = UniqueNames(ignore_case=True)
    spellings = IdSpellings(
        (document for document in documents if _is_in(dialect, document)), _read_ids
    )
    for document in documents:
        stem = names.take(_file_stem(document.id))
        if stem != document.id:
            losses.add("changed document ids that cannot be a file's name", document)
        # A reader drops one byte order mark, so a text that starts with one needs another.
        mark = "\ufeff" if document.text.startswith("\ufeff") else ""
        (folder / f"{stem}.txt").write_bytes((mark + document.text).encode())
        for suffix, lines in _Writer(dialect, document, spellings, losses).lines().items():
            (folder / f"{stem}{suffix}").write_bytes(
                "".join(f"{line}\n" for line in lines).encode()
            )


def split_at_line_breaks(text: str, spans: Sequence[Span]) -> tuple[Span, ...]:
    """The spans as brat needs them: a fragment for each line that a mention lies on."""
    lines = (line.span() for start, end in spans for line in _LINE.finditer(text, start, end))
    return tuple(lines) or tuple(spans)


def _is_in(dialect: StandoffDialect, document: Document) -> bool:
    return bool(document.extras.get(KEY, {}).get("dialect") == dialect.name)


def _read_ids(mention: Mention) -> list[str]:
    return [spelt for _, _, spelt, _ in mention.extras.get(KEY, {}).get("links", ())]


def _file_stem(document_id: str) -> str:
    name = unicodedata.normalize("NFC", document_id).encode()[:_FILE_NAME_BYTES]
    stem = _NOT_IN_FILE_NAME.sub("_", name.decode(errors="ignore"))
    return f"_{stem}" if not stem or _WINDOWS_DEVICE.fullmatch(stem) else stem


class _Writer:
    """Ids that were read stay, so that the lines that refer to them still hold."""

    def __init__(
        self, dialect: StandoffDialect, document: Document, spellings: IdSpellings, losses: Losses
    ) -> None:
        self._spellings = spellings
        self._dialect = dialect
        self._document = document
        self._losses = losses
        self._kept = document.extras.get(KEY, {})
        self._is_native = _is_in(dialect, document)
        self._lines: dict[str, list[str]] = {suffix: [] for suffix in dialect.suffixes}
        self._written: dict[str, str] = {}
        self._entities: dict[tuple[tuple[Span, ...], str], str] = {}
        self._outgoing = Outgoing(document)
        first = self._kept.get("highest", 0) + 1
        self._numbers: defaultdict[str, itertools.count[int]] = defaultdict(
            lambda: itertools.count(first)
        )

    def lines(self) -> dict[str, list[str]]:
        passages = self._kept.get("passages", ())
        if self._is_native:
            for name, kind, spans in passages:
                self._entity(self._name("T", name), kind, spans, self._dialect.entity_suffix)
        else:
            self._losses.add("left out passages", self._document, len(passages))
        for mention in self._document.mentions:
            self._mention(mention)
        self._carried_lines()
        self._statements()
        return self._lines

    def _name(self, letter: str, wanted: str = "") -> str:
        name = wanted
        while not name or name in self._written:
            name = f"{letter}{next(self._numbers[letter])}"
        self._written[name] = name
        return name

    def _suffix(self, read_from: str | None, usual: str) -> str:
        return read_from if read_from in self._lines else usual

    def _entity(self, name: str, kind: str, spans: Sequence[Span], suffix: str) -> None:
        if self._dialect.splits_at_line_breaks:
            whole, spans = (
                tuple(map(tuple, spans)),
                split_at_line_breaks(self._document.text, spans),
            )
            self._losses.add("split mentions at line breaks", self._document, spans != whole)
        where = ";".join(f"{start} {end}" for start, end in spans)
        quote = _LINE_BREAK.sub(" ", text_under(self._document.text, tuple(spans)))
        self._lines[suffix].append(f"{name}\t{kind} {where}\t{quote}")

    def _mention(self, mention: Mention) -> None:
        kept = mention.extras.get(KEY, {})
        name = self._name("T", kept.get("id", ""))
        self._entities[mention.spans, mention.type] = name
        for twin in kept.get("twins", ()):
            self._written.setdefault(twin, name)
        kind = self._losses.replace(_SPACE, "_", mention.type, "types", self._document)
        suffix = self._suffix(kept.get("suffix"), self._dialect.entity_suffix)
        self._entity(name, kind, mention.spans, suffix)
        self._links(mention, name, kept.get("links", ()))
        is_suggestion = mention.concepts and mention.curation and mention.curation.status == "open"
        match = kept.get("match", mention.match) if is_suggestion else mention.match
        if match != "exact":
            mark = f"{self._name(self._dialect.attribute_letter)}\t{match.title()}Match {name}"
            self._lines[self._dialect.link_suffix].append(mark)
        if mention.curation and mention.curation.comment:
            self._note(name, mention.curation.comment)

    def _links(self, mention: Mention, entity: str, read: Sequence[Sequence[str]]) -> None:
        lines = self._lines[self._dialect.link_suffix]
        concepts = list(mention.concepts)
        if mention.no_concept:
            concepts = [spelt for _, _, spelt, _ in read if verdict([spelt])[1]][:1]
            if not concepts:
                mark = self._name(self._dialect.attribute_letter)
                lines.append(f"{mark}\t{NO_CONCEPT_MARK} {entity}")
        labels = mention.curation.labels if mention.curation else ()
        for concept, label in zip(concepts, itertools.chain(labels, itertools.repeat(""))):  # noqa: B905
            name, resource, _, old_label = next(
                (link for link in read if spells(link[2], concept)), ("", "", "", "")
            )
            if concept.startswith(f"{TAXON}:"):
                resource = resource or "NCBI_Taxonomy"
            concept = self._spelt(concept, mention)
            concept = self._losses.replace(
                _NOT_IN_LINE, " ", concept, "concept ids", self._document
            )
            label = _NOT_IN_LINE.sub(" ", old_label or label)
            link = self._dialect.spell_link(entity, concept, label, resource)
            lines.append(f"{self._name('N', name)}\t{link}")

    def _spelt(self, concept: str, mention: Mention) -> str:
        if self._is_native and (own := self._spellings.spell(concept, mention, self._document)):
            return own
        number = concept.removeprefix(f"{TAXON}:")
        return concept if number == concept else self._dialect.taxon_prefix + number

    def _note(self, entity: str, comment: str) -> None:
        note = self._losses.replace(_NOT_IN_LINE, " ", comment, "comments", self._document)
        line = f"{self._name('#')}\tAnnotatorNotes {entity}\t{note}"
        self._lines[self._dialect.link_suffix].append(line)

    def _carried_lines(self) -> None:
        carried = [(suffix, *_split(line)) for suffix, line in self._kept.get("lines", ())]
        needs = [(name, _referents(name, body)) for _, name, body, _ in carried]
        dropped = dangling(needs, self._written)
        relations = stated(self._document)
        self._losses.add(
            "left out relations, events, attributes and notes whose mentions are not exported",
            self._document,
            len(dropped),
        )
        refused = {n for n, relation in relations.items() if self._outgoing.refuses(relation)}
        others = [(name, [""] if n in refused else ids) for n, (name, ids) in enumerate(needs)]
        dropped = dangling(others, self._written)
        for number, (suffix, name, body, free_text) in enumerate(carried):
            if number not in dropped:
                self._outgoing.note_written(relations.get(number))
                body = _REFERENCE.sub(lambda match: self._written.get(match[0], match[0]), body)
                lines = self._lines[self._suffix(suffix, self._dialect.link_suffix)]
                lines.append(f"{name}\t{body}{free_text}")

    def _statements(self) -> None:
        """A relation here joins two mentions, and so all the concepts of both."""
        document, lines = self._document, dict[str, int]()
        for statement in self._outgoing.unwritten():
            pairs = mention_pairs(statement, document)
            self._losses.add(
                "left out statements whose mentions are not exported", document, not pairs
            )
            for pair in pairs:
                subject, object = (self._entities[end.spans, end.type] for end in pair)
                body = f"{written_name(statement)} Arg1:{subject} Arg2:{object}"
                lines[body] = lines.get(body, math.prod(len(end.concepts) for end in pair)) - 1
        wider = sum(unstated > 0 for unstated in lines.values())
        self._losses.add(
            "wrote relations that take in further concepts of their mentions", document, wider
        )
        self._lines[self._dialect.link_suffix] += [f"{self._name('R')}\t{body}" for body in lines]


def _referents(name: str, body: str) -> list[str]:
    # An attribute's value may look like an id, as the tumour stage T2 does.
    return _REFERENCE.findall(body)[: 1 if name[0] in "AMN" else None]


def _split(line: str) -> tuple[str, str, str]:
    """A line's id, its body, and the free text after it with its tab."""
    name, rest = line.split(maxsplit=1)
    body, tab, free_text = rest.partition("\t")
    return name, body, tab + free_text
