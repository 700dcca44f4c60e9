"""Every measure, with its interval and its breakdowns, as plain data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypedDict

import numpy as np

from curator_app.evaluation import measures
from curator_app.evaluation.hierarchy import Hierarchy
from curator_app.evaluation.intervals import Estimate, Floats, estimate_means
from curator_app.evaluation.retrieval_protocol import RetrievalProtocol, retrieval_protocol
from curator_app.evaluation.scored import (
    ScoredMention,
    TrainingMention,
    ambiguous_texts,
    mark_seen,
    surface_form,
)
from curator_app.progress import Progress, silent

if TYPE_CHECKING:
    from curator_app.ontology import Ontology

RANKS = (1, 3, 5, 10)
HIGH_CONFIDENCE = 0.95

MEASURE_TITLES = {
    "accuracy": "Accuracy (equation 4)",
    "strict": "First prediction right (equation 1)",
    **{f"acc_at_{k}": f"Acc@{k} (equation 2)" for k in RANKS},
    "share_found": "Share of concepts found (equation 3)",
    "lenient": "BioSyn's lenient accuracy",
    "wang": "Wang similarity",
    "ancestor_distance": "Steps through the lowest common ancestor",
}
"""Each is a fraction, but for the distance, which counts steps and is best at 0."""

GROUP_TITLES = {
    "seen_text": "Text seen in training",
    "unseen_text": "Text not seen in training",
    "seen_concept": "Concepts seen in training",
    "zero_shot": "Zero-shot concept",
    "several_concepts": "Several concepts",
    "ambiguous_text": "Ambiguous text",
}


class Breakdown(TypedDict):
    """The measures for one kind of mention."""

    mentions: int
    measures: dict[str, Estimate]


class Confident(TypedDict):
    """The answers given `threshold` confidence or more, and those whose first proposal is right."""

    threshold: float
    mentions: int
    right: int


class Summary(TypedDict):
    """The scores of a set of mentions, under the keys of `curator evaluate --json`."""

    mentions: int
    documents: int
    accuracy: float | None
    acc_at: dict[str, float | None]
    unseen_accuracy: float | None
    confident: Confident | None
    measures: dict[str, Estimate]
    breakdown: dict[str, Breakdown]
    bm25_protocol: RetrievalProtocol | None


def summarize(
    mentions: Sequence[ScoredMention],
    training: Sequence[TrainingMention] | None = None,
    *,
    whole: Ontology | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Summary:
    """Score the mentions. A measure or a group that applies to none of them is left out.

    `training` marks what was seen, for mentions that do not say so themselves. `whole` is the
    hierarchy to measure in, where only a part of it was searched.
    """
    if training is not None:
        mentions = [
            marked if given.seen_text is None else given
            for given, marked in zip(mentions, mark_seen(mentions, training), strict=True)
        ]
    scores = _scores(mentions, whole)
    overall = _group(mentions, scores, list(range(len(mentions))), seed)["measures"]
    breakdown = {
        name: _group(mentions, scores, rows, seed)
        for name, belongs in _group_tests(mentions, training or ()).items()
        if (rows := [row for row, mention in enumerate(mentions) if belongs(mention)])
    }
    unseen = breakdown.get("unseen_text")
    return {
        "mentions": len(mentions),
        "documents": len({mention.document for mention in mentions}),
        "accuracy": overall["accuracy"]["value"] if overall else None,
        "acc_at": {str(k): overall[f"acc_at_{k}"]["value"] if overall else None for k in RANKS},
        "unseen_accuracy": unseen["measures"]["accuracy"]["value"] if unseen else None,
        "confident": _confident(mentions),
        "measures": overall,
        "breakdown": breakdown,
        "bm25_protocol": retrieval_protocol(mentions, seed, progress),
    }


def _scores(mentions: Sequence[ScoredMention], whole: Ontology | None) -> Floats:
    """A row per mention and a column per measure, NaN where the measure does not apply."""
    hierarchies: dict[str, Hierarchy | None] = {}
    rows = []
    for mention in mentions:
        predicted, gold = mention.predicted, mention.gold
        scores: dict[str, float | None] = {
            "accuracy": measures.accuracy(predicted, gold),
            "strict": measures.strict_accuracy(predicted, gold),
            **{f"acc_at_{k}": measures.hit_at(mention.proposed, gold, k) for k in RANKS},
            "share_found": measures.share_found(predicted, gold),
            "lenient": measures.lenient_accuracy(predicted, mention.parts or (gold,)),
        }
        ontology = mention.ontology if whole is None else whole
        if ontology is not None:
            if ontology.key not in hierarchies:
                hierarchies[ontology.key] = Hierarchy(ontology) if ontology.has_hierarchy else None
            if hierarchy := hierarchies[ontology.key]:
                scores["wang"] = hierarchy.wang_similarity(predicted, gold)
                scores["ancestor_distance"] = hierarchy.ancestor_distance(predicted, gold)
        rows.append([scores.get(name) for name in MEASURE_TITLES])
    return np.array(rows, dtype=float)


def _group_tests(
    mentions: Sequence[ScoredMention], training: Sequence[TrainingMention]
) -> dict[str, Callable[[ScoredMention], bool]]:
    examples = [*training, *((mention.text, frozenset(mention.gold)) for mention in mentions)]
    ambiguous = ambiguous_texts((surface_form(text), answer) for text, answer in examples)
    return {
        "seen_text": lambda mention: mention.seen_text is True,
        "unseen_text": lambda mention: mention.seen_text is False,
        "seen_concept": lambda mention: mention.seen_concept is True and bool(mention.gold),
        "zero_shot": lambda mention: mention.seen_concept is False,
        "several_concepts": lambda mention: len(mention.gold) > 1,
        "ambiguous_text": lambda mention: surface_form(mention.text) in ambiguous,
    }


def _group(
    mentions: Sequence[ScoredMention], scores: Floats, rows: list[int], seed: int
) -> Breakdown:
    if not rows:
        return {"mentions": 0, "measures": {}}
    estimates = estimate_means([mentions[row].document for row in rows], scores[rows], seed)
    named = zip(MEASURE_TITLES, estimates, strict=True)
    return {
        "mentions": len(rows),
        "measures": {name: estimate for name, estimate in named if estimate["value"] is not None},
    }


def _confident(mentions: Sequence[ScoredMention]) -> Confident | None:
    if all(mention.confidence is None for mention in mentions):
        return None
    sure = [mention for mention in mentions if (mention.confidence or 0) >= HIGH_CONFIDENCE]
    right = sum(
        measures.leads_right(mention.predicted, mention.proposed, mention.gold) for mention in sure
    )
    return {"threshold": HIGH_CONFIDENCE, "mentions": len(sure), "right": right}
