"""Times a project's operations and weighs its file, beside bare SQLite.

Commits are timed on the clock, since they wait for the disk; the rest is CPU. To compare with a
release, run that checkout's copy of this script with the checkout on PYTHONPATH.
"""

from __future__ import annotations

import argparse
import os
import random
import sqlite3
import statistics
import string
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from curator_app.corpus import Document, Mention
from curator_app.linking.method import Proposal, Ranking
from curator_app.project import Store
from curator_app.project.decisions.actions import accept
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage.checking import check
from curator_app.project.storage.file.backups import back_up
from curator_app.project.storage.rankings import store_rankings
from curator_app.report import build_report

MENTIONS_PER_DOCUMENT = 10
DISTINCT_TEXTS = 3000
DECISIONS = 200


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
    generator = random.Random(seed)

    def proposal() -> Proposal:
        name = "".join(generator.choices(string.ascii_lowercase, k=9))
        id = f"X:{generator.randrange(10**7):07}"
        return Proposal(
            id, f"{name} disorder", f"{name} disease", generator.random(), "name", "Alike"
        )

    proposals = tuple(proposal() for _ in range(10))
    return Ranking(proposals, (proposals[0].id,), generator.random())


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


def measure(size: int, path: Path) -> dict[str, str]:
    """Leaves a project at `path`, ranked and half decided."""
    documents = [document(number) for number in range(size // MENTIONS_PER_DOCUMENT)]
    times, figures = {}, {}
    with Store.create(path) as project:
        times["Import"] = seconds(import_documents, project, documents)
        texts = {state.id: state.text for state in project.mentions()}
        by_text = {text: ranking(text) for text in set(texts.values())}
        rankings = {id: by_text[text] for id, text in texts.items()}
        times["Store the proposals"] = seconds(store_rankings, project, rankings, "combined", "1")
    figures["File size, ranked"] = megabytes(path)
    start = time.process_time()
    with Store.open(path) as project:
        project.mentions()
        times["Open, and read every mention"] = time.process_time() - start
        chosen = list(texts)[:: size // DECISIONS]
        figures["One decision: median, 95th percentile"] = commit_times(
            lambda id: accept(project, [id], ["X:0000001"]), chosen
        )
        half = [state.id for state in project.mentions() if not state.decided][: size // 2]
        times["Accept half of them at once"] = seconds(accept, project, half, ["X:0000002"])
        figures["File size, half decided"] = megabytes(path)
        times["Report"] = seconds(build_report, project)
        out = path.with_suffix(".txt")
        times["Export to PubTator"] = seconds(export_project, project, out, "pubtator")
        times["Check"] = seconds(check, project)
        times["Back up"] = seconds(back_up, path, "working")
    with Store.create(path.with_name(f"unshared-{path.name}")) as project:
        import_documents(project, documents)
        store_rankings(project, {id: ranking(id) for id in texts}, "combined", "1")
        figures["File size, if no two mentions share proposals"] = megabytes(project.path)
    with closing(sqlite3.connect(path.with_suffix(".db"), isolation_level=None)) as bare:
        bare.execute("PRAGMA synchronous = EXTRA")
        bare.execute("CREATE TABLE log (entry)")
        figures["Bare SQLite commit: median, 95th percentile"] = commit_times(
            lambda id: bare.execute("INSERT INTO log VALUES (?)", [id]), chosen
        )
    return dict(sorted(figures.items())) | {name: f"{s:.2f} s" for name, s in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURATOR_DATA"] = folder  # keeps the backups out of the user's own
        columns = {f"{size:,}": measure(size, Path(folder, f"{size}.curator")) for size in sizes}
    print("| Mentions |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name in next(iter(columns.values())):
        print(f"| {name} |", " | ".join(column[name] for column in columns.values()), "|")


if __name__ == "__main__":
    main()
