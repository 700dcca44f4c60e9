"""What the labelling tools' records have in common, and the documents that they make."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curator_app.corpus.formats.passages import citation_from_id
from curator_app.corpus.identifiers import looks_like_an_id
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Citation, Document, Span
from curator_app.corpus.spans.anchoring import anchor
from curator_app.corpus.spans.raw_mentions import RawMention, offset
from curator_app.files.json_values import as_text
from curator_app.files.sources import Source
from curator_app.files.text import excerpt
from curator_app.notices import Notices

Record = Mapping[str, Any]

_ID_FIELDS = ("doc_id", "document_id", "id")
_PAPER_FIELDS = ("pmid", "PMID", "pmcid", "PMCID")


@dataclass
class LabelledText:
    """One text of a record, with its mentions."""

    text: str
    mentions: list[RawMention]
    id: str = ""
    paper: str = ""
    """The PMID or PMCID, if the record gives one."""


class TaskFile:
    """The file that is being read, and the place in it that warnings name."""

    def __init__(self, source: Source, notices: Notices) -> None:
        self.source = source
        self._notices = notices
        self._place: tuple[str, int | None] = (source.name, None)
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, tuple[str, int | None]] = {}

    def move_to(self, line: int, record: int | None = None) -> None:
        """A record in a JSON list is named by its number, since one line may hold them all."""
        name = self.source.name
        self._place = (name, line) if record is None else (f"{name}, record {record}", None)

    def set_aside(self, what: str, why: str) -> None:
        """Warn of one thing at the present place."""
        self._notices.set_aside(f"set aside {what}: {why}", *self._place)

    def count(self, what: str, number: int = 1) -> None:
        """Count something for one warning at the end. `what` is a clause in the plural."""
        if number:
            self._counts[what] += number
            self._first_places.setdefault(what, self._place)

    def report(self) -> None:
        """Warn once of each thing that was counted."""
        for what, number in self._counts.items():
            self._notices.note(f"{what} ({number:,})", *self._first_places[what])

    def span(self, start: object, end: object, quote: str = "") -> Span | None:
        """None, with a warning, unless both are whole numbers."""
        first, last = offset(start), offset(end)
        if first is None or last is None:
            name = excerpt(quote) if quote else "a mention"
            self.set_aside(name, "its start and end are not whole numbers")
            return None
        return first, last

    def mentions(
        self, spans: Sequence[Span], quote: str, labels: Sequence[str], ids: Sequence[str] = ()
    ) -> list[RawMention]:
        """A mention for each label that is a type. A label that is an id is their concept."""
        concepts = [*ids, *filter(looks_like_an_id, labels)]
        types = [label for label in labels if not looks_like_an_id(label)] or [""]
        return [RawMention(spans, quote, kind, *self._place, concepts) for kind in types]


def objects(value: object) -> list[Record]:
    """The objects in a list; none if it is anything else."""
    return (
        [member for member in value if isinstance(member, dict)] if isinstance(value, list) else []
    )


def names_in(record: Record) -> tuple[str, str]:
    """The record's id and its paper's, from its own fields or from the data that came with it."""
    holders = [record.get(key) for key in ("data", "meta", "metadata")]

    def first(fields: Sequence[str]) -> str:
        found = (
            as_text(holder.get(name)).strip()
            for holder in (*objects(holders), record)
            for name in fields
        )
        return next(filter(None, found), "")

    return first(_ID_FIELDS), first(_PAPER_FIELDS)


def documents_of_tasks(
    texts: Sequence[LabelledText], file: TaskFile, inputs: Inputs
) -> Iterator[Document]:
    """A document for each text. Records that repeat one, as for several annotators, are joined."""
    joined: dict[tuple[str, str, str], dict[object, RawMention]] = {}
    for task_text in texts:
        mentions = joined.setdefault((task_text.id, task_text.paper, task_text.text), {})
        for raw in task_text.mentions:
            mentions.setdefault((tuple(raw.spans), raw.type, tuple(raw.ids)), raw)
    texts_of_paper = Counter(paper for _, paper, _ in joined)
    stem = name_parts(file.source)[1]
    for number, ((name, paper, text), mentions) in enumerate(joined.items(), 1):
        is_whole_paper = bool(paper) and texts_of_paper[paper] == 1
        name = paper if is_whole_paper else name or f"{paper or stem}-{number}"
        found = anchor(name, text, list(mentions.values()), inputs.notices).mentions
        citation = citation_from_id(paper, "") if is_whole_paper else Citation()
        yield Document(name, text, found, file.source.location, citation=citation)
    file.report()
