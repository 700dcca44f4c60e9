"""Rebuild docs/reference/papers.md and its plot. Finished runs are cached, so it resumes."""

from __future__ import annotations

import argparse
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.papers.facts import common_names, corpus_facts
from benchmarks.papers.page import write_page
from benchmarks.papers.plan import Run, planned_runs
from benchmarks.papers.plot import draw_plot
from benchmarks.papers.runner import Result, folder, keep, perform, result_path
from curator_app.cli.console import reporting
from curator_app.linking.method import Context
from curator_app.linking.methods import METHOD_NAMES

REPOSITORY = Path(__file__).parents[2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("--data", type=Path, default=REPOSITORY.parent / "shared" / "data")
    by_method = {"action": "append", "choices": METHOD_NAMES, "metavar": "METHOD", "default": []}
    parser.add_argument("--only", help="Do only this method's missing runs.", **by_method)
    parser.add_argument("--redo", help="Score this method again, and no other.", **by_method)
    parser.add_argument("--retrain", action="store_true", help="With --redo: train it again too.")
    parser.add_argument("--page-only", action="store_true", help="Run nothing that is missing.")
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder. Give the corpora's folder with --data.")

    for method in arguments.redo:
        for kind in ("results", "models") if arguments.retrain else ("results",):
            shutil.rmtree(folder(kind, method), ignore_errors=True)
    methods = [] if arguments.page_only else arguments.only + arguments.redo or METHOD_NAMES
    keep(result_path("corpora", "facts"), partial(corpus_facts, arguments.data))
    with reporting() as (progress, notices):
        for method, name, work in _jobs():
            if method in methods and not result_path(method, name).exists():
                print(f"{method}: {name}", file=sys.stderr)
                context = Context(progress, notices)
                keep(result_path(method, name), partial(work, arguments.data, context))
    draw_plot(REPOSITORY / "docs" / "images" / "acc-at-k.png")
    write_page(REPOSITORY / "docs/reference/papers.md")


def _jobs() -> Iterator[tuple[str, str, Callable[[Path, Context], Result]]]:
    for run in planned_runs():
        yield run.method, run.name, partial(perform, run)
    for method, base in (("dictionary", ""), ("bm25-bert", "minilm"), ("combined", "")):
        run = Run(method, "linnaeus", base=base)
        yield run.method, "common-names", partial(common_names, run)


if __name__ == "__main__":
    main()
