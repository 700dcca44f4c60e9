"""Parsing XML that nobody vouches for: no entities, no outside files, no endless nesting."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import decode

ILLEGAL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_CHUNK = 4 * limits.MIB
_MAX_ENTITY_CHARACTERS = 200


class Node(Element):
    """An element that knows its line."""

    __slots__ = ("line",)
    line: int


class _PrologEnded(Exception):
    pass


def check_entities(source: Source) -> None:
    """Refuse an entity bomb before another library parses `source`.

    Short plain entities pass, because OWL files abbreviate addresses with them.
    """

    def stop(*_: object) -> None:
        raise _PrologEnded

    parser = _guarded_parser(source)
    parser.StartElementHandler = stop
    with source.open() as stream:
        try:
            parser.ParseFile(stream)
        except _PrologEnded:
            pass
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise _malformed(source, error, parser.CurrentLineNumber) from error


def read_elements(source: Source, tag: str) -> Iterator[Node]:
    """Each `tag` element as it ends, then the root with its other children. Prefixes are dropped.

    The caller should `clear()` an element that it is done with.
    """
    parser = _guarded_parser(source)
    builder = TreeBuilder(element_factory=Node)
    ended: list[Any] = []
    depth = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.MAX_NESTING:
            what = f"nests elements more than {limits.MAX_NESTING} deep"
            raise limits.past_limit(source, what, parser.CurrentLineNumber)
        node: Any = builder.start(name.rpartition(":")[2], attributes)
        node.line = parser.CurrentLineNumber

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        node = builder.end(name.rpartition(":")[2])
        if node.tag == tag or not depth:
            ended.append(node)

    def undeclared(name: str, is_parameter: bool) -> None:
        # Where a file names a DTD, expat would drop &nbsp; and the like without a word.
        builder.data(html.unescape(f"&{name};"))

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.SkippedEntityHandler = undeclared
    parser.CharacterDataHandler = builder.data
    parser.buffer_text = True
    text = decode(source.read_bytes())
    first = len(text) - len(text.lstrip())  # a blank line before the declaration is not XML
    for position in range(first, len(text) + 1, _CHUNK):
        try:
            parser.Parse(text[position : position + _CHUNK], position + _CHUNK > len(text))
        except expat.ExpatError as error:
            raise _malformed(source, error, error.lineno) from error
        yield from ended
        ended.clear()


def _guarded_parser(source: Source) -> expat.XMLParserType:
    parser = expat.ParserCreate()
    lengths: dict[str, int] = {}

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value is not None and not is_parameter:
            used = re.findall(r"&([^;&]*);", value)
            too_long = _MAX_ENTITY_CHARACTERS + 1
            lengths[name] = len(value) + sum(lengths.get(each, too_long) for each in used)
            if lengths[name] <= _MAX_ENTITY_CHARACTERS:
                return
        raise InputError(
            source,
            f"declares an XML entity that is external or longer than {_MAX_ENTITY_CHARACTERS} "
            "characters, which is past Curator's limit. Save it without entities.",
            parser.CurrentLineNumber,
        )

    parser.EntityDeclHandler = declare
    return parser


def _malformed(source: Source, error: Exception, line: int) -> InputError:
    cause = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
    return InputError(
        source,
        f"is not well-formed XML ({cause}). Mend that line or, if the file is cut short, "
        "download it again.",
        line,
    )
