"""Sheets as wholes, and the choices about what comes back."""

import json
import shutil

import openpyxl
import pytest

from curator_app import CuratorError, Project
from tests.project.sheets.conftest import answers, cell, given_back


def test_sheets_are_listed_exported_and_removed_one_by_one(start, tmp_path, curator):
    project = start()
    (tmp_path / "april.csv").write_text("host\npig\n")
    project.import_(tmp_path / "april.csv", columns="host")
    project.decide({"value": "hog", "id": "T:2"})
    listed = list(map(json.loads, curator("sheet", "list", project.path, "--json")[1].splitlines()))
    assert [(s["name"], s["rows"], s["open"]) for s in listed] == [
        ("s.csv", 5, 1),
        ("april.csv", 1, 1),
    ]
    project.export(tmp_path / "one.csv", "sheet", sheet="april")
    assert (tmp_path / "one.csv").read_text().splitlines()[1:] == ["pig,,,"]
    project.remove_sheet("s.csv")
    assert [value["value"] for value in project.values()] == ["pig"]
    with pytest.raises(CuratorError, match="csv"):
        project.remove_sheet("s.csv")
    project.undo()
    assert project.sheets() == listed


def test_a_corrected_file_takes_the_place_and_the_decisions_of_its_sheet(start, tmp_path):
    project = start("n,host\n1,hog\n2,hog\n3,cwo\n4,hog\n5,cow\n")
    project.decide([{"value": "hog", "id": "T:2"}, {"value": "cow", "id": "T:1"}])
    project.decide(cell(project, 1, "T:7"))
    before, curators = answers(project), [line["curator"] for line in project.values()]
    (tmp_path / "fixed.csv").write_text("host,n\npig,0\nhog,1\nhog,2\ncow,3\nhog,4\ncow,5\n")
    assert project.replace_sheet("s.csv", tmp_path / "fixed.csv")["open"] == 1
    assert answers(project) == ["", "T:2", "T:7", "T:1", "T:2", "T:1"]
    assert [sheet["name"] for sheet in project.sheets()] == ["fixed.csv"]
    assert curators[0] == project.values()[1]["curator"] == "Ana"
    project.undo()
    assert answers(project) == before
    project.redo()
    project.decide({"value": "cow", "id": "T:3"})
    project.replace_sheet("fixed", tmp_path / "s.csv")
    assert answers(project) == ["T:2", "T:7", "", "T:2", "T:3"]


def test_a_replaced_sheet_reaches_a_colleague_with_its_decisions(start, tmp_path):
    project = start()
    project.decide({"value": "hog", "id": "T:2"})
    with Project.open(shutil.copy(project.path, tmp_path / "ben.curator"), "Ben") as ben:
        (tmp_path / "fixed.csv").write_text("n,host\n1,hog\n3,cow\n")
        project.replace_sheet("s", tmp_path / "fixed.csv")
        ben.merge(project.path)
        assert answers(ben) == ["T:2", ""]


def test_a_name_with_no_ending_is_a_folder_from_the_first_month(start, tmp_path):
    start().export(tmp_path / "mapped", "sheet")
    assert (tmp_path / "mapped" / "s.csv").is_file()


def test_the_added_columns_are_chosen_and_named(start, tmp_path, curator):
    project = start("n,host\n1,cow\n")
    project.decide({"value": "cow", "id": "T:1"})
    added = ("--add", "label-id={column}_TERM", "--add", "curator", "--add", "how")
    curator("export", project.path, tmp_path / "o.csv", "--format", "sheet", *added)
    assert (tmp_path / "o.csv").read_text().splitlines() == [
        "n,host,host_TERM,host curator,host how", "1,cow,cattle [T:1],Ana,single",
    ]  # fmt: skip
    for add in (["colour"], {"id": "x", "label": "X"}):
        with pytest.raises(CuratorError):
            project.export(tmp_path / "bad.csv", "sheet", add=add)


def test_text_comes_back_as_a_workbook_and_the_reverse(start, tmp_path):
    project = start("Survey\n\nn,host,mass,sum\n007,cow,-1.5,=1+1\n")
    project.decide({"value": "cow", "id": "T:1"})
    project.export(tmp_path / "o.xlsx", "sheet")
    sheet = openpyxl.load_workbook(tmp_path / "o.xlsx").active
    assert list(sheet.values)[3] == ("007", "cow", -1.5, "=1+1", "T:1", "cattle", "exact")
    assert sheet["D4"].data_type == "s"
    again = start("", name="o.xlsx")
    again.decide({"value": "cow", "id": "T:2"})
    assert (
        given_back(again, tmp_path / "o.tsv").splitlines()[3]
        == "007\tcow\t-1.5\t'=1+1\tT:2\tpig\texact"
    )


def test_the_rows_that_describe_cbioportals_columns_are_widened(start, tmp_path):
    top = "#Patient\tHost\tAge\n#Its id\tThe animal\tYears\n#STRING\tSTRING\tNUMBER\n#1\t1\t1\n"
    project = start(f"{top}PATIENT_ID\tHOST\tAGE\nP1\tcow\t3\n", ("HOST",), "data_clinical.txt")
    project.export(tmp_path / "o.txt", "sheet", add={"id": "HOST_ID"})
    last = [line.split("\t")[3:] for line in (tmp_path / "o.txt").read_text().splitlines()]
    assert last == [["HOST_ID"], ["HOST_ID"], ["STRING"], ["1"], ["HOST_ID"], [""]]


def test_an_empty_column_gets_a_warning(start):
    with pytest.warns(UserWarning, match="site"):
        start("host,site\ncow,\n", ("host", "site"))


def test_a_short_form_is_not_in_one_group_with_the_word_that_it_looks_like(start):
    assert start("host\naid\nAIDS\nAid\n").report()["open_groups"] == 2
