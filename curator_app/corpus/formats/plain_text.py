"""Plain text: one document, with no mentions yet."""

from __future__ import annotations

import re

from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.literature.unread_lists import seems_a_list
from curator_app.corpus.model import Document
from curator_app.files.sources import Source
from curator_app.files.text import decode, numbered_lines

_SUFFIXES = (".txt", ".text")
_MEANT_AS_DATA = (".csv", ".tsv", ".json", ".jsonl", ".xml", ".bioc", ".pubtator", ".obo", ".owl")
_MARKUP = re.compile(r"\s*(<[?!]|<html|\{\\rtf|format-version:|\[Term\]|@prefix )", re.IGNORECASE)
_ANNOTATION = re.compile(
    r"(?:[^\t]+\t){1,3}[0-9]+\t[0-9]+\t|T[0-9]+\t\S+ [0-9]+ [0-9]+|\S+[\t ][BI]-[A-Z]\w+\s*\Z"
    r"|[0-9]+-[0-9]+\t[0-9]+-[0-9]+\t"
)


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    suffix = name_parts(source)[2]
    wanted = suffix in _SUFFIXES or (inputs.was_named(source) and suffix not in _MEANT_AS_DATA)
    return wanted and bool(head.strip()) and "\0" not in head and not _MARKUP.match(head)


def first_annotation(text: str) -> int | None:
    """The number of the first line that looks like a mention in some format."""
    return next((number for number, line in numbered_lines(text) if _ANNOTATION.match(line)), None)


def read(source: Source, inputs: Inputs) -> list[Document]:
    text = decode(source.read_bytes())
    if number := first_annotation(text):
        inputs.notices.note(
            "this line looks like an annotation, but the file is in no known format "
            "(PubTator needs its ID|t|title lines); read it as plain text, with no mentions",
            source,
            number,
        )
    elif seems_a_list(text):
        inputs.notices.note(
            "looks like a list of several papers, but was read as one text. Export the list as "
            "RIS, and give that.",
            source,
        )
    return [Document(name_parts(source)[1], text, source=source.location)]
