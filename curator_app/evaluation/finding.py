"""Scoring found mentions: their spans, their spans with concepts, and each document's concepts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import numpy as np

from curator_app.corpus.model import Document, Span
from curator_app.errors import CuratorError
from curator_app.evaluation.experiment import Experiment, splits
from curator_app.evaluation.intervals import estimate_means
from curator_app.evaluation.tables import TextTable, interval, percent
from curator_app.linking.method import Context, Method, document_key
from curator_app.linking.methods import create_method

if TYPE_CHECKING:
    from curator_app.finding.finder import Finder

LEVEL_TITLES = {
    "spans": "Exact spans",
    "spans_with_concepts": "Spans with their concepts",
    "document_concepts": "(Document, concept) pairs",
}


class LinkedSpans(NamedTuple):
    """A mention, as far as finding is scored on it."""

    document: str
    spans: tuple[Span, ...]
    concepts: frozenset[str]


class FindingScore(TypedDict):
    """`low` and `high` bound the 95% interval of `f1`."""

    precision: float | None
    recall: float | None
    f1: float | None
    low: float | None
    high: float | None
    found: int
    expected: int
    right: int


def finding_scores(
    found: Sequence[LinkedSpans], expected: Sequence[LinkedSpans]
) -> dict[str, FindingScore]:
    """One score for each of `LEVEL_TITLES`."""
    levels: dict[str, Callable[[LinkedSpans], Iterable[Hashable]]] = {
        "spans": lambda each: [each.spans],
        "spans_with_concepts": lambda each: [(each.spans, each.concepts)],
        "document_concepts": lambda each: each.concepts,
    }
    return {
        name: match_score(
            *(
                {(linked.document, key) for linked in side for key in keys(linked)}
                for side in (found, expected)
            )
        )
        for name, keys in levels.items()
    }


def match_score(found: set[tuple[str, Any]], expected: set[tuple[str, Any]]) -> FindingScore:
    """Each item begins with its document. F1 is the matched share of both sets' items together."""
    right = found & expected
    items = [*found, *expected]
    matched = np.array([item in right for item in items], float).reshape(-1, 1)
    f1 = estimate_means([document for document, _ in items], matched)[0] if items else None
    return {
        "precision": len(right) / len(found) if found else None,
        "recall": len(right) / len(expected) if expected else None,
        "f1": f1["value"] if f1 else None,
        "low": f1["low"] if f1 else None,
        "high": f1["high"] if f1 else None,
        "found": len(found),
        "expected": len(expected),
        "right": len(right),
    }


def evaluate_finding(
    experiment: Experiment, finder: Finder, examples: Sequence[Document], context: Context
) -> dict[str, Any]:
    """Find and link in the scored documents' bare texts. The finder learns from `examples`."""
    if not any(document.mentions for document in experiment.scored):
        raise CuratorError(
            "The documents to score have no marked mention. Give annotated documents, "
            "or use `curator link --find` to get mentions for these."
        )
    found, expected = [], []
    for fold, (training, scored) in enumerate(splits(experiment)):
        other_folds = (replace(d, finished=True) for d in training[len(experiment.training) :])
        finder.learn([*examples, *other_folds], context.progress)
        method = create_method(experiment.method, experiment.ontology, experiment.settings, context)
        names = [f"{fold} {number}" for number in range(len(scored))]  # ids may repeat
        linked = _linked(method, training, finder.marked(scored, context.progress))
        found += linked_spans(names, linked)
        expected += linked_spans(names, scored)
    scores = finding_scores(found, expected)
    if not any(linked.concepts for linked in expected):
        scores = {"spans": scores["spans"]}
    known = {document.text for document in examples}
    seen = sum(
        document.text in known or finder.was_trained_on(document) for document in experiment.scored
    )
    warning = (
        f"the finder has learned from {seen:,} of the scored documents, so it scores too well."
    )
    return {
        **scores,
        "documents": len(experiment.scored),
        "method": experiment.method,
        "finder": finder.settings.method,
        "lean": finder.settings.lean,
        "tagger_class": finder.tagger_class,
        "warnings": [warning] if seen else [],
    }


def linked_spans(names: Sequence[str], documents: Sequence[Document]) -> list[LinkedSpans]:
    """The documents' mentions, each under its document's name."""
    return [
        LinkedSpans(name, mention.spans, frozenset(mention.concepts))
        for name, document in zip(names, documents, strict=True)
        for mention in document.mentions
    ]


def finding_table(scores: Mapping[str, Any], note: str = "") -> TextTable:
    """A row for each level that `scores` has."""
    rows = [
        (
            title,
            *(percent(score[name]) for name in ("precision", "recall", "f1")),
            interval(score),
            *(f"{score[name]:,}" for name in ("found", "expected")),
        )
        for key, title in LEVEL_TITLES.items()
        if (score := scores.get(key))
    ]
    header = ("Scored on", "Precision", "Recall", "F1", "95% interval", "Found", "Expected")
    return TextTable("Finding mentions", header, rows, note)


def _linked(
    method: Method, training: Sequence[Document], documents: Sequence[Document]
) -> list[Document]:
    known = set(map(document_key, training))
    at_hand = [document for document in documents if document_key(document) not in known]
    method.learn([*training, *at_hand], method.context.progress)
    rankings = method.rank_all(documents, progress=method.context.progress)
    return [
        replace(
            document,
            mentions=tuple(
                replace(mention, concepts=ranking.predicted)
                for mention, ranking in zip(document.mentions, ranked, strict=True)
            ),
        )
        for document, ranked in zip(documents, rankings, strict=True)
    ]
