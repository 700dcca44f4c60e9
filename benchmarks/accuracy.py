"""The default method's accuracy. Run as `python -m benchmarks.accuracy PART... [--on NAME...]`.

With `--develop` the parts to learn from are scored in place of the test parts, by cross-validation
where there is training. It also runs the lists of values that are set aside for choosing. That is
the only run to consult while choosing a rule or a setting.
"""

import argparse
import random
import sys
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.papers.corpora import BENCHMARKS, CHOOSING, FOUR, NINE, SCORED_VALUES, VALUES, load
from curator_app.corpus import Document, Mention
from curator_app.evaluation.experiment import Experiment, run_experiment
from curator_app.evaluation.intervals import estimate_means
from curator_app.evaluation.measures import accuracy, hit_at
from curator_app.linking.method import Context
from curator_app.linking.parallel import usable_cores
from curator_app.review.simulation.marked import simulate
from curator_app.review.simulation.sitting import Simulation
from curator_app.training.ranker.practice import without_some_answers
from curator_app.training.ranker.respelling import KINDS, respelt_names

SURE = 0.9
RESPELT_PER_KIND = 150
SMALL = ("ncbi", "bb4", "cells", "anatomy", *SCORED_VALUES)
"""The benchmarks whose ontologies are indexed in seconds."""


def untrained(name, loaded, options):
    """Accuracy | Within five | Given 90% or more | Right among those | Nothing fits"""
    mentions = _scored(loaded.ontology, _part(loaded, options))
    sure = [each for each in mentions if each.confidence >= SURE]
    return [
        *_accuracies(name, mentions),
        _percent(each.confidence >= SURE for each in mentions),
        _percent(map(_is_right, sure)),
        _percent(not each.predicted for each in mentions),
    ]


def trained(name, loaded, options):
    """Accuracy | Within five | Unseen texts | Given 90% or more | Right among those"""
    learning = {"folds": 4} if options.develop else {"training": loaded.training}
    mentions = _scored(loaded.ontology, _part(loaded, options), **learning)
    return [
        *_accuracies(name, mentions),
        _percent(accuracy(each.predicted, each.gold) for each in mentions if not each.seen_text),
        _percent(each.confidence >= SURE for each in mentions),
        _percent(_is_right(each) for each in mentions if each.confidence >= SURE),
    ]


def against_peers(name, loaded, options):
    """text2term | Gilda"""
    mentions = [m for document in _part(loaded, options) for m in document.mentions if m.labelled]
    texts = sorted({mention.text for mention in mentions})
    cells = []
    for peer in peers.PEERS:
        answers = peers.first_answers(peer, loaded.ontology, texts, options.peers)
        found = dict(zip(texts, answers, strict=True))
        cells.append(_percent(_score(name, found[each.text], each.concepts) for each in mentions))
    return cells


def gaps(name, loaded, options):
    """Mentions left with no concept | Told "nothing fits" | Others told so | Wrong at 90%"""
    allowed, documents = without_some_answers(
        loaded.ontology, _part(loaded, options), random.Random(0)
    )
    left = loaded.ontology.restricted_to(loaded.ontology.ids.take(np.flatnonzero(allowed)))
    mentions = _scored(left, documents)
    orphans = [each for each in mentions if not each.gold]
    return [
        str(len(orphans)),
        _percent(not each.predicted for each in orphans),
        _percent(not each.predicted for each in mentions if each.gold),
        _percent(bool(each.predicted) and each.confidence >= SURE for each in orphans),
    ]


def respelt(name, loaded, options):
    """Numerals | Greek letters | Signs | Negation | Latin plurals"""
    cells, ontology = [], loaded.ontology
    for kind in KINDS:
        names = respelt_names(ontology, kind, random.Random(options.develop))
        documents = [
            Document(text, text, (Mention(((0, len(text)),), text, "", (ontology.ids[row],)),))
            for text, row in islice(names, RESPELT_PER_KIND)
        ]
        mentions = _scored(ontology, documents) if documents else []
        first = sum(hit_at(each.proposed, each.gold, 1) for each in mentions)
        cells.append(f"{first} of {len(mentions)}")
    return cells


def presses(name, loaded, options):
    """Mentions | Decisions | Key presses per 100 mentions"""
    result = simulate(Simulation(loaded.ontology, _part(loaded, options)), Context())
    counts = (f"{result[key]:,}" for key in ("mentions", "decisions"))
    return [*counts, f"{result['presses_per_100_mentions']:.1f}"]


PARTS = {
    "untrained": (untrained, (*NINE, *CHOOSING)),
    "trained": (trained, FOUR),
    "peers": (against_peers, (*NINE, *CHOOSING)),
    "gaps": (gaps, SMALL),
    "presses": (presses, ("ncbi", "bb4")),
    "respelt": (respelt, ("ncbi", "bb4", "cdr", "anatomy", *SCORED_VALUES)),
}


def _part(loaded, options):
    return loaded.training if options.develop and loaded.training else loaded.scored


def _scored(ontology, documents, **learning):
    experiment = Experiment("combined", ontology, documents, **learning)
    mentions = run_experiment(experiment, Context(cores=usable_cores())).mentions
    return [replace(each, confidence=each.confidence or 0.0) for each in mentions]


def _accuracies(name, mentions):
    answers = (each.proposed if name in VALUES else each.predicted for each in mentions)
    scores = np.array([[_score(name, a, m.gold)] for a, m in zip(answers, mentions, strict=True)])
    (mean,) = estimate_means([each.document for each in mentions], scores)
    return [
        "{:.1f} ({:.1f} to {:.1f})".format(*(100 * mean[key] for key in ("value", "low", "high"))),
        _percent(hit_at(each.proposed, each.gold, 5) for each in mentions),
    ]


def _score(name, answer, gold):
    return hit_at(answer, gold, 1) if name in VALUES else accuracy(answer, gold)


def _is_right(mention):
    return set(mention.predicted) == set(mention.gold)


def _percent(values):
    listed = list(values)
    return f"{100 * sum(listed) / len(listed):.1f}" if listed else "-"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--on", nargs="+", choices=(*NINE, *CHOOSING))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--develop", action="store_true")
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
