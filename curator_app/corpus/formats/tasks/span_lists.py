"""A text beside a list of its spans, as doccano, Prodigy and spaCy write them."""

from __future__ import annotations

from collections.abc import Iterator

from curator_app.corpus.formats.tasks.task import LabelledText, Record, TaskFile, names_in, objects
from curator_app.corpus.identifiers import NO_CONCEPT, looks_like_an_id, split_ids
from curator_app.corpus.spans.raw_mentions import RawMention
from curator_app.files.json_values import as_text

_SPAN_LISTS = ("spans", "entities", "ents", "label", "labels", "annotations", "mentions")
_OTHER_LISTS = ("tokens", "sents", "sentences", "relations", "versions")
_STARTS = ("start", "start_offset", "start_char", "begin")
_ENDS = ("end", "end_offset", "end_char")
_TYPES = ("label", "labels", "type")
_CONCEPTS = ("kb_id", "concept_id", "identifier", "concept")
_NOT_ACCEPTED = ("reject", "ignore")


def read_record(record: Record, file: TaskFile) -> list[LabelledText]:
    """The record's text, which older doccano calls `data`."""
    text = record.get("text", record.get("data"))
    if not isinstance(text, str) or not text.strip():
        file.set_aside("a record", 'it has no "text"')
        return []
    mentions = []
    for span in _spans(record):
        answers = (record.get("answer"), span.get("answer"))
        if any(answer in _NOT_ACCEPTED for answer in answers):
            file.count("left out spans that were rejected or ignored")
        else:
            mentions += _mentions(span, file)
    if len(mentions) == 1 and isinstance(record.get("accept"), list):
        mentions[0].ids += _chosen_concepts(map(as_text, record["accept"]))
    file.count("left out relations", len(objects(record.get("relations"))))
    return [LabelledText(text, mentions, *names_in(record))]


def _spans(record: Record) -> Iterator[Record]:
    for name, value in record.items():
        groups = value.values() if name == "spans" and isinstance(value, dict) else [value]
        for span in (member for group in groups if isinstance(group, list) for member in group):
            if name in _SPAN_LISTS and isinstance(span, list):
                yield dict(zip(("start", "end", "label", "kb_id"), span, strict=False))
            elif isinstance(span, dict) and name not in _OTHER_LISTS:
                is_marked = _first(span, _STARTS) is not None and _first(span, _TYPES)
                yield from [span] if is_marked or name in _SPAN_LISTS else []


def _mentions(span: Record, file: TaskFile) -> list[RawMention]:
    quote = as_text(span.get("text"))
    place = file.span(_first(span, _STARTS), _first(span, _ENDS), quote)
    label = _first(span, _TYPES)
    labels = [as_text(part) for part in (label if isinstance(label, list) else [label])]
    ids = split_ids(as_text(_first(span, _CONCEPTS)))
    return file.mentions([place], quote, labels, ids) if place else []


def _chosen_concepts(options: Iterator[str]) -> list[str]:
    """Prodigy links a span by a choice among options, of which those named NIL say "none"."""
    chosen = (NO_CONCEPT if option.startswith("NIL") else option for option in options)
    return [option for option in chosen if option == NO_CONCEPT or looks_like_an_id(option)]


def _first(span: Record, fields: tuple[str, ...]) -> object:
    return next((span[name] for name in fields if span.get(name) is not None), None)
