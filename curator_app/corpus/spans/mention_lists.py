"""Documents for a list of mentions whose texts lie in other files, or are given only in part."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document, Mention, Status
from curator_app.corpus.spans.anchoring import anchor
from curator_app.corpus.spans.quotes import QuoteMatch, quote_match
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import counted, decode, excerpt, has_byte_order_mark

_WIDE = "utf-32-le"
_WIDTH = 4
_CONTROLS = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")


@dataclass(slots=True)
class ListedMention:
    """A mention with offsets into its document, and perhaps the text around it."""

    document: str
    raw: RawMention
    context: str = ""
    context_start: int = 0


def parse_status(spelt: object) -> Status | None:
    """A status however it is typed; None for anything else."""
    name = re.sub(r"[\s_]+", "-", str(spelt).strip().lower())
    return next((status for status in get_args(Status) if status == name), None)


def status_of(mention: Mention) -> Status:
    """For a mention that no project has curated, what its file said counts as decided."""
    if mention.curation:
        return mention.curation.status
    return "accepted" if mention.concepts else "no-concept" if mention.no_concept else "open"


def on_one_line(text: str) -> str:
    """As a table's context cell shows it, with every character still in its place."""
    return _CONTROLS.sub(" ", text)


def documents_of(
    listed: Iterable[ListedMention], source: Source, inputs: Inputs, *, expects_texts: bool = False
) -> Iterator[Document]:
    """Each document has the text of its NAME.txt or, without one, all of it that the list shows."""
    by_document: dict[str, list[ListedMention]] = {}
    for listed_mention in listed:
        if listed_mention.document:
            by_document.setdefault(listed_mention.document, []).append(listed_mention)
        else:
            problem = f"set aside {excerpt(listed_mention.raw.quote)}: it names no document"
            inputs.notices.set_aside(problem, listed_mention.raw.file, listed_mention.raw.line)
    files = {name: inputs.text_of(name, source) for name in by_document}
    pieces = {name: _pieces(rows) for name, rows in by_document.items() if not files[name]}
    for shown in pieces.values():  # before any text is made, so that a refusal is quick
        inputs.padding.spend(_length(shown) - sum(len(text) for _, text in shown), source)
    for name, rows in by_document.items():
        raw_mentions = [row.raw for row in rows]
        if file := files[name]:
            inputs.taken.add(file.location)
            data = file.read_bytes()
            name, text, marked = name.removesuffix(".txt"), decode(data), has_byte_order_mark(data)
        else:
            text, marked = _pieced_together(pieces[name]), False
        anchored = anchor(
            name, text, raw_mentions, inputs.notices, byte_order_mark=marked, any_ends=True
        )
        yield Document(name, text, anchored.mentions, source.location, pieced=not file)
    if pieces and (expects_texts or len(pieces) < len(by_document)):
        first = by_document[next(iter(pieces))][0]
        inputs.notices.note(
            f"found no text for {counted(len(pieces), 'document')}, such as "
            f"{first.document}.txt; their mentions are read without it",
            source,
            first.raw.line,
        )


def _pieces(rows: Sequence[ListedMention]) -> list[tuple[int, str]]:
    """Quotes, then contexts, each with its offset. A context has its line breaks as spaces."""
    quotes = [piece for row in rows for piece in _quoted_pieces(row.raw) if _fits(piece, row)]
    contexts = [(row.context_start, row.context) for row in rows if row.context]
    most = limits.MAX_DOCUMENT_CHARACTERS
    return [(at, text) for at, text in (*quotes, *contexts) if 0 <= at <= most - len(text)]


def _length(pieces: Sequence[tuple[int, str]]) -> int:
    return max((at + len(text) for at, text in pieces), default=0)


def _pieced_together(pieces: Sequence[tuple[int, str]]) -> str:
    """The pieces at their offsets, with spaces between. In a clash the first wins."""
    canvas = bytearray(" ".encode(_WIDE)) * _length(pieces)
    for at, text in reversed(pieces):
        canvas[at * _WIDTH : (at + len(text)) * _WIDTH] = text.encode(_WIDE)
    return canvas.decode(_WIDE)


def _quoted_pieces(raw: RawMention) -> Iterator[tuple[int, str]]:
    if len(raw.spans) == 1:
        yield raw.spans[0][0], raw.quote
        return
    position = 0
    for start, end in raw.spans:
        yield start, raw.quote[position : position + end - start]
        position += end - start + 1


def _fits(piece: tuple[int, str], row: ListedMention) -> bool:
    start = piece[0] - row.context_start
    shown = row.context[start : start + len(piece[1])] if start >= 0 else ""
    if len(shown) < len(piece[1]):
        return True
    return quote_match(on_one_line(shown), on_one_line(piece[1])) is QuoteMatch.EXACT
