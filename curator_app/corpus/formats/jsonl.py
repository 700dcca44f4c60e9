"""JSON Lines: one mention a line, as `curator link` prints them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from curator_app.corpus.identifiers import NO_CONCEPT, parse_match
from curator_app.corpus.inputs import Inputs
from curator_app.corpus.losses import Losses
from curator_app.corpus.model import Curation, Document, Mention, Span
from curator_app.corpus.spans.mention_lists import (
    ListedMention,
    documents_of,
    parse_status,
    status_of,
)
from curator_app.corpus.spans.raw_mentions import RawMention, offset
from curator_app.files.json_values import as_text, json_line, read_json_values
from curator_app.files.sources import Source

_START = re.compile(r'[\s\[]*\{\s*"')
_FIELD = re.compile(r'"(spans|document)"\s*:')
_SPAN_OBJECTS = re.compile(r'"spans"\s*:\s*\[\s*\{')  # as Prodigy writes them


def mention_line(document: Document, mention: Mention) -> dict[str, Any]:
    """The fields that say which mention a line is about."""
    return {
        "document": document.id,
        "spans": [list(span) for span in mention.spans],
        "text": mention.text,
        "type": mention.type,
    }


def recognises(source: Source, head: str, inputs: Inputs) -> bool:
    has_fields = _START.match(head) and len(set(_FIELD.findall(head))) == 2
    return bool(has_fields) and not _SPAN_OBJECTS.search(head)


def read(source: Source, inputs: Inputs) -> Iterator[Document]:
    listed = []
    for line, value in read_json_values(source):
        for fields in value if isinstance(value, list) else [value]:
            if isinstance(fields, dict) and (mention := _listed(fields, source, line)):
                listed.append(mention)
            else:
                problem = 'set aside a line that needs "document", "spans" and "text"'
                inputs.notices.set_aside(problem, source, line)
    return documents_of(listed, source, inputs)


def _listed(fields: dict[str, Any], source: Source, line: int) -> ListedMention | None:
    document, quote = as_text(fields.get("document")).strip(), as_text(fields.get("text"))
    spans = _spans(fields.get("spans"))
    if not (document and spans and quote):
        return None
    status = parse_status(fields.get("status"))
    ids = _ids(fields.get("concepts"))
    link = {}
    if status == "no-concept":
        ids = [NO_CONCEPT]
    elif status in (None, "open") and not ids:
        ids = link["given"] = _ids(fields.get("given"))
    raw = RawMention(spans, quote, as_text(fields.get("type")), source.name, line, ids)
    raw.rejected = tuple(_ids(fields.get("rejected")))
    raw.match = parse_match(fields.get("match"))
    if status:
        flagged, comment = fields.get("flagged") is True, as_text(fields.get("comment"))
        unsettled = as_text(fields.get("unsettled"))
        raw.curation = Curation(
            status, flagged=flagged, comment=comment, link=link, unsettled=unsettled
        )
    return ListedMention(document, raw)


def _spans(value: object) -> list[Span]:
    spans = []
    for pair in value if isinstance(value, list) else ():
        if not isinstance(pair, list) or len(pair) != 2:
            return []
        start, end = map(offset, pair)
        if start is None or end is None:
            return []
        spans.append((start, end))
    return spans


def _ids(value: object) -> list[str]:
    ids = (as_text(id).strip() for id in (value if isinstance(value, list) else [value]))
    return list(filter(None, ids))


def write(documents: Sequence[Document], path: Path, losses: Losses) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        for document in documents:
            stream.writelines(
                f"{json_line(curated_line(document, m))}\n" for m in document.mentions
            )


def curated_line(document: Document, mention: Mention) -> dict[str, Any]:
    """A mention with its proposals and its decision."""
    curation = mention.curation or Curation(status_of(mention))
    remarks = {
        "match": "" if mention.match == "exact" else mention.match,
        "rejected": list(mention.rejected),
        "flagged": curation.flagged,
        "comment": curation.comment,
        "unsettled": curation.unsettled,
    }
    return {
        **mention_line(document, mention),
        "given": [],
        "predicted": [],
        "confidence": None,
        "proposals": [],
        **curation.link,
        "status": curation.status,
        "concepts": list(mention.concepts),
        **{field: remark for field, remark in remarks.items() if remark},
    }
