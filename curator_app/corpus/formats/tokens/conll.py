"""CoNLL: a token and its tag on each line, in IOB1, IOB2, BIOES or BILOU."""

from __future__ import annotations

import csv
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from curator_app.corpus.formats import sheet
from curator_app.corpus.identifiers import looks_like_an_id, split_ids
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.model import Document, Span
from curator_app.corpus.spans.anchoring import anchor
from curator_app.corpus.spans.raw_mentions import RawMention, offset
from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import decode, excerpt, numbered_lines

_TAG = re.compile(r"O|([BIESLUM])(?:[-_](\S.*))?")
_NEW_DOCUMENT = re.compile(
    r"-DOCSTART-.*|# ?(?:doc_id|newdoc(?: id)?)(?: *= *(.*))?|###MEDLINE:(\S+)"
)
_PHRASE_TYPES = {"NP", "VP", "PP", "ADVP", "ADJP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}
_NO_ID = ("_", "O")
_MOST = 0.8
_HEAD_CHARACTERS = 1 << 15
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


class _Token(NamedTuple):
    line: int
    cells: list[str]
    opens_sentence: bool


@dataclass(frozen=True)
class _TokenColumns:
    word: int
    tags: list[int]
    start: int | None
    """The end is in the next column."""
    ids: int | None


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return _separator(head) is not None and not sheet.is_header(head.lstrip().partition("\n")[0])


def _separator(text: str) -> str | None:
    """The one under which the first lines are tokens with tags; a tab stands for spaces too."""
    head = text[:_HEAD_CHARACTERS]
    for separator in "\t,;" if "\0" not in head else "":
        rows = [token.cells for _, tokens in _documents(head, separator) for token in tokens]
        columns = _columns(rows[:200])
        tags = (
            {tag for row in rows for at in columns.tags for tag in row[at : at + 1]}
            if columns
            else set()
        )
        # A list such as "B-cell lymphoma" has no O, and a sheet's blood groups have no types.
        if "O" in tags and (separator == "\t" or any(tag[1:2] == "-" for tag in tags)):
            return separator
    return None


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    content = decode(source.read_bytes())
    documents = list(_documents(content, _separator(content) or "\t"))
    rows = [token.cells for _, tokens in documents for token in tokens]
    columns = _columns(rows) or _columns(rows[:200])
    if columns is None:
        raise InputError(source, "begins as CoNLL, but most of its lines have no token and tag.")
    if len(columns.tags) > 1:
        inputs.notices.note("it has several columns of tags; read the mentions of each", source)
    stem = name_parts(source)[1]
    for number, (name, tokens) in enumerate(documents, 1):
        name = name or (stem if len(documents) == 1 else f"{stem}-{number}")
        tokens = [token for token in tokens if _is_token(token, columns, source, inputs)]
        text, spans = _text(tokens, columns, source, inputs)
        marked = [
            raw for at in columns.tags for raw in _mentions(tokens, spans, at, columns, source)
        ]
        distinct = {(raw.spans[0], raw.type): raw for raw in marked}
        found = anchor(name, text, list(distinct.values()), inputs.notices).mentions
        if text:
            yield Document(name, text, found, source.location, pieced=columns.start is not None)


def _documents(text: str, separator: str) -> Iterator[tuple[str, list[_Token]]]:
    name, previous = "", 0
    tokens: list[_Token] = []
    for number, line in numbered_lines(text):
        line = line.strip(" \t\ufeff")
        cells = _cells(line, separator)
        if not any(cells):  # a spreadsheet's empty row
            continue
        if match := _NEW_DOCUMENT.fullmatch(line):
            yield from [(name, tokens)] if tokens else []
            name, tokens = (match[1] or match[2] or "").strip(), []
        elif not line.startswith("#") or (" = " not in line and any(map(_TAG.fullmatch, cells))):
            tokens.append(_Token(number, cells, number > previous + 1))
            previous = number
    yield from [(name, tokens)] if tokens else []


def _cells(line: str, separator: str) -> list[str]:
    if separator != "\t":
        return [
            cell.strip()
            for cell in next(csv.reader([line[:_HEAD_CHARACTERS]], delimiter=separator))
        ]
    # A lone quote is a token, so only a cell that a spreadsheet has wrapped in them is unwrapped.
    cells = (cell.strip(" ") for cell in re.split("\t" if "\t" in line else " +", line))
    return [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(cell)) else cell for cell in cells]


def _columns(rows: Sequence[list[str]]) -> _TokenColumns | None:
    """Which column is which, by what most of its cells hold."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    whole = [row for row in rows if len(row) == width]
    if width > limits.MAX_TABLE_COLUMNS:
        return None

    def mostly(test: Callable[[list[str], int], object], at: int) -> bool:
        return sum(bool(test(row, at)) for row in whole) >= min(
            _MOST * len(rows), max(len(rows) - 1, 2)
        )

    tagged = [at for at in range(width) if mostly(lambda row, at: _TAG.fullmatch(row[at]), at)]
    numbers = [at for at in range(width) if mostly(lambda row, at: row[at].isdigit(), at)]
    texts = (at for at in range(width) if at not in tagged and at not in numbers)
    word = max(texts, key=lambda at: len({row[at] for row in whole}), default=None)
    # CoNLL-2003 tags noun and verb phrases in the column before its entities.
    tags = [at for at in tagged if not any(row[at][2:] in _PHRASE_TYPES for row in whole)]
    tags = tags if tags[-1:] == tagged[-1:] else [*tags, tagged[-1]]
    if word is None or not tags:
        return None
    start = next(
        (at for at in numbers if at + 1 in numbers and _are_offsets(whole, word, at)), None
    )
    others = (at for at in range(word + 1, width) if at not in tagged)
    ids = next((at for at in others if _holds_ids(whole, at, tags[-1])), None)
    return _TokenColumns(word, tags, start, ids)


def _are_offsets(rows: Sequence[list[str]], word: int, at: int) -> bool:
    lengths = ((offset(row[at + 1]) or 0) - (offset(row[at]) or 0) - len(row[word]) for row in rows)
    return sum(length in (0, -1) for length in lengths) * 2 > len(rows)


def _holds_ids(rows: Sequence[list[str]], at: int, tag: int) -> bool:
    cells = [row[at] for row in rows if row[tag] != "O" and row[at] not in _NO_ID]
    return sum(looks_like_an_id(split_ids(cell)[0]) for cell in cells) * 2 > len(cells)


def _is_token(token: _Token, columns: _TokenColumns, source: Source, inputs: Inputs) -> bool:
    """A line with a word stays in the text, even if its tag cannot be read."""
    cells = token.cells
    if not all(at < len(cells) and _TAG.fullmatch(cells[at]) for at in columns.tags):
        problem = f"set aside the tag of {excerpt(' '.join(cells))}: it is missing or unknown"
        inputs.notices.set_aside(problem, source, token.line)
    return columns.word < len(cells) and bool(cells[columns.word])


def _text(
    tokens: Sequence[_Token], columns: _TokenColumns, source: Source, inputs: Inputs
) -> tuple[str, list[Span]]:
    """The words at their offsets or, without those, a space apart with a sentence on each line."""
    parts: list[str] = []
    spans: list[Span] = []
    length = shift = 0
    for token in tokens:
        word, at = token.cells[columns.word], columns.start
        start = None if at is None else offset("".join(token.cells[at : at + 1]))
        gap = -1 if start is None else start + shift - length
        if 0 <= gap <= limits.MAX_SKIPPED_IN_DOCUMENT:
            inputs.padding.spend(gap, source)
            space = " " * gap
        else:  # no offsets, or offsets that start again in each sentence
            space = ("\n" if token.opens_sentence else " ") if length else ""
            shift = shift if start is None else length + len(space) - start
        parts += (space, word)
        length += len(space) + len(word)
        spans.append((length - len(word), length))
    return "".join(parts), spans


def _mentions(
    tokens: Sequence[_Token], spans: Sequence[Span], at: int, columns: _TokenColumns, source: Source
) -> list[RawMention]:
    """One rule for every scheme: I or E goes on with an open mention of its type, or opens one."""
    mentions: list[RawMention] = []
    is_open = False
    for token, (start, end) in zip(tokens, spans, strict=True):
        tag = _TAG.fullmatch(token.cells[at]) if at < len(token.cells) else None
        if tag is None or tag[0] == "O":
            is_open = False
            continue
        kind, ids = tag[2] or "", _ids(token, columns)
        if looks_like_an_id(kind):
            kind, ids = "", [kind]
        if is_open and tag[1] in "IELM" and not token.opens_sentence and mentions[-1].type == kind:
            mentions[-1].spans = [(mentions[-1].spans[0][0], end)]
            mentions[-1].ids += ids
        else:
            mentions.append(RawMention([(start, end)], "", kind, source.name, token.line, ids))
        is_open = tag[1] in "BIM"
    return mentions


def _ids(token: _Token, columns: _TokenColumns) -> list[str]:
    cells = [] if columns.ids is None else token.cells[columns.ids : columns.ids + 1]
    return list(itertools.chain(*(split_ids(cell) for cell in cells if cell not in _NO_ID)))
