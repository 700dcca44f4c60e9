"""The first release wrote these projects, and printed what they are compared with."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from curator_app.project import Store
from curator_app.project.proposals.examples import read_labelled
from curator_app.project.storage.file import backups
from tests.project.storage.test_nothing_lost import needs_posix, public_folder, read_only
from tests.project.storage.test_versions import VERSIONS, as_known_then

__all__ = ["public_folder"]

KILL_AT_STATEMENT = """
import itertools, os, shutil, signal
from curator_app.project.storage import store

def open_until(path, last):
    connect, left = store.connect, [last]

    def count(_):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)

    def counting(path):
        db = connect(path)
        db.execute("PRAGMA cache_size = 1")  # so that half-done work reaches the file
        db.conn.set_trace_callback(count)
        return db

    store.connect = counting
    store.Store.open(path).close()

for last in itertools.count(1, 31):
    path = shutil.copy("study.curator", f"killed-{last}.curator")
    if not (child := os.fork()):
        open_until(path, last)
        os._exit(0)
    if os.waitpid(child, 0)[1] != signal.SIGKILL:
        break
"""


@pytest.fixture
def printed(public_folder, monkeypatch):
    """What the release printed. The projects and their inputs are in the working folder."""
    with zipfile.ZipFile(VERSIONS / "first_format_study.zip") as archive:
        archive.extractall(public_folder)
    monkeypatch.chdir(public_folder)
    yield json.loads(Path("printed.json").read_text("utf-8"))
    monkeypatch.undo()


@pytest.fixture
def run(curator):
    def succeeding(*arguments):
        code, out, err = curator(*arguments)
        assert code == 0, err
        return out

    return succeeding


@pytest.fixture
def exported(run, tmp_path):
    def lines(project, as_in):
        run("export", project, tmp_path / "out.jsonl", "--format", "jsonl", "--all")
        now = list(map(json.loads, (tmp_path / "out.jsonl").read_text("utf-8").splitlines()))
        return as_known_then(now, as_in)

    return lines


def without_labels(lines):
    """The release gave both concepts with the id 1 the label of one of them."""
    wrong = ("labels", "ontology", "ontology_version")
    return [{key: value for key, value in line.items() if key not in wrong} for line in lines]


@pytest.mark.parametrize("migrated", [False, True])
def test_it_exports_and_reports_as_it_did(printed, run, exported, migrated):
    if migrated:
        Store.open(Path("study.curator")).close()
    then = without_labels(printed["export"])
    assert exported("study.curator", then) == then
    report = {k: v for k, v in printed["report"].items() if k not in ("time", "labels")}
    assert as_known_then(json.loads(run("report", "study.curator", "--json")), report) == report
    assert "is sound" in run("check", "study.curator")


def test_two_sheets_that_share_an_id_get_their_own_labels_back(printed, run, tmp_path):
    Path("diseases.csv").unlink()
    Path("habitats.csv").unlink()
    run("export", "study.curator", tmp_path / "out.tsv", "--format", "tsv")
    rows = [line.split("\t") for line in (tmp_path / "out.tsv").read_text("utf-8").splitlines()]
    assert [(row[4], row[8], row[10]) for row in rows if row[7] == "1"] == [
        ("Asthma", "Asthma", "diseases"),
        ("makers of cheese", "cheese", "habitats"),
        ("asthma", "Asthma", "diseases"),
    ]


def test_its_steps_undo_and_redo_as_they_did(printed, run, exported):
    assert run("redo", "study.curator") == "Redone: No concept fits 1 mention.\n"
    run("undo", "study.curator")
    # An audit's sample now goes together with its bulk accept.
    steps = [each for each in printed["undone"] if "Drew" not in each[0]]
    assert len(steps) == 7
    for summary, lines in steps:
        assert run("undo", "study.curator") == summary
        assert exported("study.curator", without_labels(lines)) == without_labels(lines)
    assert run("undo", "study.curator") == "Nothing to undo.\n"
    assert "is sound" in run("check", "study.curator")


@pytest.mark.parametrize("copy_is_migrated", [False, True])
def test_a_colleagues_old_copy_merges_as_it_did(printed, run, exported, copy_is_migrated):
    if copy_is_migrated:
        Store.open(Path("colleague.curator")).close()
    copy = Path("colleague.curator").read_bytes()
    said = json.loads(run("merge", "study.curator", "colleague.curator", "--json"))
    assert as_known_then(said, printed["merge"]) == printed["merge"]
    then = without_labels(printed["merged"])
    assert exported("study.curator", then) == then
    assert Path("colleague.curator").read_bytes() == copy
    assert "is sound" in run("check", "study.curator")


def test_its_mentions_are_grouped_by_todays_rule(printed):
    with Store.open(Path("study.curator")) as project:
        assert len({each.meaning for each in project.mentions() if "HIV" in each.text}) == 2


@needs_posix
def test_reading_it_changes_nothing_even_in_a_read_only_folder(printed, run, public_folder):
    def read_in_every_way():
        run("report", "study.curator", "--json")
        run("check", "study.curator")
        run("documents", "study.curator")
        run("export", "study.curator", "results/out.tsv", "--format", "tsv")
        return read_labelled([Path("study.curator")])

    def files():
        return {each.name: each.read_bytes() for each in Path().iterdir() if each.is_file()}

    Path("results").mkdir()
    Path("results").chmod(0o777)
    before, learned = files(), read_in_every_way()
    assert sum(each.labelled for document in learned for each in document.mentions) == 5
    Path("results/out.tsv").unlink()
    with read_only(public_folder):
        assert read_in_every_way() == learned
    assert files() == before


def test_the_old_file_is_kept_as_a_backup(printed):
    old = Path("study.curator").read_bytes()
    Store.open(Path("study.curator")).close()
    kept = backups.list_backups(Path("study.curator").absolute())
    (backup,) = [each for each in kept if each.reason == "migration"]
    assert b"changes_by_subject" in Path("study.curator").read_bytes()
    assert backup.path.read_bytes()[100:] == old[100:]  # the header counts the changes


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_a_kill_at_any_point_of_the_migration_loses_nothing(printed, run, exported):
    checkout = {"PYTHONPATH": str(Path(__file__).parents[3])}
    subprocess.run([sys.executable, "-c", KILL_AT_STATEMENT], env=os.environ | checkout, check=True)
    assert len(list(Path().glob("killed-*.curator-journal"))) > 4
    then = without_labels(printed["export"])
    for copy in sorted(Path().glob("killed-*.curator")):
        assert exported(copy, then) == then
        assert run("undo", copy) == printed["undone"][0][0]
        assert "is sound" in run("check", copy)
