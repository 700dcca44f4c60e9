"""OWL and SKOS in RDF/XML, Turtle or N-Triples, parsed by rdflib.

pronto reads only the RDF/XML that OBO tools write. It misses classes that are declared in any
other way and every label but the first, and refuses a file for one imported parent.
"""

from __future__ import annotations

import logging
import re
import warnings
from dataclasses import replace
from typing import Any, Self
from xml.sax import SAXParseException

import rdflib
from rdflib.plugins.parsers.notation3 import BadSyntax

from curator_app.errors import CuratorError, InputError
from curator_app.files.sources import Source
from curator_app.files.text import decode, excerpt
from curator_app.files.xml import check_entities
from curator_app.ontology.building.draft import Draft
from curator_app.ontology.readers.recognition import XML_START
from curator_app.ontology.readers.statements import BLANK, Statements
from curator_app.progress import Progress

_BASE = "file:///relative/"  # taken off again, so that no id depends on where the file lies
_STATEMENTS_BETWEEN_REPORTS = 5000
# Slips of RDF/XML written by hand or by a script, for each of which rdflib refuses the whole file.
_XML_REPAIRS = (
    (
        re.compile(rb"""(<\w+:(?:Class|Concept|Description)\s+rdf:)ID=(["'])"""),
        rb"\1about=\2#",
        "rdf:ID is read as rdf:about, which may be repeated or start with a digit",
    ),
    (
        re.compile(rb"""(xml:lang=["'][A-Za-z]+)_"""),
        rb"\1-",
        "language tags such as en_US are read as en-US",
    ),
    (
        re.compile(rb"</?(?:[abipu]|br|em|strong|su[bp])(?: href=[^<>\n]*| ?/)?>"),
        b"",
        "HTML tags inside texts are left out",
    ),
)

# rdflib logs a traceback for every date or number that it cannot convert; none is used here.
logging.getLogger("rdflib").setLevel(logging.CRITICAL)


class _Sink(rdflib.Graph):
    """Passes statements on instead of indexing them, which would take gigabytes."""

    def __init__(self, statements: Statements, progress: Progress) -> None:
        super().__init__(bind_namespaces="none")
        self._statements = statements
        self._progress = progress
        self._count = 0

    def add(self, triple: tuple[Any, Any, Any]) -> Self:
        subject, predicate, value = triple
        if self._count % _STATEMENTS_BETWEEN_REPORTS == 0:
            self._progress("Reading the ontology", self._count, 0)
        self._count += 1
        language = getattr(value, "language", None) or ""
        self._statements.add(_text(subject), str(predicate), _text(value), language)
        return self


def read(source: Source, draft: Draft, progress: Progress) -> None:
    """Add the classes or concepts of an RDF file to the draft."""
    text = decode(source.read_bytes())
    is_xml = XML_START.match(text) is not None
    if is_xml:
        # The declaration names an encoding that the text no longer has.
        text = re.sub(r"\A(\s*)<\?xml\s[^>]*>", r"\1", text)
    data = text.replace("\r\n", "\n").replace("\r", "\n").encode("utf-8", "replace")
    del text
    if is_xml:
        check_entities(replace(source, content=data))
    try:
        statements = _parse(source, data, is_xml, progress)
    except InputError:
        # Only now, so that a valid file is never altered.
        if not is_xml or (tidy := _tidied(data, draft)) == data:
            raise
        statements = _parse(source, tidy, is_xml, progress)
    statements.add_to(draft)


def _tidied(data: bytes, draft: Draft) -> bytes:
    for pattern, replacement, message in _XML_REPAIRS:
        if found := pattern.search(data):
            draft.warn("repaired", message, message, data.count(b"\n", 0, found.start()) + 1)
            data = pattern.sub(replacement, data)
    return data


def _parse(source: Source, data: bytes, is_xml: bool, progress: Progress) -> Statements:
    statements = Statements()
    sink = _Sink(statements, progress)
    try:
        with warnings.catch_warnings(action="ignore"):
            sink.parse(data=data, format="xml" if is_xml else "turtle", publicID=_BASE)
    except CuratorError:
        raise
    except Exception as error:  # rdflib's parsers raise anything from IndexError up
        raise _refusal(source, "RDF/XML" if is_xml else "Turtle", error, data) from error
    statements.prefixes = {prefix: _text(start) for prefix, start in sink.namespaces()}
    return statements


def _text(node: Any) -> str:
    return f"{BLANK}{node}" if type(node) is rdflib.BNode else str(node).removeprefix(_BASE)


def _refusal(source: Source, syntax: str, error: Exception, data: bytes) -> InputError:
    line: int | None = None
    cause = str(error)
    if isinstance(error, SAXParseException):
        line, cause = error.getLineNumber(), error.getMessage()
    elif isinstance(error, BadSyntax):
        line, cause = min(error.lines, data.count(b"\n")) + 1, error._why
    elif isinstance(error, RecursionError):
        cause = "nested too deeply"
    elif isinstance(error, IndexError):
        line, cause = data.rstrip().count(b"\n") + 1, "it ends in the middle of a statement"
    elif placed := re.match(r"\S*:(\d+):\d+: (.*)", cause):
        line, cause = int(placed[1]), placed[2]
    remedy = "Mend that or, if the file is cut short, download it again."
    return InputError(source, f"is not valid {syntax}: {excerpt(cause, 100)}. {remedy}", line)
