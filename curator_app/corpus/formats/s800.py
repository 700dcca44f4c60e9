"""The original S800: S800.tsv, with no header and inclusive ends, and a folder of abstracts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curator_app.corpus.claims import Claim
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.mention_lists import Listed, documents_of
from curator_app.corpus.model import Document
from curator_app.files.sources import Source
from curator_app.files.text import decode, excerpt, numbered_lines

# Taxon, NAME:PMID, first character, last character, text.
_ROW = re.compile(r"\s*(-?[0-9]+)\t([^\t:]+):[^\t]*\t([0-9]{1,15})\t([0-9]{1,15})\t([^\t]+)\t*")
_INDEX_ROW = re.compile(r"\S+\tPMID:[0-9]+\t")
_LINES_TO_TELL = 5


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    lines = head.lstrip().splitlines()[:_LINES_TO_TELL]
    return any(map(_ROW.fullmatch, lines))


def is_index(head: str) -> bool:
    """Whether this is pubmedid.tsv, which lists the abstracts and annotates nothing."""
    return bool(_INDEX_ROW.match(head))


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    listed = []
    for number, line in numbered_lines(decode(source.read_bytes())):
        match = _ROW.fullmatch(line)
        if not match:
            problem = f"set aside {excerpt(line)}: it is not taxon, document, start, end and text"
            inputs.notices.set_aside(problem, source, number)
            continue
        taxon, document, start, end, quote = match.groups()
        # Some copies of the corpus have their ends made exclusive.
        inclusive = int(end) - int(start) != len(quote)
        spans = [(int(start), int(end) + inclusive)]
        listed.append(
            Listed(document, Claim(spans, quote, "Species", source.name, number, [taxon]))
        )
    return documents_of(listed, source, inputs, expects_texts=True)
