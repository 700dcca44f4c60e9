"""BioC JSON: a collection, a list of them, or bare documents as PubTator3 serves them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from curator_app.corpus.formats.bioc import reader, writer
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Document
from curator_app.errors import InputError
from curator_app.files.json_values import json_line, read_json_values
from curator_app.files.sources import Source

_START = re.compile(r'[\s\[]*\{\s*"')
_BIOC_FIELD = re.compile(r'"(passages|documents|PubTator3|infons)"\s*:')
_LISTS_OF_DOCUMENTS = ("documents", "PubTator3")


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return bool(_START.match(head) and _BIOC_FIELD.search(head))


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    numbers = itertools.count(1)
    for line, value in read_json_values(source):
        for document, collection in _documents(value, {}, source, line):
            document.pop(reader.LINE, None)
            fallback_id = f"{name_parts(source)[1]}-{next(numbers)}"
            yield reader.DocumentReader(source, inputs, document, fallback_id).read(collection)


def _documents(
    value: object, collection: reader.Json, source: Source, line: int
) -> Iterator[tuple[reader.Json, reader.Json]]:
    if isinstance(value, list):
        for part in value:
            yield from _documents(part, collection, source, line)
    elif isinstance(value, dict) and "passages" in value:
        yield value, collection
    elif isinstance(value, dict) and (
        key := next(filter(value.__contains__, _LISTS_OF_DOCUMENTS), "")
    ):
        fields = {name: member for name, member in value.items() if name not in _LISTS_OF_DOCUMENTS}
        if not isinstance(fields.get("infons", {}), dict):
            fields["infons"] = {}
        yield from _documents(value[key], fields, source, line)
    else:
        raise InputError(source, 'is not BioC: it needs "documents" that have "passages".', line)


def write(documents: Sequence[Document], path: Path, losses: Losses) -> None:
    opening = json_line(writer.collection_fields(documents, losses)).removesuffix("}")
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write(f'{opening}, "documents": [')
        for number, document in enumerate(writer.document_objects(documents, losses)):
            stream.write(f"{',' if number else ''}\n{json_line(document)}")
        stream.write("\n]}\n")
