"""The protocol of Awan et al. (2023), which scores only what BM25 has already half solved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from curator_app.evaluation.intervals import Estimate, estimate_means
from curator_app.evaluation.measures import strict_accuracy
from curator_app.evaluation.scored import ScoredMention
from curator_app.progress import Progress, tracked

CANDIDATES = 10


class RetrievalProtocol(TypedDict):
    """Never show `accuracy` without the shares that were discarded to get it."""

    accuracy: Estimate | None
    distinct: int
    kept: int
    discarded_distinct: float
    """The share of the distinct mentions whose answer is not in BM25's top ten."""
    discarded: float
    """The share of all mentions left out, as repeats or for that reason."""


def retrieval_protocol(
    mentions: Sequence[ScoredMention], seed: int, progress: Progress
) -> RetrievalProtocol | None:
    """Score the first mention of each text and answer, if that answer is in BM25's top ten."""
    from curator_app.linking.retrieval.bm25_index import Bm25Index
    from curator_app.linking.text.spelling import normalized

    distinct = {
        (normalized(mention.text), frozenset(mention.gold)): (mention, mention.ontology)
        for mention in reversed(mentions)
        if mention.ontology is not None
    }
    if not distinct:
        return None
    indexes: dict[str, Bm25Index] = {}
    kept = []
    for mention, ontology in tracked(list(distinct.values()), "Asking BM25", progress):
        if ontology.key not in indexes:
            indexes[ontology.key] = Bm25Index(ontology, progress)
        rows, _ = indexes[ontology.key].top(mention.text, CANDIDATES)
        if any(ontology.ids[int(row)] in mention.gold for row in rows):
            kept.append(mention)
    right = np.array([[strict_accuracy(mention.predicted, mention.gold)] for mention in kept])
    documents = [mention.document for mention in kept]
    return {
        "accuracy": estimate_means(documents, right, seed)[0] if kept else None,
        "distinct": len(distinct),
        "kept": len(kept),
        "discarded_distinct": 1 - len(kept) / len(distinct),
        "discarded": 1 - len(kept) / len(mentions),
    }
