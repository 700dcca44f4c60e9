"""The finder: its F1, its learning curves, and its speed beside the same tagger in torch.

Run as `python -m benchmarks.finder [scores] [curves] [speed]`. Each scores a benchmark's scored
part, so none may be consulted while choosing a rule or a setting.
"""

import argparse
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

from benchmarks.papers.corpora import BENCHMARKS, SPECIES, load, read_part
from curator_app.evaluation.experiment import Experiment
from curator_app.evaluation.finding import evaluate_finding, match_score
from curator_app.finding.finder import LOWEST_SCORES, UNNAMED_TYPE, FinderSettings
from curator_app.finding.finders import create_finder
from curator_app.finding.tagging.tagger import open_tagger
from curator_app.linking.method import Context, Settings
from curator_app.linking.methods import DEFAULT_METHOD, create_method
from curator_app.ontology import open_ontology

SCORED = ("ncbi", "s800", "linnaeus", "cdr", "nlm-chem", "biored", "bb4")
CURVES = ("bb4",)
FINISHED = (0, 5, 20, 50)
ORDERS = 3


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def percent(share):
    return f"{100 * share:.1f}"


def finder_for(name, ontology, **settings):
    type = next(iter(BENCHMARKS[name].types), UNNAMED_TYPE)
    ranks = ("species",) if name in SPECIES else ()
    return create_finder(ontology, type, FinderSettings(**settings), ranks)


def finished(documents):
    return [replace(each, finished=True) for each in documents]


def span_score(finder, documents):
    sides = (finder.marked(documents), documents)
    return match_score(
        *({(str(n), m.spans) for n, d in enumerate(side) for m in d.mentions} for side in sides)
    )


def scores(options):
    levels = ("Spans: F1 (95% interval)", "Precision", "Recall", "With concepts", "Pairs")
    header("Corpus", "Learned from", *levels, "Miss less: P, R", "Fewer false: P, R", "Dictionary")
    for name in options.only or SCORED:
        loaded = load(options.data, name)
        lessons = {"nothing": [], "the training part": loaded.training}
        for label, training in islice(lessons.items(), 2 if loaded.training else 1):
            finder = finder_for(name, loaded.ontology)
            settings = Settings(ranks=finder.ranks)
            run = Experiment(DEFAULT_METHOD, loaded.ontology, loaded.scored, training, settings)
            result = evaluate_finding(run, finder, finished(training), Context())
            spans, leans = result["spans"], []
            for lean in (each for each in LOWEST_SCORES if each != "balanced"):
                finder.settings = replace(finder.settings, lean=lean)
                leaning = span_score(finder, loaded.scored)
                leans.append(f"{percent(leaning['precision'])}, {percent(leaning['recall'])}")
            dictionary = finder_for(name, loaded.ontology, method="dictionary")
            dictionary.learn(finished(training))
            row(
                BENCHMARKS[name].title,
                label,
                "{} ({} to {})".format(*(percent(spans[key]) for key in ("f1", "low", "high"))),
                *(percent(spans[key]) for key in ("precision", "recall")),
                *(
                    percent(result[key]["f1"])
                    for key in ("spans_with_concepts", "document_concepts")
                ),
                *leans,
                percent(span_score(dictionary, loaded.scored)["f1"]),
            )


def curves(options):
    """The mean over some random orders of the documents, with the worst order in brackets."""
    header("Corpus", "Tagger's class", *map(str, FINISHED), "Longest refit")
    for name in options.only or CURVES:
        loaded = load(options.data, name)
        finder = finder_for(name, loaded.ontology)
        cells, longest = [], 0
        for count in FINISHED:
            f1s = []
            for seed in range(options.orders if count else 1):
                order = random.Random(seed).sample(loaded.training, len(loaded.training))
                started = time.process_time()
                finder.learn(finished(order[:count]))
                longest = max(longest, time.process_time() - started)
                f1s.append(span_score(finder, loaded.scored)["f1"])
            worst = f" ({percent(min(f1s))})" if len(f1s) > 1 else ""
            cells.append(percent(statistics.fmean(f1s)) + worst)
        row(BENCHMARKS[name].title, finder.tagger_class, *cells, f"{longest:.0f} s")


def speed(options):
    """Each side runs in a process of its own, on one thread, and is timed by processor time."""
    header("Tagger", "Abstracts a second", "Tagging alone", "A full paper", "Peak memory")
    threads = dict.fromkeys(("CURATOR_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    command = [sys.executable, "-m", "benchmarks.finder", "--data", str(options.data), "--timed"]
    sides = {"indexing": [], "int8 in onnxruntime": []}
    if options.torch:
        sides["torch"] = ["--torch", str(options.torch)]
    for label, more in sides.items():
        timed = json.loads(subprocess.check_output([*command, *more], env=os.environ | threads))
        if label != "indexing":
            row(
                label,
                f"{timed['abstracts']:.1f}",
                f"{timed['tagged']:.1f}",
                f"{timed['paper']:.1f} s for {timed['characters']:,} characters",
                f"{timed['megabytes']:.0f} MB",
            )


def use_torch(folder):
    import torch
    from safetensors.torch import load_file
    from transformers import AutoModel

    from curator_app.training.tagger.network import TaggerNetwork

    tagger = open_tagger(None)
    network = TaggerNetwork(AutoModel.from_pretrained(folder), len(tagger.classes)).eval()
    network.head.load_state_dict(load_file(folder / "head.safetensors"))

    @torch.inference_mode()
    def run(inputs):
        outputs = network(**{name: torch.from_numpy(each) for name, each in inputs.items()})
        return [each.numpy() for each in outputs]

    tagger.run = run


def timed_run(options):
    """Diseases, species and genes, in NCBI Disease's abstracts and a CRAFT article."""
    if options.torch:
        use_torch(options.torch / "torch")
    stages = []
    for name in ("ncbi", "s800", "biored"):
        ontology = open_ontology(options.data / BENCHMARKS[name].ontology)
        finder = finder_for(name, ontology)
        method = create_method(DEFAULT_METHOD, ontology, Settings(ranks=finder.ranks), Context())
        method.learn([])
        stages.append((finder, method))
    tagger, tagging = open_tagger(None), []
    read = tagger.read

    def timed_read(words):
        started = time.process_time()
        result = read(words)
        tagging.append(time.process_time() - started)
        return result

    def seconds(documents):
        started = time.process_time()
        for finder, method in stages:
            method.rank_all(finder.marked(documents))
        return time.process_time() - started

    tagger.read = timed_read
    abstracts = read_part(options.data, (BENCHMARKS["ncbi"].scored,), (), None)
    articles = read_part(options.data, (BENCHMARKS["cells"].scored,), (), None)
    article = sorted(articles, key=lambda each: len(each.text))[len(articles) // 2]
    return {
        "abstracts": len(abstracts) / seconds(abstracts),
        "tagged": len(abstracts) / sum(tagging),
        "paper": seconds([article]),
        "characters": len(article.text),
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    }


def main():
    parts = {"scores": scores, "curves": curves, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", action="append", choices=BENCHMARKS)
    parser.add_argument("--orders", type=int, default=ORDERS)
    parser.add_argument("--torch", type=Path, help="what the tagger's training command made")
    parser.add_argument("--timed", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.timed:
        print(json.dumps(timed_run(options)))
        return
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
