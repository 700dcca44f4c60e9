"""What makes a corpus easy or hard, from its labels alone: Ferré and Langlais's tables 4-6."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean, median

from curator_app.evaluation.scored import TrainingMention, ambiguous_texts
from curator_app.ontology import as_curie

INDICATOR_TITLES = {
    "fsl_mean": "Training mentions per concept: mean",
    "fsl_median": "Training mentions per concept: median",
    "fsl_max": "Training mentions per concept: most",
    "fsl_mean_distinct": "Distinct training texts per concept: mean",
    "fsl_median_distinct": "Distinct training texts per concept: median",
    "fsl_max_distinct": "Distinct training texts per concept: most",
    "multi_normalization": "Mentions with several concepts",
    "nil": "Mentions with no concept",
    "ambiguity": "Mentions whose text is labelled in several ways",
    "redundancy": "Scored examples already in training",
    "zero_shot": "Scored concepts never in training",
}


def corpus_indicators(
    training: Sequence[TrainingMention], scored: Sequence[TrainingMention]
) -> dict[str, float | None]:
    """Few-shot counts, then shares as fractions. A figure with nothing to count is None.

    Texts are compared exactly as written, which is what reproduces their counts.
    """
    training, scored = _one_spelling(training), _one_spelling(scored)
    both = [*training, *scored]
    pairs = [(text, concept) for text, concepts in training for concept in concepts]
    ambiguous = ambiguous_texts(both)
    known_examples, known_concepts = set(training), {concept for _, concept in pairs}
    scored_concepts = {concept for _, concepts in scored for concept in concepts}
    return {
        **_few_shot(pairs, ""),
        **_few_shot(set(pairs), "_distinct"),
        "multi_normalization": _share(len(concepts) > 1 for _, concepts in both),
        "nil": _share(not concepts for _, concepts in both),
        "ambiguity": _share(text in ambiguous for text, _ in both),
        "redundancy": _share(example in known_examples for example in scored),
        "zero_shot": _share(concept not in known_concepts for concept in scored_concepts),
    }


def _one_spelling(examples: Iterable[TrainingMention]) -> list[TrainingMention]:
    """A corpus may write one id both bare and with its prefix."""
    return [(text, frozenset(map(as_curie, concepts))) for text, concepts in examples]


def _few_shot(pairs: Iterable[tuple[str, str]], suffix: str) -> dict[str, float | None]:
    counts = list(Counter(concept for _, concept in pairs).values())
    return {
        f"fsl_mean{suffix}": fmean(counts) if counts else None,
        f"fsl_median{suffix}": median(counts) if counts else None,
        f"fsl_max{suffix}": max(counts, default=None),
    }


def _share(facts: Iterable[bool]) -> float | None:
    listed = list(facts)
    return fmean(listed) if listed else None
