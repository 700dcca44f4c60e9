"""What each habit of a curator does to the papers not yet read.

Run as `python -m benchmarks.learning`. It reads each benchmark's scored part, so it may not be
consulted while choosing a rule or a setting. For that, `--training` takes the training part's
documents that the tagger has not seen.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from benchmarks.finder import header, percent, row
from benchmarks.papers.corpora import BENCHMARKS, SPECIES, load, read_part
from curator_app.evaluation.habits import CAREFUL, HABITS
from curator_app.finding.finder import UNNAMED_TYPE
from curator_app.finding.tagging.tagger import open_tagger
from curator_app.linking.method import Context, Settings
from curator_app.review.simulation.sitting import Simulation
from curator_app.review.simulation.unmarked import Reading, simulate_reading

SIZES = {"ncbi": (15, 40, 60), "bb4": (15, 30, 36), "s800": (15, 40, 80), "cells": (4, 6, 10)}
"""The papers that are read, those that the careful curator reads, and those that are watched."""
OFF_SUBJECT = {"ncbi": "cdr", "bb4": "s800", "s800": "bb4", "cells": "ncbi"}


def simulated(options, name, habit):
    loaded, (few, many, watched) = load(options.data, name), SIZES[name]
    documents = loaded.scored
    if options.training:
        documents = [
            paper for paper in loaded.training if not open_tagger(None).has_seen(paper.text)
        ]
    read = many if habit == CAREFUL else few
    sample = random.Random(0).sample(documents, min(read + watched, len(documents)))
    others = BENCHMARKS[OFF_SUBJECT[name]].training[:1]
    reading = Reading(
        habit,
        read,
        next(iter(BENCHMARKS[name].types), UNNAMED_TYPE),
        off_subject=read_part(options.data, others, (), None) if HABITS[habit].strays else (),
    )
    settings = Settings(ranks=("species",) if name in SPECIES else ())
    return simulate_reading(
        Simulation(loaded.ontology, sample, settings=settings), reading, Context()
    )


def checklist(options):
    """The careful curator reads the same full papers twice."""
    header("Corpus", "Papers", "Deciding keys for each", "With the checklist")
    for name in ("cells", "anatomy"):
        loaded, read = load(options.data, name), SIZES["cells"][1]
        sample = Simulation(loaded.ontology, random.Random(0).sample(loaded.scored, 2 * read))
        reading = Reading(CAREFUL, read, BENCHMARKS[name].types[0])
        results = (
            simulate_reading(sample, replace(reading, checklist=used), Context())
            for used in (False, True)
        )
        row(BENCHMARKS[name].title, read, *(round(r["deciding_presses"] / read) for r in results))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", action="append", choices=SIZES)
    parser.add_argument("--habit", action="append", choices=HABITS)
    parser.add_argument("--training", action="store_true")
    parser.add_argument("--checklist", action="store_true", help="measure the keys that it saves")
    options = parser.parse_args()
    if options.checklist:
        checklist(options)
        return
    scores = ("Least kept", "With no text excepted", "F1 of spans", "With concepts")
    header("Corpus", "Habit", "Papers read", "Right at first", *scores, "Presses per 100")
    for name in options.only or SIZES:
        for habit in options.habit or HABITS:
            result = simulated(options, name, habit)
            first, *_, last = curve = result["curve"]
            row(
                BENCHMARKS[name].title,
                habit,
                last["papers"],
                first["linking"]["right"],
                percent(result["least_kept"]),
                percent(min(step["kept_of_all"] for step in curve)),
                *(
                    f"{percent(first[level]['f1'])} to {percent(last[level]['f1'])}"
                    for level in ("finding", "linking")
                ),
                round(result["presses_per_100_mentions"]),
            )


if __name__ == "__main__":
    main()
