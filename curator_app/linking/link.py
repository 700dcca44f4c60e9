"""Linking documents without a project."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from curator_app.corpus.formats.jsonl import mention_line
from curator_app.corpus.model import Document
from curator_app.linking.examples import without_answers
from curator_app.linking.fields.method import FieldMethods
from curator_app.linking.method import Method, document_key
from curator_app.linking.sheet_values import as_values
from curator_app.progress import Progress, silent

TABLE_HEADER = (
    "document", "start", "end", "spans", "text", "type", "given", "predicted", "labels",
    "confidence", "proposals",
)  # fmt: skip


def link_documents(
    method: Method,
    documents: Sequence[Document],
    examples: Sequence[Document] = (),
    k: int = 10,
    progress: Progress = silent,
) -> Iterator[dict[str, Any]]:
    """Learn from `examples`, with `documents` as the texts at hand, and link those."""
    known = set(map(document_key, examples))
    at_hand = [
        text for text in as_values(without_answers(documents)) if document_key(text) not in known
    ]
    method.learn([*examples, *at_hand], progress)
    return json_lines(method, documents, k, progress)


def json_lines(
    method: Method, documents: Sequence[Document], k: int, progress: Progress = silent
) -> Iterator[dict[str, Any]]:
    """One line per mention. The ids in `documents` are reported, never used."""
    ranked = method.rank_all(without_answers(documents), k, progress)
    for document, rankings in zip(documents, ranked, strict=True):
        for mention, ranking in zip(document.mentions, rankings, strict=True):
            given = list(mention.concepts)
            line = mention_line(document, mention)
            if isinstance(method, FieldMethods):
                line["words"] = method.words(document, mention)
            yield {**line, "given": given, **ranking.as_json()}


def table_row(line: dict[str, Any]) -> list[str | int]:
    """A JSON line under `TABLE_HEADER`, and then its `finder_score` if it has one."""
    spans, labels = line["spans"], {p["id"]: p["label"] for p in line["proposals"]}
    return [
        line["document"],
        spans[0][0],
        spans[-1][1],
        ";".join(f"{start} {end}" for start, end in spans) if len(spans) > 1 else "",
        line["text"],
        line["type"],
        "|".join(line["given"]),
        "|".join(line["predicted"]),
        "|".join(labels.get(id, "") for id in line["predicted"]),
        _rounded(line["confidence"]),
        "|".join(labels),
        *([_rounded(line["finder_score"])] if "finder_score" in line else []),
    ]


def _rounded(chance: float | None) -> str:
    return "" if chance is None else f"{chance:.4f}"
