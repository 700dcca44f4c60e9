"""`curator link` beside an earlier release, whose checkout is given as `--released`.

Each is a whole command with its start-up. One core's work is measured in processor time.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.papers.corpora import BENCHMARKS, VALUES
from curator_app.locations import cache_folder

HERE = Path(__file__).parents[2]


class Run(NamedTuple):
    processor: float
    clock: float
    mentions: int


def beside_release(options):
    """From an empty cache to the first answer, and then a whole corpus."""
    print(
        "| | First answer | Released | Mentions | Ranked in | Released |\n|---|---|---|---|---|---|"
    )
    for name in options.on:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            (scratch / "one.tsv").write_text("mention\ncell\n")
            ontology, corpus = _arguments(options.data, name, scratch)
            sides = [(HERE, scratch / "0"), (options.released, scratch / "1")]
            first = [_link(*side, [*ontology, scratch / "one.tsv"]) for side in sides]
            whole = [_link(*side, [*ontology, *corpus]) for side in sides]
        cells = [BENCHMARKS[name].title, *_pair(first), f"{whole[0].mentions:,}", *_pair(whole)]
        print(f"| {' | '.join(cells)} |", flush=True)


def two_cores(options):
    """By the clock, so the machine must be idle. The best of three runs each."""
    with tempfile.TemporaryDirectory() as folder:
        for name in options.on:
            ontology, corpus = _arguments(options.data, name, Path(folder))
            runs = [
                _link(HERE, cache_folder(), [*ontology, *corpus], cores) for cores in (1, 2) * 3
            ]
            one, two = (min(runs[at::2], key=lambda run: run.clock) for at in (0, 1))
            print(
                f"{BENCHMARKS[name].title}: {one.clock:.1f} s on one core, {two.clock:.1f} s on "
                f"two, {one.clock / two.clock:.2f}x; processor time {one.processor:.1f} s and "
                f"{two.processor:.1f} s; load {os.getloadavg()[0]:.1f}"
            )


def _pair(runs):
    ours, theirs = (run.processor for run in runs)
    return f"{ours:.1f} s", f"{theirs:.1f} s ({theirs / ours:.1f}x)"


def _arguments(data, name, scratch):
    benchmark, data = BENCHMARKS[name], data.resolve()
    ontology = ["--ontology", data / benchmark.ontology]
    ontology += ["--root", benchmark.root] if benchmark.root else []
    if name in VALUES:
        rows = (data / benchmark.scored).read_text(encoding="utf-8").splitlines()[1:]
        values = "\n".join(["mention", *(row.partition("\t")[0] for row in rows)])
        (scratch / "values.tsv").write_text(values, encoding="utf-8")
        return ontology, [scratch / "values.tsv"]
    paths = [data / path for path in (*benchmark.training, benchmark.scored)]
    return ontology, [*(f"--type={each}" for each in benchmark.types), *paths]


def _link(checkout, cache, arguments, cores=1):
    threads = dict.fromkeys(("CURATOR_THREADS", "OMP_NUM_THREADS"), str(cores))
    places = {"PYTHONPATH": str(checkout.resolve()), "CURATOR_CACHE": str(cache)}
    command = [sys.executable, "-P", "-m", "curator_app", "link", *arguments]
    before, start = _processor_time(), time.perf_counter()
    done = subprocess.run(command, env=os.environ | threads | places, capture_output=True)
    clock = time.perf_counter() - start
    if done.returncode or b"without embeddings" in done.stderr:
        sys.exit(done.stderr.decode())
    lines = list(map(json.loads, done.stdout.splitlines()))
    return Run(_processor_time() - before, clock, len(lines))


def _processor_time():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime
