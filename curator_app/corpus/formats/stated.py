"""The statements that a document's file makes, in whichever format."""

from __future__ import annotations

from dataclasses import replace

from curator_app.corpus.formats.bioc import relations as bioc
from curator_app.corpus.formats.pubtator import relations as pubtator
from curator_app.corpus.formats.standoff import relations as standoff
from curator_app.corpus.model import Document
from curator_app.corpus.statements import distinct


def with_statements(document: Document) -> Document:
    """A relation whose ends have no concept makes none."""
    if not document.extras:
        return document
    statements = distinct(
        statement
        for format in (pubtator, standoff, bioc)
        for relation in format.stated(document).values()
        for statement in relation.statements(document.mentions)
    )
    return replace(document, statements=statements) if statements else document
