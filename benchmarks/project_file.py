"""Times a project's operations at several sizes, beside bare SQLite on the same disk."""

from __future__ import annotations

import argparse
import os
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from curator_app.corpus import Document, Mention
from curator_app.linking.method import Proposal, Ranking
from curator_app.project import Project
from curator_app.project.decisions import actions
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.storage import backups
from curator_app.project.storage.checking import check
from curator_app.project.storage.rankings import store_rankings
from curator_app.report import build_report

MENTIONS_PER_DOCUMENT = 10
DECISIONS = 200


def document(number: int) -> Document:
    text, mentions = "", []
    for place in range(MENTIONS_PER_DOCUMENT):
        name = f"disorder {(number * 7 + place * 131) % 3000}"
        text += "The patients in this part of the study were followed for ten years, and had "
        mentions.append(Mention(((len(text), len(text) + len(name)),), name, "Disease"))
        text += f"{name}. "
    return Document(str(number), text, tuple(mentions))


def ranking() -> Ranking:
    proposals = (
        Proposal(f"X:{n:07}", f"Disorder of kind {n}", f"kind {n} disorder", 1 / n, "name", "Alike")
        for n in range(1, 11)
    )
    return Ranking(tuple(proposals), ("X:0000001",), 0.9)


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def open_and_read(path: Path) -> Project:
    project = Project.open(path)
    project.mentions()
    return project


def bare_commits(path: Path) -> list[float]:
    with closing(sqlite3.connect(path, isolation_level=None)) as bare:
        bare.execute("PRAGMA synchronous = EXTRA")
        bare.execute("CREATE TABLE log (entry)")
        return [seconds(bare.execute, "INSERT INTO log VALUES (1)") for _ in range(DECISIONS)]


def measure(size: int, folder: Path) -> dict[str, str]:
    path = folder / f"{size}.curator"
    documents = [document(number) for number in range(size // MENTIONS_PER_DOCUMENT)]
    times = {}
    with Project.create(path) as project:
        times["Import"] = seconds(import_documents, project, documents)
        ids = [state.id for state in project.mentions()]
        store_rankings(project, dict.fromkeys(ids, ranking()), "combined", "1")
    start = time.perf_counter()
    with open_and_read(path) as project:
        times["Open, and read every mention"] = time.perf_counter() - start
        chosen = ids[:: size // DECISIONS]
        decisions = [seconds(actions.accept, project, [id], ["X:0000001"]) for id in chosen]
        half = [state.id for state in project.mentions() if not state.decided][: size // 2]
        times["Accept half of them at once"] = seconds(actions.accept, project, half, ["X:0000002"])
        times["Report"] = seconds(build_report, project)
        times["Export to PubTator"] = seconds(export_project, project, folder / "out", "pubtator")
        times["Check"] = seconds(check, project)
        times["Back up"] = seconds(backups.back_up, path, "working")
    commits = {"One decision": decisions, "Bare SQLite commit": bare_commits(folder / f"{size}.db")}
    return {
        **{
            f"{name}: median, 95th percentile": f"{statistics.median(each) * 1000:.1f}, "
            f"{statistics.quantiles(each, n=20)[-1] * 1000:.1f} ms"
            for name, each in commits.items()
        },
        **{name: f"{taken:.2f} s" for name, taken in times.items()},
        "File size": f"{path.stat().st_size / 1e6:.0f} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURATOR_DATA"] = folder  # keeps the backups out of the user's own
        columns = [measure(size, Path(folder)) for size in sizes]
    print("| Mentions |", " | ".join(f"{size:,}" for size in sizes), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
