"""Parsing XML that nobody vouches for: no entities, no outside files, no endless nesting."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.sax import SAXParseException

from defusedxml import DefusedXmlException
from defusedxml.expatreader import DefusedExpatParser

from curator_app.errors import InputError
from curator_app.files import limits
from curator_app.files.sources import Source
from curator_app.files.text import decode

ILLEGAL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_CHUNK, _PROLOG_CHUNK = 4 * limits.MIB, 1024
_MAX_ENTITY_CHARACTERS = 200


class Node(Element):
    """An element that knows its line."""

    __slots__ = ("line",)
    line: int


def check_entities(source: Source) -> None:
    """Refuse an entity bomb before another library parses `source`."""
    parser = _Parser(source, "")
    with source.open() as stream:
        while not parser.has_begun and (chunk := stream.read(_PROLOG_CHUNK)):
            parser.take(chunk)


def read_elements(source: Source, tag: str) -> Iterator[Node]:
    """Each `tag` element as it ends, then the root with its other children. Prefixes are dropped.

    The caller should `clear()` an element that it is done with.
    """
    parser = _Parser(source, tag)
    text = decode(source.read_bytes())
    first = len(text) - len(text.lstrip())  # a blank line before the declaration is not XML
    for position in range(first, len(text) + 1, _CHUNK):
        parser.take(text[position : position + _CHUNK], position + _CHUNK > len(text))
        yield from parser.ended
        parser.ended.clear()


class _Parser(DefusedExpatParser):  # type: ignore[misc]
    """SAX, because it knows its line, and bears a prefix that was never declared."""

    def __init__(self, source: Source, tag: str) -> None:
        # A DTD that a file names is then passed over, and never read.
        super().__init__(forbid_external=False)
        self.has_begun = False
        self.ended: list[Any] = []
        self._file, self._tag = source, tag
        self._builder = TreeBuilder(element_factory=Node)
        self._depth = 0
        self._entity_lengths: dict[str, int] = {}

    def take(self, chunk: str | bytes, is_last: bool = False) -> None:
        try:
            self.feed(chunk, is_last)
        except DefusedXmlException as error:
            problem = (
                f"declares an XML entity that is external or longer than {_MAX_ENTITY_CHARACTERS} "
                "characters, which is past Curator's limit. Save it without entities."
            )
            raise InputError(self._file, problem, self.getLineNumber()) from error
        except (SAXParseException, LookupError, ValueError) as error:
            cause = error.getMessage() if isinstance(error, SAXParseException) else error
            problem = (
                f"is not well-formed XML ({cause}). Mend that line or, if the file is cut short, "
                "download it again."
            )
            raise InputError(self._file, problem, self.getLineNumber()) from error

    def reset(self) -> None:
        super().reset()
        self._parser.CharacterDataHandler = self._builder.data
        self._parser.buffer_text = True

    def defused_entity_decl(
        self, name: str, is_parameter: bool, value: str | None, *rest: Any
    ) -> None:
        """Short plain entities pass, because OWL files abbreviate addresses with them."""
        lengths, too_long = self._entity_lengths, _MAX_ENTITY_CHARACTERS + 1
        used = sum(lengths.get(inner, too_long) for inner in re.findall(r"&([^;&]*);", value or ""))
        lengths[name] = too_long if value is None or is_parameter else len(value) + used
        if lengths[name] >= too_long:
            super().defused_entity_decl(name, is_parameter, value, *rest)

    def start_element(self, name: str, attributes: dict[str, str]) -> None:
        self.has_begun = True
        self._depth += 1
        node: Any = self._builder.start(name.rpartition(":")[2], attributes)
        node.line = self._parser.CurrentLineNumber
        if self._depth > limits.MAX_NESTING:
            what = f"nests elements more than {limits.MAX_NESTING} deep"
            raise limits.past_limit(self._file, what, node.line)

    def end_element(self, name: str) -> None:
        self._depth -= 1
        node = self._builder.end(name.rpartition(":")[2])
        if node.tag == self._tag or not self._depth:
            self.ended.append(node)

    def skipped_entity_handler(self, name: str, is_parameter: bool) -> None:
        """Where a file names a DTD, expat would drop &nbsp; and the like without a word."""
        self._builder.data("" if is_parameter else html.unescape(f"&{name};"))
