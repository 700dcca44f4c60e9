"""The default method on the four benchmarks, with and without their training parts.

Run as `python -m benchmarks.accuracy`. With `--folds` it cross-validates over the training parts
instead, which is the only run to consult while choosing a rule or a setting.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.papers.corpora import BENCHMARKS, FOUR, load
from curator_app.evaluation.experiment import Experiment, run_experiment
from curator_app.evaluation.intervals import estimate_means
from curator_app.evaluation.measures import accuracy, hit_at
from curator_app.linking.method import Context

CONFIDENT = 0.95


def percent(values):
    listed = list(values)
    return f"{100 * sum(listed) / len(listed):.1f}" if listed else "-"


def figures(experiment):
    outcome = run_experiment(experiment, Context())
    if "encoder none" in outcome.version:
        raise SystemExit("The sentence encoder could not be fetched.")
    mentions = outcome.mentions
    sure = [each for each in mentions if (each.confidence or 0) >= CONFIDENT]
    scores = np.array([[accuracy(each.predicted, each.gold)] for each in mentions])
    (mean,) = estimate_means([each.document for each in mentions], scores)
    return [
        "{:.1f} ({:.1f} to {:.1f})".format(*(100 * mean[key] for key in ("value", "low", "high"))),
        percent(hit_at(each.proposed, each.gold, 5) for each in mentions),
        percent(accuracy(each.predicted, each.gold) for each in mentions if not each.seen_text),
        f"{sum(set(each.predicted) == set(each.gold) for each in sure)} of {len(sure)}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=FOUR)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--folds", type=int)
    options = parser.parse_args()
    print("| | Accuracy | Acc@5 | Unseen texts | Right at 95% | No training: accuracy | Acc@5 |")
    print("|---|---|---|---|---|---|---|")
    for name in options.names:
        loaded = load(options.data, name)
        blank = Experiment("combined", loaded.ontology, loaded.scored)
        trained = replace(blank, training=loaded.training)
        if options.folds:
            blank = replace(blank, scored=loaded.training)
            trained = replace(blank, folds=options.folds)
        cells = [BENCHMARKS[name].title, *figures(trained), *figures(blank)[:2]]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
