"""A large sheet from import to export. Run as `python -m benchmarks.sheets`.

Its three columns of free text hold real values, some with known answers, and are filled up with
reworded names of concepts. Only the real answers are scored.
"""

from __future__ import annotations

import argparse
import csv
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from benchmarks import peers
from benchmarks.speed.timing import curator
from curator_app.files.workbooks import write_workbook
from curator_app.ontology import Ontology, open_ontology
from curator_app.project import Store
from curator_app.project.storage.rankings import stored_rankings

PARTS = ("csv", "xlsx", "rank", "peer", "keys", "reuse")
WIDTH = 30
ROWS_IN_A_MONTH = 0.01
QUALIFIERS = ("adult", "fresh", "frozen", "left", "mixed", "other", "primary", "suspected", "young")


class Column(NamedTuple):
    """A column of free text. Its files are under the folder of data."""

    name: str
    ontology: str
    values: str


COLUMNS = (
    Column("cell type", "vocabularies/cl.tsv.gz", "values/cell-types.tsv"),
    Column("trait", "values/traits-vocabulary.tsv.gz", "values/traits.tsv"),
    Column(
        "isolation source",
        "ontobiotope/OntoBiotope_BioNLP-OST-2019.obo",
        "values/sheets/genometrakr-sources.csv",
    ),
)
CHOSEN = [word for column in COLUMNS for word in ("--column", column.name)]

Values = dict[str, set[str | None]]
"""Each with its right concepts, or with none if they are not known."""


def values_of(path: Path, ontology: Ontology, count: int) -> Values:
    """The real ones first."""
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="," if path.suffix == ".csv" else "\t"))[1:]
    values: Values = {}
    if path.suffix == ".csv":
        values = {text.strip(): set() for _, text in rows if text.strip()}
    else:
        for text, answers in rows:
            values.setdefault(text.strip(), set()).update(map(ontology.resolve, answers.split("|")))
    chance = random.Random(0)
    while len(values) < count:
        words = ontology.label_of(chance.randrange(len(ontology))).split()[:4]
        words.insert(chance.choice((0, len(words))), chance.choice(QUALIFIERS))
        values.setdefault(" ".join(words), set())
    return dict(list(values.items())[:count])


def sheet_rows(values: list[Values], count: int, seed: int) -> Iterator[list[str]]:
    """The header and the rows. Values repeat by Zipf's law, and each is there if there is room."""
    chance, columns = random.Random(seed), []
    for texts in map(list, values):
        chance.shuffle(texts)
        weights = list(accumulate(1 / place for place in range(1, len(texts) + 1)))
        cells = texts + chance.choices(texts, cum_weights=weights, k=max(count - len(texts), 0))
        columns.append(chance.sample(cells, count))
    fillers: list[Callable[[], str]] = [
        lambda: f"{chance.random() * 100:.2f}",
        lambda: f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
        lambda: chance.choice(("Canada", "Kenya", "Japan", "Peru", "Illumina", "paired", "")),
        lambda: f"{chance.randrange(10_000):04}",
    ]
    others = range(WIDTH - len(COLUMNS) - 1)
    yield ["sample", *(column.name for column in COLUMNS), *(f"field {n}" for n in others)]
    for number, cells in enumerate(zip(*columns, strict=True)):
        yield [f"SAM{seed}{number:08}", *cells, *(fillers[n % len(fillers)]() for n in others)]


def write_sheet(path: Path, rows: Iterator[list[str]]) -> Path:
    if path.suffix == ".xlsx":
        write_workbook(path, next(rows), rows)
    else:
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(rows)
    return path


def processor_seconds() -> float:
    """Of all the child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def step(title: str, *arguments: object, **environment: str) -> float:
    """Run the command, print what it took, and return its processor time."""
    used = processor_seconds()
    clock, peak = curator(*arguments, **environment)
    used = processor_seconds() - used
    print(f"| {title} | {used:.1f} | {clock:.0f} | {peak:,.0f} |", flush=True)
    return used


def new_project(path: Path, data: Path, **environment: str) -> Path:
    curator("new", path, **environment)
    for column in COLUMNS:
        ontology = data / column.ontology
        curator("ontology", "add", path, ontology, "--type", column.name, **environment)
    return path


def round_trip(sheet: Path, data: Path, name: str, **environment: str) -> tuple[float, int]:
    """Import, accept, report and give back. Returns the processor time and the project's size."""
    project = new_project(sheet.with_name(f"{name}{sheet.suffix}.curator"), data, **environment)
    steps = {
        "import": ("import", project, sheet, *CHOSEN),
        "accept exact names": ("accept", project, "--exact"),
        "report": ("report", project, "--json"),
        "give back": ("export", project, sheet.with_stem(name), "--format", "sheet"),
    }
    seconds = sum(
        step(f"{name}, {sheet.suffix}: {title}", *arguments, **environment)
        for title, arguments in steps.items()
    )
    return seconds, project.stat().st_size


def compared(sheet: Path, options: argparse.Namespace) -> str:
    """The round trip's totals, as shares of another checkout's if one is given."""
    seconds, size = round_trip(sheet, options.data, "now")
    totals = (
        f"{sheet.name}, {megabytes(sheet)}: {seconds:.1f} s, and a project of {size / 1e6:.0f} MB"
    )
    if options.beside is None:
        return f"{totals}."
    cache = str(sheet.with_name("cache beside"))
    other = {"PYTHONPATH": str(options.beside), "PYTHONSAFEPATH": "1", "CURATOR_CACHE": cache}
    their_seconds, their_size = round_trip(sheet, options.data, "beside", **other)
    return (
        f"{totals}: {seconds / their_seconds:.3f} of {their_seconds:.1f} s, "
        f"and {size / their_size:.3f} of {their_size / 1e6:.0f} MB."
    )


def first_proposals(path: Path) -> list[dict[str, list[str]]]:
    """For each column, what each value is offered first."""
    with Store.read(path) as project:
        firsts = {(each.type, each.text): each.id for each in reversed(project.mentions())}
        stored = stored_rankings(project, list(firsts.values()))
    return [
        {
            text: [proposal.id for proposal in stored[id].ranking.proposals[:1]]
            for (type, text), id in firsts.items()
            if type == column.name
        }
        for column in COLUMNS
    ]


def accuracy(values: list[Values], proposed: list[dict[str, list[str]]]) -> str:
    scores = []
    for column, answers, firsts in zip(COLUMNS, values, proposed, strict=True):
        if hits := [bool(right & set(firsts[text])) for text, right in answers.items() if right]:
            scores.append(f"{column.name} {100 * sum(hits) / len(hits):.1f}% of {len(hits)}")
    return ", ".join(scores)


def run(options: argparse.Namespace, folder: Path) -> None:
    data, parts = options.data, set(options.parts)
    ontologies = [open_ontology(data / column.ontology) for column in COLUMNS]
    values = [
        values_of(data / column.values, ontology, (options.values + number) // len(COLUMNS))
        for number, (column, ontology) in enumerate(zip(COLUMNS, ontologies, strict=True))
    ]
    notes = []
    print("| Step | Processor, s | Clock, s | Memory, MB |\n|---|---|---|---|")
    sheet = write_sheet(folder / "samples.csv", sheet_rows(values, options.rows, 0))
    if "csv" in parts:
        notes.append(compared(sheet, options))
    if "xlsx" in parts:
        book = write_sheet(folder / "samples.xlsx", sheet_rows(values, options.rows, 0))
        notes.append(compared(book, options))
    project = new_project(folder / "samples.curator", data)
    curator("import", project, sheet, *CHOSEN)
    if "rank" in parts:
        step("Rank every value in its rows", "propose", project)
        notes.append(f"Ranked, the project has {megabytes(project)}.")
        notes.append(f"Curator: {accuracy(values, first_proposals(project))}")
    if "peer" in parts:
        used, start = processor_seconds(), time.perf_counter()
        answers = [
            dict(
                zip(
                    texts, peers.first_answers("text2term", each, texts, options.peers), strict=True
                )
            )
            for texts, each in zip(map(list, values), ontologies, strict=True)
        ]
        used, clock = processor_seconds() - used, time.perf_counter() - start
        print(f"| text2term, given the distinct values | {used:.0f} | {clock:.0f} | |")
        notes.append(f"text2term: {accuracy(values, answers)}")
    if "keys" in parts:
        time_keys(project)
    if "reuse" in parts:
        curator("accept", project, "--exact")
        rows = sheet_rows(values, int(options.rows * ROWS_IN_A_MONTH), 1)
        month = write_sheet(folder / "month.csv", rows)
        step("Import a hundredth more", "import", project, month, *CHOSEN)
        step("Apply earlier decisions", "accept", project, "--earlier")
    print("", *notes, f"Load: {os.getloadavg()[1]:.1f}", sep="\n")


def time_keys(project: Path) -> None:
    # Not at the top, since the ranking process imports this module again.
    from PySide6.QtWidgets import QApplication

    from benchmarks.window import review_tab
    from curator_app.gui.application import dress

    dress(QApplication([]))
    review_tab.time_enter_by_size(project)
    for spread in (True, False):
        review_tab.time_enter("In the window", project, spread=spread)


def megabytes(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("CORPORA"))
    parser.add_argument("--peers", default=sys.executable, help="a Python with text2term")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--beside", type=Path, help="a checkout of another commit, to compare")
    parser.add_argument("--values", type=int, default=20_000, help="in all three columns")
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the files")
    options = parser.parse_args()
    if options.data is None:
        parser.error("Name the folder of corpora with --data or CORPORA.")
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CURATOR_DATA"] = f"{scratch}/data"
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        run(options, folder)


if __name__ == "__main__":
    main()
