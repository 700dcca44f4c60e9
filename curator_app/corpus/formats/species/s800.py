"""The original S800: S800.tsv, with no header and inclusive ends, and a folder of abstracts."""

from __future__ import annotations

import re
from collections.abc import Iterator

from curator_app.corpus.formats.species.rows import SpeciesRow, first_rows, read_rows
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document
from curator_app.corpus.spans.mention_lists import ListedMention, documents_of
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.files.sources import Source

_NAME_AND_PMID = re.compile(r"[^\s:]+:[0-9]+")
_INDEX_ROW = re.compile(r"\S+\tPMID:[0-9]+\t")


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    rows = first_rows(head)
    return any(row.taxa[0].isdigit() and _NAME_AND_PMID.fullmatch(row.document) for row in rows)


def is_index(head: str) -> bool:
    """Whether this is pubmedid.tsv, which lists the abstracts and annotates nothing."""
    return bool(_INDEX_ROW.match(head))


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    listed = (_listed(row, source) for row in read_rows(source, inputs.notices))
    return documents_of(listed, source, inputs, expects_texts=True)


def _listed(row: SpeciesRow, source: Source) -> ListedMention:
    is_inclusive = row.end - row.start != len(row.quote)  # some copies have been made exclusive
    spans = [(row.start, row.end + is_inclusive)]
    raw = RawMention(spans, row.quote, "Species", source.name, row.line, row.taxa)
    return ListedMention(row.document.partition(":")[0], raw)
