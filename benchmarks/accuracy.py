"""The default method's accuracy. Run as `python -m benchmarks.accuracy PART... [--on NAME...]`.

With `--develop` the parts to learn from are scored in place of the test parts, by cross-validation
where there is training. That is the only run to consult while choosing a rule or a setting.
"""

import argparse
import random
import sys
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.papers.corpora import (
    BENCHMARKS,
    CHOOSING,
    FOUR,
    GENES,
    NINE,
    SCORED_VALUES,
    VALUES,
    load,
)
from curator_app.evaluation.experiment import Experiment, run_experiment
from curator_app.evaluation.intervals import estimate_means
from curator_app.evaluation.measures import accuracy, hit_at
from curator_app.linking.examples import without_answers
from curator_app.linking.method import BROADER, Context, Settings
from curator_app.linking.methods import create_method
from curator_app.linking.parallel import usable_cores
from curator_app.review.simulation.marked import simulate
from curator_app.review.simulation.sitting import Simulation
from curator_app.training.ranker.practice import without_some_answers

SURE = 0.9
SMALL = ("ncbi", "bb4", "cells", "anatomy", *SCORED_VALUES)
"""The benchmarks whose ontologies are indexed in seconds."""


def untrained(name, loaded, options):
    """Accuracy | Within five | Given 90% or more | Right among those | Nothing fits"""
    mentions = _scored(loaded.ontology, _part(loaded, options), options)
    sure = [mention for mention in mentions if mention.confidence >= SURE]
    return [
        *_accuracies(name, mentions),
        _percent(mention.confidence >= SURE for mention in mentions),
        _percent(_is_right(name, mention) for mention in sure),
        _percent(not mention.predicted for mention in mentions),
    ]


def trained(name, loaded, options):
    """Accuracy | Within five | Unseen texts | Given 90% or more | Right among those"""
    learning = {"folds": 4} if options.develop else {"training": loaded.training}
    mentions = _scored(loaded.ontology, _part(loaded, options), options, **learning)
    return [
        *_accuracies(name, mentions),
        _percent(
            accuracy(mention.predicted, mention.gold)
            for mention in mentions
            if not mention.seen_text
        ),
        _percent(mention.confidence >= SURE for mention in mentions),
        _percent(_is_right(name, mention) for mention in mentions if mention.confidence >= SURE),
    ]


def against_peers(name, loaded, options):
    """text2term | Gilda"""
    mentions = [m for document in _part(loaded, options) for m in document.mentions if m.labelled]
    texts = sorted({mention.text for mention in mentions})
    cells = []
    for peer in peers.PEERS:
        answers = peers.first_answers(peer, loaded.ontology, texts, options.peers)
        found = dict(zip(texts, answers, strict=True))
        cells.append(
            _percent(_score(name, found[mention.text], mention.concepts) for mention in mentions)
        )
    return cells


def gaps(name, loaded, options):
    """Left with no concept | Told "nothing fits" | Offered an ancestor as broader | Wrong at 90% \
| Others told "nothing fits" | Others told "broader" """
    ontology, documents = loaded.ontology, _part(loaded, options)
    gapped = without_some_answers(ontology, documents, random.Random(0))
    left = ontology.restricted_to(ontology.ids.take(np.flatnonzero(gapped.allowed)))
    method = create_method("combined", left, _settings(options))
    rankings = chain.from_iterable(method.rank_all(without_answers(documents)))
    mentions = (mention for document in documents for mention in document.mentions)
    orphans, others = [], []
    for mention, ranking in zip(mentions, rankings, strict=True):
        if any(concept in left for concept in mention.concepts):
            others.append(ranking)
        elif known := [concept for concept in mention.concepts if concept in ontology]:
            orphans.append((ranking, {up for id in known for up in ontology.ancestors(id)}))
    return [
        str(len(orphans)),
        _percent(not ranking.predicted for ranking, _ in orphans),
        _percent(
            _is_broader(ranking) and ranking.predicted[0] in above for ranking, above in orphans
        ),
        _percent(bool(ranking.predicted) and ranking.confidence >= SURE for ranking, _ in orphans),
        _percent(not ranking.predicted for ranking in others),
        _percent(map(_is_broader, others)),
    ]


def presses(name, loaded, options):
    """Mentions | Decisions | Key presses per 100 mentions"""
    result = simulate(Simulation(loaded.ontology, _part(loaded, options)), Context())
    counts = (f"{result[key]:,}" for key in ("mentions", "decisions"))
    return [*counts, f"{result['presses_per_100_mentions']:.1f}"]


PARTS = {
    "untrained": (untrained, (*NINE, *GENES, *CHOOSING)),
    "trained": (trained, (*FOUR, *GENES)),
    "peers": (against_peers, (*NINE, *CHOOSING)),
    "gaps": (gaps, SMALL),
    "presses": (presses, ("ncbi", "bb4")),
}


def _part(loaded, options):
    return loaded.training if options.develop and loaded.training else loaded.scored


def _settings(options):
    return Settings(rerank=not options.no_rerank)


def _scored(ontology, documents, options, **learning):
    experiment = Experiment(
        "combined", ontology, documents, settings=_settings(options), **learning
    )
    mentions = run_experiment(experiment, Context(cores=usable_cores())).mentions
    return [replace(mention, confidence=mention.confidence or 0.0) for mention in mentions]


def _accuracies(name, mentions):
    answers = (mention.proposed if name in VALUES else mention.predicted for mention in mentions)
    scores = np.array([[_score(name, a, m.gold)] for a, m in zip(answers, mentions, strict=True)])
    (mean,) = estimate_means([mention.document for mention in mentions], scores)
    return [
        "{:.1f} ({:.1f} to {:.1f})".format(*(100 * mean[key] for key in ("value", "low", "high"))),
        _percent(hit_at(mention.proposed, mention.gold, 5) for mention in mentions),
    ]


def _score(name, answer, gold):
    return hit_at(answer, gold, 1) if name in VALUES else accuracy(answer, gold)


def _is_broader(ranking):
    return bool(ranking.predicted) and ranking.proposals[0].source == BROADER


def _is_right(name, mention):
    if name in VALUES:
        return bool(mention.predicted) and set(mention.predicted) <= set(mention.gold)
    return set(mention.predicted) == set(mention.gold)


def _percent(values):
    listed = list(values)
    return f"{100 * sum(listed) / len(listed):.1f}" if listed else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--on", nargs="+", choices=(*NINE, *GENES, *CHOOSING))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--no-rerank", action="store_true")
    parser.add_argument("--peers", default=sys.executable, help="a Python with text2term and Gilda")
    options = parser.parse_args()
    for measure, names in map(PARTS.get, options.parts):
        print(f"\n| | {measure.__doc__} |\n|---|---|{'---|' * measure.__doc__.count('|')}")
        for name in options.on or names:
            if not (options.develop and name in SCORED_VALUES):  # they have no part to learn from
                cells = measure(name, load(options.data, name), options)
                print(f"| {BENCHMARKS[name].title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
