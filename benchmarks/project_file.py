"""Times a project's operations and weighs its file, beside the first release and bare SQLite.

The release is a checkout of commit 54c04ed, given with --released. Each version is measured in a
process of its own. Commits are timed on the clock, since they wait for the disk; the rest is CPU.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import sqlite3
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name
from types import SimpleNamespace

from curator_app.corpus import Document, Mention
from curator_app.linking.method import Proposal, Ranking
from curator_app.project import Store

MENTIONS_PER_DOCUMENT = 10
DISTINCT_TEXTS = 3000
DECISIONS = 200

# Where each function lives under curator_app, today and in the first release.
MODULES = {
    "accept": ("project.decisions.actions", "project.actions"),
    "back_up": ("project.storage.file.backups", "project.backups"),
    "build_report": ("report", "project.report"),
    "check": ("project.storage.checking", "project.checking"),
    "export_project": ("project.exchange.exporting", "project.exporting"),
    "import_documents": ("project.exchange.importing", "project.importing"),
    "store_rankings": ("project.storage.rankings", "project.rankings"),
}


def document(number: int) -> Document:
    text, mentions = "", []
    for place in range(MENTIONS_PER_DOCUMENT):
        name = f"disorder {(number * 7 + place * 131) % DISTINCT_TEXTS}"
        text += "The patients in this part of the study were followed for ten years, and had "
        mentions.append(Mention(((len(text), len(text) + len(name)),), name, "Disease"))
        text += f"{name}. "
    return Document(str(number), text, tuple(mentions))


def ranking(seed: str) -> Ranking:
    """Ten proposals with random ids, names and scores, so that they do not compress unfairly."""
    chance = random.Random(seed)

    def proposal() -> Proposal:
        name = "".join(chance.choices(string.ascii_lowercase, k=9))
        id = f"X:{chance.randrange(10**7):07}"
        return Proposal(id, f"{name} disorder", f"{name} disease", chance.random(), "name", "Alike")

    proposals = tuple(proposal() for _ in range(10))
    return Ranking(proposals, (proposals[0].id,), chance.random())


def seconds(
    work: Callable[..., object], *arguments: object, clock: Callable[[], float] = time.process_time
) -> float:
    start = clock()
    work(*arguments)
    return clock() - start


def commit_times(work: Callable[[str], object], ids: list[str]) -> str:
    times = [1000 * seconds(work, id, clock=time.perf_counter) for id in ids]
    return f"{statistics.median(times):.1f}, {statistics.quantiles(times, n=20)[-1]:.1f} ms"


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"


def measure(size: int, path: Path, released: bool) -> dict[str, str]:
    """Leaves a project at `path`, ranked and half decided."""
    code = SimpleNamespace(
        **{name: resolve_name(f"curator_app.{at[released]}:{name}") for name, at in MODULES.items()}
    )
    documents = [document(number) for number in range(size // MENTIONS_PER_DOCUMENT)]
    times, figures = {}, {}
    with Store.create(path) as project:
        times["Import"] = seconds(code.import_documents, project, documents)
        texts = {state.id: state.text for state in project.mentions()}
        by_text = {text: ranking(text) for text in set(texts.values())}
        rankings = {id: by_text[text] for id, text in texts.items()}
        times["Store the proposals"] = seconds(
            code.store_rankings, project, rankings, "combined", "1"
        )
    figures["File size, ranked"] = megabytes(path)
    start = time.process_time()
    with Store.open(path) as project:
        project.mentions()
        times["Open, and read every mention"] = time.process_time() - start
        chosen = list(texts)[:: size // DECISIONS]
        figures["One decision: median, 95th percentile"] = commit_times(
            lambda id: code.accept(project, [id], ["X:0000001"]), chosen
        )
        half = [state.id for state in project.mentions() if not state.decided][: size // 2]
        times["Accept half of them at once"] = seconds(code.accept, project, half, ["X:0000002"])
        figures["File size, half decided"] = megabytes(path)
        times["Report"] = seconds(code.build_report, project)
        out = path.with_suffix(".txt")
        times["Export to PubTator"] = seconds(code.export_project, project, out, "pubtator")
        times["Check"] = seconds(code.check, project)
        times["Back up"] = seconds(code.back_up, path, "working")
    with Store.create(path.with_name(f"unshared-{path.name}")) as project:
        code.import_documents(project, documents)
        code.store_rankings(project, {id: ranking(id) for id in texts}, "combined", "1")
        figures["File size, if no two mentions share proposals"] = megabytes(project.path)
    with closing(sqlite3.connect(path.with_suffix(".db"), isolation_level=None)) as bare:
        bare.execute("PRAGMA synchronous = EXTRA")
        bare.execute("CREATE TABLE log (entry)")
        figures["Bare SQLite commit: median, 95th percentile"] = commit_times(
            lambda id: bare.execute("INSERT INTO log VALUES (?)", [id]), chosen
        )
    return dict(sorted(figures.items())) | {name: f"{s:.2f} s" for name, s in times.items()}


def measure_apart(size: int, path: Path, released: Path | None) -> dict[str, str]:
    command = [sys.executable, __file__, "--measure", str(path), "--sizes", str(size)]
    checkout = released or Path(__file__).parents[1]
    printed = subprocess.check_output(
        [*command, *(["--released", str(released)] if released else ())],
        env=os.environ | {"PYTHONPATH": str(checkout)},
    )
    return dict(json.loads(printed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    parser.add_argument("--released", type=Path, help="measured at the last size")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.measure:
        print(json.dumps(measure(asked.sizes[0], asked.measure, bool(asked.released))))
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURATOR_DATA"] = folder  # keeps the backups out of the user's own
        columns = {
            f"{size:,}": measure_apart(size, Path(folder, f"{size}.curator"), None)
            for size in asked.sizes
        }
        if asked.released:
            size, old = asked.sizes[-1], Path(folder, "released.curator")
            columns[f"{size:,}, first release"] = measure_apart(size, old, asked.released)
            taken = seconds(lambda: Store.open(old).close())
            print(f"Converting the release's file took {taken:.1f} s, and left {megabytes(old)}.\n")
    print("| Mentions |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name in next(iter(columns.values())):
        print(f"| {name} |", " | ".join(column[name] for column in columns.values()), "|")


if __name__ == "__main__":
    main()
