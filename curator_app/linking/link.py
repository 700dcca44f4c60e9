"""Linking documents without a project."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from curator_app.corpus.formats.jsonl import mention_line
from curator_app.corpus.model import Document
from curator_app.linking.examples import without_answers
from curator_app.linking.method import Method, document_key
from curator_app.progress import Progress, silent, tracked


def link_documents(
    method: Method,
    documents: Sequence[Document],
    examples: Sequence[Document] = (),
    k: int = 10,
    progress: Progress = silent,
) -> Iterator[dict[str, Any]]:
    """One JSON line per mention. The ids in `documents` are reported, never used."""
    blind = without_answers(documents)
    known = set(map(document_key, examples))
    method.learn(
        [*examples, *(each for each in blind if document_key(each) not in known)], progress
    )
    for at, document in enumerate(tracked(documents, "Ranking", progress)):
        for mention, ranking in zip(document.mentions, method.rank(blind[at], k), strict=True):
            given = list(mention.concepts)
            yield {**mention_line(document, mention), "given": given, **ranking.as_json()}
