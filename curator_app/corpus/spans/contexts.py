"""Documents for a list of mentions that have at most a sentence of context each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Document, Mention, Span
from curator_app.corpus.spans.anchoring import anchor
from curator_app.corpus.spans.mention_lists import ListedMention
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.files.sources import Source
from curator_app.files.text import decode, excerpt
from curator_app.notices import Notices

# Undoes a word processor's punctuation one character for one, so that offsets hold.
_AS_TYPED = str.maketrans("‘’“”‐‑–—\xa0\n\r\t", "''\"\"----    ")
_WORD = re.compile(r"[^\W_]+")
_WORTH_AN_INDEX = 20_000


def documents_from_contexts(
    listed: Sequence[ListedMention], source: Source, inputs: Inputs
) -> Iterator[Document]:
    """A named document is its contexts, a line each. A row that names none is one by itself."""
    stem = name_parts(source)[1]
    documents: dict[str, dict[str, list[RawMention]]] = {}
    for number, row in enumerate(listed, 1):
        contexts = documents.setdefault(row.document or f"{stem}-{number}", {})
        context = row.context if row.context.strip() else ""
        raw_mentions = contexts.setdefault(context, [])
        if row.raw.spans or row.raw.quote:
            raw_mentions.append(row.raw)
    for name, contexts in documents.items():
        if "" in contexts and (file := inputs.text_of(name, source)):
            inputs.taken.add(file.location)
            contexts.setdefault(decode(file.read_bytes()), []).extend(contexts.pop(""))
        lines: list[str] = []
        mentions: list[Mention] = []
        start = 0
        for context, raw_mentions in contexts.items():
            for text, placed in _placed(context, raw_mentions, inputs.notices):
                found = anchor(name, text, placed, inputs.notices, any_ends=True).mentions
                mentions += (_moved(mention, start) for mention in found)
                lines.append(text)
                start += len(text) + 1
        if lines:
            yield Document(name, "\n".join(lines), tuple(mentions), source.location)
    _word_starts.cache_clear()


def find_in(context: str, quote: str) -> Iterator[Span]:
    """Where `quote` stands: as whole words if it ever does, and in its own letter case if so."""
    if not quote.strip() or len(quote) > len(context):
        return
    views = [(context, quote)]
    if len(lowered := _lowered(context)) == len(context):
        views.append((lowered, quote.translate(_AS_TYPED).lower()))
    for occurrences in (_as_whole_words, _occurrences):
        for text, wanted in views:
            if spans := list(occurrences(text, wanted)):
                yield from spans
                return


@lru_cache(maxsize=1)
def _lowered(context: str) -> str:
    return context.translate(_AS_TYPED).lower()


def _as_whole_words(text: str, wanted: str) -> Iterator[Span]:
    word = _WORD.search(wanted)
    if len(text) < _WORTH_AN_INDEX or word is None:
        spans = _occurrences(text, wanted)
    else:  # reading a long text through for each of its mentions would take quadratic time
        starts = (at - word.start() for at in _word_starts(text).get(word[0], ()))
        spans = ((at, at + len(wanted)) for at in starts if at >= 0 and text.startswith(wanted, at))
    return (span for span in spans if _is_whole(text, span))


@lru_cache(maxsize=2)
def _word_starts(text: str) -> dict[str, list[int]]:
    starts: dict[str, list[int]] = {}
    for word in _WORD.finditer(text):
        starts.setdefault(word[0], []).append(word.start())
    return starts


def _occurrences(text: str, wanted: str) -> Iterator[Span]:
    start = text.find(wanted)
    while start >= 0:
        yield start, start + len(wanted)
        start = text.find(wanted, start + len(wanted))


def _is_whole(text: str, span: Span) -> bool:
    start, end = span
    return not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())


def _placed(
    context: str, raw_mentions: Sequence[RawMention], notices: Notices
) -> list[tuple[str, list[RawMention]]]:
    """The context with the mentions that lie in it, then each other as a text of its own."""
    inside, alone = [], []
    places: dict[tuple[str, str], list[Span]] = {}
    for raw in raw_mentions:
        if raw.spans and context:
            inside.append(raw)
            continue
        key = (raw.quote, raw.type)
        is_first = key not in places
        if is_first:
            places[key] = list(find_in(context, raw.quote))[::-1]
        if places[key]:  # rows that repeat a mention take its places in turn
            raw.spans = [places[key].pop()]
            raw.quote = context[slice(*raw.spans[0])]
            inside.append(raw)
            if is_first and places[key]:
                message = f"{excerpt(raw.quote)} is in its context more than once; took the first"
                notices.note(message, raw.file, raw.line)
            continue
        if context and is_first:
            message = f"{excerpt(raw.quote)} is not in its context; put it on a line after it"
            notices.repaired(message, raw.file, raw.line)
        raw.spans = [(0, len(raw.quote))]
        alone.append((raw.quote, [raw]))
    return [(context, inside), *alone] if context else alone


def _moved(mention: Mention, by: int) -> Mention:
    return replace(mention, spans=tuple((start + by, end + by) for start, end in mention.spans))
