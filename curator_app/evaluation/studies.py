"""An experiment's whole result, and its comparison with variants of itself."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from curator_app.evaluation.experiment import Experiment, run_experiment
from curator_app.evaluation.indicators import corpus_indicators
from curator_app.evaluation.intervals import paired_test
from curator_app.evaluation.measures import accuracy
from curator_app.evaluation.protocol import protocol_warnings, record_protocol
from curator_app.evaluation.scored import ScoredMention, examples_in
from curator_app.evaluation.summary import summarize
from curator_app.linking.method import Context
from curator_app.linking.text.preprocessing import NO_PREPROCESSING, Preprocessing

if TYPE_CHECKING:
    from curator_app.ontology import Ontology


def evaluate(
    experiment: Experiment,
    variants: Mapping[str, Experiment] | None = None,
    whole: Ontology | None = None,
    context: Context | None = None,
) -> dict[str, Any]:
    """Every measure with the protocol behind it, and each variant tested against the experiment.

    `whole` is the ontology that the experiment's is a branch of, to measure the hierarchy in.
    """
    context = context or Context()
    seed = experiment.settings.seed
    whole = experiment.ontology if whole is None else whole
    outcome = run_experiment(experiment, context)
    training = examples_in(experiment.training)
    result = {
        **summarize(outcome.mentions, training, whole=whole, seed=seed, progress=context.progress),
        "warnings": protocol_warnings(experiment),
        "protocol": record_protocol(experiment, outcome),
    }
    if experiment.folds:
        result["fold_accuracies"] = [fmean(_accuracies(fold)) for fold in outcome.folds]
    elif training:
        result["indicators"] = corpus_indicators(training, examples_in(experiment.scored))
    documents = [mention.document for mention in outcome.mentions]
    comparisons = []
    for name, variant in (variants or {}).items():
        other = outcome if variant == experiment else run_experiment(variant, context)
        scores = _accuracies(other.mentions)
        comparisons.append(
            {
                "name": name,
                "accuracy": fmean(scores),
                **paired_test(documents, scores, _accuracies(outcome.mentions), seed),
                "protocol": record_protocol(variant, other),
            }
        )
    return {**result, "comparisons": comparisons}


def ablations(experiment: Experiment) -> dict[str, Experiment]:
    """The experiment with each of its preprocessing steps off in turn, then with none."""
    full = experiment.settings.preprocessing or Preprocessing()
    choices = {
        "without case": replace(full, case_and_punctuation=False),
        "without abbreviations": replace(full, abbreviations=False),
        "without composites": replace(full, composites=False),
        "without typos": replace(full, typos={}),
        "without any preprocessing": NO_PREPROCESSING,
    }
    return {
        name: replace(experiment, settings=replace(experiment.settings, preprocessing=steps))
        for name, steps in choices.items()
        if steps != full
    }


def rival(
    experiment: Experiment, method: str | None, model: Path | None, vectors: Path | None
) -> dict[str, Experiment]:
    """The experiment with another method, model or word vectors, under its name."""
    method, settings = method or experiment.method, experiment.settings
    if method != experiment.method:
        settings = replace(settings, model=None)  # a model is made for one method
    settings = replace(settings, model=model or settings.model, vectors=vectors or settings.vectors)
    name = " with ".join([method, *(path.name for path in (model, vectors) if path)])
    return {name: replace(experiment, method=method, settings=settings)}


def _accuracies(mentions: Sequence[ScoredMention]) -> list[float]:
    return [accuracy(mention.predicted, mention.gold) for mention in mentions]
