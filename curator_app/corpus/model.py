"""Documents and their mentions, as every layer passes them around."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Span = tuple[int, int]
"""Start and exclusive end, in code points of the untouched source text."""

Status = Literal["open", "accepted", "no-concept", "not-an-entity"]

Match = Literal["exact", "close", "broad", "narrow", "related"]
"""How well a concept fits a text, as in SKOS: `broad` says that the concept is the broader."""

SectionKind = Literal[
    "title", "abstract", "body", "caption", "table",
    "authors", "funding", "acknowledgements", "declarations", "references",
]  # fmt: skip
"""`authors` has their addresses too; `declarations` are competing interests and the licence."""
CONTENT: tuple[SectionKind, ...] = ("title", "abstract", "body", "caption", "table")
"""The sections that tell of a paper's subject."""


@dataclass(frozen=True)
class Curation:
    """What a project knows about a mention, for the formats that can carry it."""

    status: Status
    labels: tuple[str, ...] = ()
    ontology: str = ""
    ontology_version: str = ""
    curator: str = ""
    time: str = ""
    how: str = ""
    flagged: bool = False
    comment: str = ""
    link: dict[str, Any] = field(default_factory=dict, compare=False)
    """The `given`, `predicted`, `confidence` and `proposals` fields of a JSON line."""
    match: Match = "exact"
    unsettled: str = ""
    """Why the decision waits for a curator, if it does: `disputed` or `outdated`."""


@dataclass(frozen=True)
class Mention:
    """Words of a document that name an entity, and the concepts that they are linked to."""

    spans: tuple[Span, ...]
    text: str
    """The text under the spans, joined by one space."""
    type: str
    concepts: tuple[str, ...] = ()
    no_concept: bool = False
    """Someone said that no concept fits, which differs from saying nothing."""
    rejected: tuple[str, ...] = ()
    """Concepts known to be wrong here."""
    curation: Curation | None = None
    extras: dict[str, Any] = field(default_factory=dict, compare=False)
    """JSON values, by format name, that only that format's writer understands."""

    @property
    def labelled(self) -> bool:
        """Whether it has an answer: concepts, or that none fits."""
        return bool(self.concepts) or self.no_concept

    @property
    def match(self) -> Match:
        """How well its concepts fit it."""
        return self.curation.match if self.curation and self.concepts else "exact"

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]


@dataclass(frozen=True)
class Relation:
    """A way in which two concepts can be related, such as "lives in"."""

    name: str
    joins: tuple[tuple[str, str], ...]
    """The pairs of types that it joins: the subject's, then the object's."""
    id: str = ""
    symmetric: bool = False
    """It says the same with its subject and object exchanged."""

    def allows(self, subject_type: str, object_type: str) -> bool:
        """Whether it joins these types, in this order."""
        return (subject_type, object_type) in self.joins or (
            self.symmetric and (object_type, subject_type) in self.joins
        )


@dataclass(frozen=True)
class Statement:
    """That a document says how two concepts are related, or that they are not."""

    relation: str
    subject: str
    """A concept's id, as the document's mentions have it."""
    object: str
    subject_type: str = ""
    """Empty if no mention in the document has the concept."""
    object_type: str = ""
    negated: bool = False
    evidence: tuple[Span, ...] = ()
    """The stretches of text that say so. Some files name none."""
    symmetric: bool = False
    """Its relation is known to be symmetric."""


@dataclass(frozen=True)
class Citation:
    """What identifies a paper. Anything unknown is empty."""

    title: str = ""
    year: int | None = None
    journal: str = ""
    pmid: str = ""
    pmcid: str = ""
    doi: str = ""


@dataclass(frozen=True)
class Section:
    """A stretch of a document's text. A document's sections cover it and do not overlap."""

    kind: SectionKind
    start: int
    end: int
    heading: str = ""
    """The section's text begins with it, if there is one."""


@dataclass(frozen=True)
class Document:
    """A text with its mentions."""

    id: str
    text: str
    mentions: tuple[Mention, ...] = ()
    source: str = field(default="", compare=False)
    """The file it was read from, for messages."""
    extras: dict[str, Any] = field(default_factory=dict, compare=False)
    """JSON values, by format name: notes, passages, infons, and how relations were spelt."""
    pieced: bool = field(default=False, compare=False)
    """Its file shows only parts of the text, so white space stands for the rest."""
    citation: Citation = field(default=Citation(), compare=False)
    sections: tuple[Section, ...] = field(default=(), compare=False)
    """Empty where the file does not say how the text is divided."""
    pages: tuple[int, ...] = field(default=(), compare=False)
    """For a PDF, the offset in the text at which each page begins."""
    cells: Mapping[str, str] = field(default_factory=dict, compare=False)
    """For a sheet's row, every cell under its column's name. Its text is these, joined by tabs."""
    finished: bool = field(default=False, compare=False)
    """A curator has read it through, so what is not marked in it is no mention."""
    organism: int = field(default=0, compare=False)
    """The taxon whose genes a curator has said that it is about; 0 if nobody has."""
    withheld: tuple[Mention, ...] = field(default=(), compare=False)
    """In an export, the mentions that are left out. A relation's id depends on them too."""
    statements: tuple[Statement, ...] = field(default=(), compare=False)
    denied: tuple[Statement, ...] = field(default=(), compare=False)
    """Statements known to be wrong here, or that an export leaves out."""

    def covering_sections(self) -> tuple[Section, ...]:
        """Its sections, or one of the kind `body` where its file did not divide the text."""
        return self.sections or (Section("body", 0, len(self.text)),)

    def kind_at(self, offset: int) -> SectionKind:
        """The kind of the section in which a character lies."""
        sections = self.covering_sections()
        return sections[bisect_right(sections, offset, key=lambda part: part.start) - 1].kind

    def heading_at(self, offset: int) -> str:
        """The last heading before a character, in sections of that character's kind."""
        kind = self.kind_at(offset)
        earlier = (s for s in reversed(self.sections) if s.start <= offset and s.kind == kind)
        return next((section.heading for section in earlier if section.heading), "")


def text_under(text: str, spans: tuple[Span, ...]) -> str:
    """The text of each span, joined by one space."""
    return " ".join(text[start:end] for start, end in spans)
