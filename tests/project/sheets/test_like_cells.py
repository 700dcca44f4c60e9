"""Storing a value once must change nothing that a user sees of its cells."""

import random
import shutil
from contextlib import ExitStack

import pytest

from curator_app import Project
from curator_app.project import Store
from curator_app.project.storage.apart import take_rows_apart
from tests.project.sheets.conftest import TERMS

ROWS = "".join(f"{n},{('hog', 'cow; hog', 'hog', 'cow')[n % 4]}\n" for n in range(8))
SEEN = ("document", "spans", "status", "concepts", "flagged", "curator")


def team(folder, stack, *, cell_by_cell):
    folder.mkdir()
    (folder / "terms.tsv").write_text(TERMS)
    (folder / "s.csv").write_text(f"n,host\n{ROWS}")
    with Project.new(folder / "start.curator") as start:
        start.add_ontology(folder / "terms.tsv")
        start.import_(folder / "s.csv", columns=["host"], split=";")
        rows = [document["id"] for document in start.documents()]
    with Store.open(start.path) as store:
        take_rows_apart(store, rows if cell_by_cell else [])
    copies = {name: shutil.copy(start.path, folder / f"{name}.curator") for name in "ABC"}
    return [stack.enter_context(Project.open(path, name)) for name, path in copies.items()]


def act(copies, draws, table):
    project, other = draws.sample(copies, 2)
    lines, kind = project.mentions(), draws.choice("ddddmmmuurx")
    if kind == "d" and lines:
        text, id = draws.choice(lines)["text"], draws.choice(("T:2", "T:7"))
        alike = [line for line in lines if line["text"] == text]
        chosen = draws.sample(alike, draws.choice((1, len(alike), max(len(alike) - 1, 1))))
        rows = (f"{line['document']}\t{line['spans'][0]}\t{id}\n" for line in chosen)
        table.write_text("document\tspans\tconcepts\ttime\n" + "".join(rows))
        project.decide(table)
    elif kind == "m":
        project.merge(other.path)
    elif kind == "u" and any(line["status"] != "open" for line in lines):
        project.undo()
    elif kind == "r":
        project.redo()
    elif kind == "x" and lines:
        project.remove(draws.choice(lines)["document"])


def seen(project):
    report = project.report()
    cells = [[line.get(name) for name in SEEN] for line in project.mentions()]
    return cells, [report[name] for name in ("total", "total_documents", "statuses", "waiting")]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(6))
def test_random_work_in_three_copies_ends_as_it_would_cell_by_cell(tmp_path, seed):
    with ExitStack() as stack:
        values = team(tmp_path / "values", stack, cell_by_cell=False)
        cells = team(tmp_path / "cells", stack, cell_by_cell=True)
        for step in range(20):
            for copies in (values, cells):
                act(copies, random.Random(f"{seed} {step}"), tmp_path / f"{step}.tsv")
        assert list(map(seen, values)) == list(map(seen, cells))
        assert not any(project.check()["faults"] for project in values)
