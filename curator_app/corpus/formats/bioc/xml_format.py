"""BioC XML, written in the order that its DTD demands."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from curator_app.corpus.formats.bioc import reader, writer
from curator_app.corpus.formats.bioc.reader import Json
from curator_app.corpus.inputs import Inputs, name_parts
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Document
from curator_app.errors import CuratorError
from curator_app.files.sources import Source
from curator_app.files.xml import ILLEGAL_CHARACTERS, read_elements

_ROOT = re.compile(r"<(!DOCTYPE\s+)?(\w+:)?(collection\b|document>\s*<id\b)")
_LISTS = {
    tag: f"{tag}s" for tag in ("passage", "sentence", "annotation", "relation", "location", "node")
}
_COLLECTION_FIELDS = ("source", "date", "key")
_FIELDS = ("id", "offset", "text", *_COLLECTION_FIELDS)
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_ATTRIBUTE_ESCAPES = _ESCAPES | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    return head.lstrip().startswith("<") and bool(_ROOT.search(head))


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    collection: Json = {}  # shared by the documents, and filled when the root ends
    for number, element in enumerate(read_elements(source, "document"), 1):
        fields = _as_object(element)
        if element.tag == "document":
            fallback_id = f"{name_parts(source)[1]}-{number}"
            yield reader.DocumentReader(source, inputs, fields, fallback_id).read(collection)
        else:
            for stray in element.iter("annotation"):
                problem = "set aside an annotation that lies in no document"
                inputs.notices.set_aside(problem, source, _as_object(stray)[reader.LINE])
            collection |= {
                key: fields[key] for key in (*_COLLECTION_FIELDS, "infons") if key in fields
            }
        element.clear()


def _as_object(element: Any) -> Json:
    fields: Json = {reader.LINE: element.line, **element.attrib, "infons": {}}
    for name in _LISTS.values():
        fields.pop(name, None)
    for child in element:
        if child.tag == "infon":
            key, value = child.get("key", ""), "".join(child.itertext())
            _add_infon(fields["infons"], key, value)
        elif child.tag in _LISTS:
            fields.setdefault(_LISTS[child.tag], []).append(_as_object(child))
        elif child.tag in _FIELDS:
            fields[child.tag] = "".join(child.itertext())
        elif child.tag != "document":  # some programs wrap annotations in an element of their own
            for nested in child.iter("annotation"):
                fields.setdefault("annotations", []).append(_as_object(nested))
    return fields


def _add_infon(infons: Json, key: str, value: str) -> None:
    """XML may repeat a key; its values then make a list."""
    if key not in infons:
        infons[key] = value
    elif isinstance(infons[key], list):
        infons[key].append(value)
    else:
        infons[key] = [infons[key], value]


def write(documents: Sequence[Document], path: Path, losses: Losses) -> None:
    if not documents:
        raise CuratorError("BioC XML needs at least one document, and there is none to export.")
    collection = writer.collection_fields(documents, losses)
    opening = [
        *(_element(tag, collection[tag]) for tag in _COLLECTION_FIELDS),
        *_infons(collection),
    ]
    objects = writer.document_objects(documents, losses)
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        stream.write('<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection>\n')
        stream.write(ILLEGAL_CHARACTERS.sub(" ", "\n".join(opening)) + "\n")
        for document, fields in zip(documents, objects, strict=True):
            only_json = len(document.extras.get(reader.KEY, {}).get("fields", ()))
            losses.add("left out fields that only BioC JSON has", document, only_json)
            markup = "\n".join(_document(fields))
            stream.write(losses.replace(ILLEGAL_CHARACTERS, " ", markup, "texts", document) + "\n")
        stream.write("</collection>\n")


def _document(document: Json) -> Iterator[str]:
    yield "<document>"
    yield _element("id", document["id"])
    yield from _infons(document)
    # The DTD allows annotations only beside text, so those of a whole move to its first part.
    annotations = document["annotations"]
    for passage in document["passages"]:
        yield from _piece("passage", passage, annotations)
        annotations = []
    yield from _relations(document)
    yield "</document>"


def _piece(tag: str, piece: Json, inherited: list[Json]) -> Iterator[str]:
    yield f"<{tag}>"
    yield from _infons(piece)
    yield _element("offset", piece["offset"])
    annotations = inherited + piece["annotations"]
    for sentence in piece["sentences"]:
        yield from _piece("sentence", sentence, annotations)
        annotations = []
    if not piece["sentences"]:
        yield _element("text", piece["text"])
    for annotation in annotations:
        yield f"<annotation{_id(annotation)}>"
        yield from _infons(annotation)
        for location in annotation["locations"]:
            yield f'<location offset="{location["offset"]}" length="{location["length"]}"/>'
        yield _element("text", annotation["text"])
        yield "</annotation>"
    yield from _relations(piece)
    yield f"</{tag}>"


def _relations(holder: Json) -> Iterator[str]:
    for relation in holder["relations"]:
        yield f"<relation{_id(relation)}>"
        yield from _infons(relation)
        for node in relation["nodes"]:
            yield f"<node{_attribute('refid', node['refid'])}{_attribute('role', node['role'])}/>"
        yield "</relation>"


def _infons(holder: Json) -> Iterator[str]:
    for key, value in holder["infons"].items():
        repeats = isinstance(value, list) and len(value) > 1 and all(type(v) is str for v in value)
        for one_value in value if repeats else [value]:
            yield f"<infon{_attribute('key', key)}>{_text(one_value)}</infon>"


def _id(holder: Json) -> str:
    return _attribute("id", holder["id"]) if holder["id"] else ""


def _attribute(name: str, value: str) -> str:
    return f' {name}="{value.translate(_ATTRIBUTE_ESCAPES)}"'


def _element(tag: str, value: object) -> str:
    return f"<{tag}>{_text(value)}</{tag}>"


def _text(value: object) -> str:
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
    return value.translate(_ESCAPES)
