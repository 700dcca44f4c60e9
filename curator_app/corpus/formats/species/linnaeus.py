"""The original LINNAEUS: tags.tsv and a folder of texts."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.corpus.formats.species.rows import first_rows, read_rows
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.model import Document
from curator_app.corpus.spans.mention_lists import ListedMention, documents_of
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.files.sources import Source


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return any(row.taxa[0].startswith("species:ncbi:") for row in first_rows(head))


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    listed = (
        ListedMention(
            document, RawMention([(start, end)], quote, "Species", source.name, line, taxa)
        )
        for line, taxa, document, start, end, quote in read_rows(source, inputs.notices)
    )
    return documents_of(listed, source, inputs, expects_texts=True)
