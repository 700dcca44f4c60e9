"""Sheets that the second release saved, beside what that release itself made of them."""

import json
import shutil
from pathlib import Path

import pytest

from curator_app import Project
from curator_app.project import Store
from curator_app.project.storage.schema import sheet_conversion

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def survey(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "versions/second_format_survey.zip", tmp_path)
    return tmp_path


@pytest.fixture
def expected(survey):
    return json.loads((survey / "expected.json").read_text())


def assert_shows(project, expected, fields=None):
    def lines(listed):
        names = fields or {name for line in expected["lines"] for name in line}
        return [{name: line.get(name) for name in names} for line in listed]

    assert lines(project.mentions()) == lines(expected["lines"])
    if fields is None:
        report = project.report()
        assert {name: report[name] for name in expected["report"]} == expected["report"]
    assert not project.check()["faults"]


def test_every_step_undoes_and_redoes_as_it_did(survey, expected):
    with Project.open(survey / "lead.curator") as project:
        project.redo()
        for step in expected["steps"]:
            assert_shows(project, step)
            project.undo()
        assert project.mentions() == project.documents() == []
        for step in reversed(expected["steps"]):
            project.redo()
            assert_shows(project, step)


def test_cells_that_fared_alike_become_one_value(survey):
    with Store.read(survey / "lead.curator") as project:
        march = [state for state in project.mentions() if state.document.startswith("march")]
    cows = [(state.rows, state.concepts, state.comment) for state in march if state.text == "cow"]
    assert sorted(cows) == [(1, ("T:1",), "A calf"), (1, ("T:6",), ""), (6, ("T:1",), "")]


def test_reading_changes_nothing_and_gives_the_sheets_back(survey):
    before = (survey / "lead.curator").read_bytes()
    with Project.read(survey / "lead.curator") as project:
        project.export(survey / "back", format="sheet", all=True)
    for name in ("march.csv", "april.csv"):
        back = (survey / "back" / name).read_text().replace(" (disputed)", "")
        assert back == (survey / "sheets" / name).read_text()
    assert (survey / "lead.curator").read_bytes() == before


def test_an_old_copy_merges_cell_by_cell(survey, expected):
    with Project.open(survey / "lead.curator") as project:
        disagreements = project.merge(survey / "Ben.curator")["disagreements"]
        assert_shows(project, expected["merged"], ("document", "spans", "status", "concepts"))
    disputed = [disagreement["text"] for disagreement in disagreements]
    assert (disputed.count("hog"), disputed.count("goat"), len(disputed)) == (7, 2, 9)


def test_the_same_file_adds_nothing_after_the_conversion(survey):
    with Project.open(survey / "lead.curator") as project:
        before = len(project.mentions())
        added = project.import_(survey / "march.csv", columns={"host": "Animal"})
        # All that comes is the row that was removed.
        assert (added["documents"], added["mentions"]) == (1, len(project.mentions()) - before)
        assert added["mentions"] == 4


def test_a_conversion_that_is_cut_short_leaves_the_file_as_it_was(survey, expected, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sheet_conversion._Converter, "rename_shared_values", interrupt)
        Project.open(survey / "lead.curator")
    with Project.open(survey / "lead.curator") as project:
        assert_shows(project, expected["steps"][1])
