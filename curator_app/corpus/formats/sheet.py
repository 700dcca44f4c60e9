"""A CSV, TSV or XLSX table with a row for each mention."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from curator_app.corpus.identifiers import NO_CONCEPT, parse_match, split_ids
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Curation, Document, Mention, Span
from curator_app.corpus.spans.contexts import documents_from_contexts, find_in
from curator_app.corpus.spans.mention_lists import (
    ListedMention,
    documents_of,
    on_one_line,
    parse_status,
    status_of,
)
from curator_app.corpus.spans.raw_mentions import RawMention, offset
from curator_app.errors import InputError
from curator_app.files.sources import Source, is_workbook
from curator_app.files.tables import Row, fields_in, header_fields, read_table, write_table
from curator_app.files.text import excerpt

KEY = "sheet"

_CURATION_COLUMNS = ("ontology", "ontology_version", "curator", "time", "how")
_CURATION_FIELDS = {"status", "labels", *_CURATION_COLUMNS, "flagged", "comment", "unsettled"}
_FIRST_COLUMNS = (
    "document", "start", "end", "spans", "text", "type", "status", "concepts", "labels",
    "rejected", *_CURATION_COLUMNS, "flagged", "comment", "context", "context_start",
)  # fmt: skip
HEADER = (*_FIRST_COLUMNS, "match", "unsettled")
"""An export's own columns. Those of an imported sheet stand before `match`."""
_COLUMNS = {name: (name,) for name in HEADER} | {
    "mention": (
        "mention", "mentions", "mention text", "entity mention", "entity text", "entity name",
        "entity", "entities", "surface form", "surface", "span text", "term", "terms", "phrase",
        "string", "query", "name", "names",
    ),
    "context": (
        "context", "sentence", "passage", "snippet", "paragraph", "document text", "abstract",
        "context sentence",
    ),
    "left": ("left context", "context left", "context before", "text before"),
    "right": ("right context", "context right", "context after", "text after"),
    "document": (
        "document", "document id", "doc", "doc id", "pmid", "pubmed id", "pmcid", "article",
        "article id", "file", "file name",
    ),
    "start": ("start", "begin", "start offset", "offset start", "start char", "offset"),
    "end": ("end", "stop", "end offset", "offset end", "end char"),
    "type": ("type", "entity type", "mention type", "category", "class"),
    "concepts": (
        "concepts", "concept id", "concept ids", "identifier", "identifiers", "curie",
        "ontology id", "term id", "entity id", "mesh id", "mesh", "cui", "taxon id", "tax id",
        "species id", "concept",
    ),
    "id": ("id", "ids"),
    "title": ("title",),
}  # fmt: skip
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_CONCEPT_ID = re.compile(r"[A-Za-z_]+:\S+|[CD][0-9]{6,}")
_PROSE_CHARACTERS = 200
_CONTEXT_CHARACTERS = 80
_YES = ("yes", "y", "true", "1", "x")


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    is_table = is_workbook(source) or name_parts(source)[2] in _TABLE_SUFFIXES
    if is_table and inputs.was_named(source):
        return source.size > 0
    if not is_table and "\0" in head.partition("\n")[0]:
        return False
    return may_list_mentions(source) if is_table else is_header(head)


def is_header(head: str) -> bool:
    """Whether these first lines of a file hold the header of a sheet of mentions."""
    fields = fields_in(head, _COLUMNS)
    # Prose may have a line that is the one word "Name", but hardly a row of headers.
    first_line = head.lstrip().partition("\n")[0].strip().lower()
    return first_line in ("mention", "mentions") or (
        len(fields) > 1 and not fields.isdisjoint(("mention", "text"))
    )


def may_list_mentions(source: Source) -> bool:
    """Whether a table can be read as a sheet of mentions."""
    return _lists_anything(header_fields(source, _COLUMNS))


def plainly_lists_mentions(source: Source) -> bool:
    """A sheet of samples may have a column "name" too, but no "mention", offsets or contexts."""
    fields = header_fields(source, _COLUMNS)
    is_placed = not fields.isdisjoint(("context", "left", "spans")) or fields >= {"start", "end"}
    headed = header_fields(source, {"mention": _COLUMNS["mention"][:4]})
    return bool(headed) or (is_placed and _lists_anything(fields))


def _lists_anything(fields: set[str]) -> bool:
    return bool(fields & {"mention", "text", "context"}) or fields >= {"document", "start", "end"}


def read(source: Source, inputs: Inputs) -> Iterable[Document]:
    if not may_list_mentions(source):
        raise InputError(
            source,
            'has no column headed "Mention". Put that word above the mentions, '
            'and "Context" above their sentences if it has any. '
            "Or name the columns to map, with --column.",
        )
    rows = read_table(source, _COLUMNS, notices=inputs.notices)
    if not rows:
        raise InputError(source, "has a header but no rows. Add the mentions under it.")
    layout = _Columns(rows)
    listed = [each for row in rows if (each := layout.listed(row, inputs))]
    if _count_in_documents(listed, "context_start" in rows[0], source, inputs):
        documents = documents_of(listed, source, inputs)
    else:
        documents = documents_from_contexts(listed, source, inputs)
    return map(_with_holdings, documents)


def _count_in_documents(
    listed: Sequence[ListedMention], has_context_start: bool, source: Source, inputs: Inputs
) -> bool:
    """Whether the offsets count from the start of a document, and not of the row's context.

    If so, each context is given its place; if they count from an unnamed one, they are dropped.
    """
    placed = [entry for entry in listed if entry.raw.spans]
    beyond = sum(entry.raw.spans[-1][1] > len(entry.context) + 1 for entry in placed)
    if not placed or not (has_context_start or beyond * 2 > len(placed)):
        return False
    if not _most(bool(entry.document) for entry in placed):
        for entry in placed:
            entry.raw.spans = []
        return False
    for entry in placed if not has_context_start else ():
        found = next(find_in(entry.context, entry.raw.quote), None)
        entry.context_start = entry.raw.spans[0][0] - found[0] if found else -1
    return True


def _with_holdings(document: Document) -> Document:
    cells = sum(
        len(mention.extras[KEY]["cells"]) for mention in document.mentions if KEY in mention.extras
    )
    holds = {KEY: {"holds": {"cells of a sheet's other columns": cells}}}
    return replace(document, extras=holds) if cells else document


class _Columns:
    """What the columns mean, where that depends on what they hold."""

    def __init__(self, rows: Sequence[Row]) -> None:
        first = rows[0]
        text_is_prose = "mention" in first or _most(map(_holds_prose, rows))
        self._quote = "mention" if text_is_prose else "text"
        self._context = "text" if text_is_prose and "context" not in first else "context"
        self._lists_texts = self._quote not in first and "start" not in first
        ids_are_concepts = _most(bool(_CONCEPT_ID.match(row["id"])) for row in rows if row["id"])
        self._concepts = "id" if ids_are_concepts and "concepts" not in first else "concepts"
        self._document = "id" if self._lists_texts and "document" not in first else "document"
        unused = {"mention", "text", "id", "title"} - {self._quote, self._context, self._concepts}
        # A concordance has the words on either side of the mention in columns of their own.
        self._has_sides = self._context not in first and "start" not in first
        self._used = _COLUMNS.keys() - unused - (set() if self._has_sides else {"left", "right"})

    def listed(self, row: Row, inputs: Inputs) -> ListedMention | None:
        context = row.raw(self._context)
        spans = _spans(row, len(row[self._quote]))
        if spans is None:
            problem = f"set aside {excerpt(row[self._quote])}: its offsets are not whole numbers"
            inputs.notices.set_aside(problem, row.file, row.line)
            return None
        if self._lists_texts:
            context = "\n".join(filter(None, [row["title"], context]))
        elif not spans and not row[self._quote]:
            inputs.notices.set_aside("set aside a row with no mention", row.file, row.line)
            return None
        elif self._has_sides and not spans and (row["left"] or row["right"]):
            before = f"{row['left']} ".lstrip()
            context = f"{before}{row[self._quote]} {row['right']}".rstrip()
            spans = [(len(before), len(before) + len(row[self._quote]))]
        length = sum(end - start + 1 for start, end in spans) - 1
        quote = row.raw(self._quote) if len(row.raw(self._quote)) == length else row[self._quote]
        raw = RawMention(
            spans, quote, row["type"], row.file, row.line, split_ids(row[self._concepts])
        )
        raw.rejected = tuple(filter(None, split_ids(row["rejected"])))
        raw.curation = _curation(row)
        if raw.curation and raw.curation.status == "no-concept":
            raw.ids = [NO_CONCEPT]
        used = self._used if raw.curation else self._used - _CURATION_FIELDS
        raw.match = parse_match(row["match"])
        used = used if raw.match else used - {"match"}
        if cells := row.others(used):
            raw.extras[KEY] = {"cells": cells}
        return ListedMention(row[self._document], raw, context, offset(row["context_start"]) or 0)


def _most(answers: Iterable[bool]) -> bool:
    votes = list(answers)
    return sum(votes) * 2 > len(votes)


def _holds_prose(row: Row) -> bool:
    start, end, length = offset(row["start"]), offset(row["end"]), len(row.raw("text"))
    if start is None or end is None:
        return length > _PROSE_CHARACTERS
    return length >= end and length > end - start + 1


def parse_spans(cell: str) -> list[Span] | None:
    """From `0 5;15 21`, or those numbers with other marks between them."""
    numbers = [int(digits) for digits in re.findall("[0-9]{1,15}", cell)]
    return None if len(numbers) % 2 else list(zip(numbers[::2], numbers[1::2], strict=True))


def _spans(row: Row, quote_length: int) -> list[Span] | None:
    """Empty where the row gives none; None where they cannot be read."""
    spans = parse_spans(row["spans"])
    if not row["start"] or (spans and len(spans) > 1):
        return spans
    start = offset(row["start"])
    if start is None:
        return None
    end = offset(row["end"]) if row["end"] else start + quote_length
    return None if end is None else [(start, end)]


def _curation(row: Row) -> Curation | None:
    status = parse_status(row["status"])
    if status is None:
        return None
    labels = tuple(row["labels"].split("|")) if row["labels"] else ()
    ontology, version, curator, time, how = (row[column] for column in _CURATION_COLUMNS)
    flagged = row["flagged"].lower() in _YES
    return Curation(
        status,
        labels,
        ontology,
        version,
        curator,
        time,
        how,
        flagged,
        row.raw("comment"),
        unsettled=row["unsettled"],
    )


def write(format: str, documents: Sequence[Document], path: Path, losses: Losses) -> None:
    pairs = [(document, mention) for document in documents for mention in document.mentions]
    others = list(dict.fromkeys(name for _, mention in pairs for name in _other_cells(mention)))
    doubts = [mention.curation.unsettled if mention.curation else "" for _, mention in pairs]
    marked = any(doubts)
    # A user's column keeps its cells even if it has the name of one of ours.
    header = [
        *_FIRST_COLUMNS,
        *(f"{name} (imported)" if name.lower() in HEADER else name for name in others),
        "match",
        *["unsettled"] * marked,
    ]
    for document, mention in pairs:
        if mention.concepts and tuple(split_ids("|".join(mention.concepts))) != mention.concepts:
            losses.add("wrote concept ids that hold a separator and will read as several", document)
    rows = (
        [
            *_cells(document, mention),
            *(_other_cells(mention).get(name, "") for name in others),
            mention.match if mention.concepts else "",
            *[doubt] * marked,
        ]
        for (document, mention), doubt in zip(pairs, doubts, strict=True)
    )
    write_table(path, header, rows, format)


def _other_cells(mention: Mention) -> dict[str, str]:
    cells: dict[str, str] = mention.extras.get(KEY, {}).get("cells", {})
    return cells


def _cells(document: Document, mention: Mention) -> list[str | int]:
    curation = mention.curation or Curation(status_of(mention))
    # With spaces, because a spreadsheet reads "3-11" as a date.
    spans = ";".join(f"{start} {end}" for start, end in mention.spans)
    context_start = max(mention.start - _CONTEXT_CHARACTERS, 0)
    context_end = (
        min(mention.end, mention.spans[0][1] + 10 * _CONTEXT_CHARACTERS) + _CONTEXT_CHARACTERS
    )
    context = on_one_line(document.text[context_start:context_end])
    trimmed = context.lstrip()  # leading spaces do not survive every program
    return [
        document.id,
        mention.start,
        mention.end,
        spans if len(mention.spans) > 1 else "",
        mention.text,
        mention.type,
        curation.status,
        "|".join(mention.concepts),
        "|".join(curation.labels),
        "|".join(mention.rejected),
        *(getattr(curation, column) for column in _CURATION_COLUMNS),
        "yes" if curation.flagged else "",
        curation.comment,
        trimmed.rstrip(),
        context_start + len(context) - len(trimmed),
    ]
