"""The statements that a document's file makes, in whichever format."""

from __future__ import annotations

from dataclasses import replace

from curator_app.corpus.formats.bioc import relations as bioc
from curator_app.corpus.formats.bioc.reader import KEY as BIOC
from curator_app.corpus.formats.pubtator import relations as pubtator
from curator_app.corpus.formats.pubtator.reader import KEY as PUBTATOR
from curator_app.corpus.formats.standoff import relations as standoff
from curator_app.corpus.formats.standoff.reader import KEY as STANDOFF
from curator_app.corpus.model import Document
from curator_app.corpus.statements import distinct

_READERS = {PUBTATOR: pubtator.stated, STANDOFF: standoff.stated, BIOC: bioc.stated}


def with_statements(document: Document) -> Document:
    """A relation whose ends have no concept makes none."""
    if not document.extras:
        return document
    statements = distinct(
        statement
        for stated in _READERS.values()
        for relation in stated(document).values()
        for statement in relation.statements(document.mentions)
    )
    return replace(document, statements=statements) if statements else document


def count_stated(document: Document, format: str) -> int:
    """How many of the relations that it keeps in this format's extras make a statement."""
    mentions = (*document.mentions, *document.withheld)
    relations = _READERS[format](document).values() if format in _READERS else ()
    return sum(bool(relation.statements(mentions)) for relation in relations)
