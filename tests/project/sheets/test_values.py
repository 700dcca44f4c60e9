import csv
import json
import shutil

import openpyxl
import pytest
from openpyxl.worksheet.table import Table

from curator_app import CuratorError, Project
from curator_app.project import Store
from tests.project.sheets.conftest import answers, cell, given_back


def stored(project):
    with Store.read(project.path) as store:
        return [(state.text, state.rows) for state in store.mentions()]


def test_values_are_listed_and_decided_once(start, curator):
    project = start()
    project.propose()
    hog, cow = project.values()
    assert [hog[name] for name in ("value", "type", "rows", "status")] == ["hog", "host", 4, "open"]
    assert cow["predicted"] == ["T:1"] and 0 < cow["confidence"] <= 1
    project.decide([{"value": "hog", "id": "T:2"}, {"value": " COW", "concepts": cow["predicted"]}])
    assert answers(project) == ["T:2", "T:2", "T:1", "T:2", "T:2"]
    assert stored(project) == [("hog", 4), ("cow", 1)]
    assert [project.report()[name] for name in ("total", "decided", "total_documents")] == [5] * 3
    printed = curator("values", project.path, "--json")[1]
    assert list(map(json.loads, printed.splitlines())) == project.values()
    assert curator("values", project.path)[1].startswith("hog\thost\t4\taccepted\tT:2\tpig\n")


def test_a_row_decided_apart_keeps_its_answer_and_shares_the_undo_of_its_value(start):
    project = start()
    project.decide({"value": "hog", "id": "T:2"})
    project.decide(cell(project, 1, "T:7"))
    project.decide({"value": "hog", "id": "T:3"})
    assert answers(project) == ["T:3", "T:7", "", "T:3", "T:3"]
    assert [project.values()[0][name] for name in ("rows", "apart", "concepts")] == [4, 1, ["T:3"]]
    row = project.mentions()[1]["document"]
    assert [entry["concepts"] for entry in project.history(row)] == [["T:2"], ["T:7"]]
    for left in (["T:2", "T:7"], ["T:2", "T:2"], ["", ""]):
        project.undo()
        assert answers(project)[:2] == left
    project.undo()
    assert project.mentions() == project.documents() == []


def test_an_exported_table_that_is_filled_in_sets_apart_only_the_rows_that_differ(start, tmp_path):
    project = start()
    project.export(tmp_path / "out.csv", format="csv", all=True)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    wanted = ["T:7", "T:2", "T:1", "T:2", "T:2"]
    project.decide(row | {"concepts": id} for row, id in zip(rows, wanted, strict=True))
    assert answers(project) == wanted
    assert stored(project) == [("hog", 3), ("cow", 1), ("hog", 1)]


def test_a_value_that_no_sheet_has_is_named(start):
    project = start()
    with pytest.raises(CuratorError, match="yeti"):
        project.decide({"value": "yeti", "id": "T:2"})
    with pytest.warns(UserWarning, match="yeti"):
        project.decide([{"value": "yeti", "id": "T:2"}, {"value": "cow", "id": "T:1"}])
    assert answers(project) == ["", "", "T:1", "", ""]


def test_a_value_of_two_types_needs_its_type_unless_the_concept_tells(start, tmp_path):
    project = start("host,food\ncow,cow\n", ("host", "food"))
    (tmp_path / "foods.tsv").write_text("id\tname\nF:1\tbeef\n")
    project.add_ontology(tmp_path / "foods.tsv", types="food")
    with pytest.raises(CuratorError, match="type"):
        project.decide({"value": "cow", "status": "no-concept"})
    project.decide({"value": "cow", "id": "F:1"})
    assert answers(project) == ["", "F:1"]


def test_a_table_of_values_and_ids_decides_and_teaches(start, tmp_path):
    project = start("host\nyeti\nYeti.\n")
    (tmp_path / "map.tsv").write_text("Value\tID\tlabel\nyeti\tT:7\thedgehog\n")
    project.propose(method="sieve", train=tmp_path / "map.tsv")
    assert project.values()[0]["predicted"] == ["T:7"]
    project.decide(tmp_path / "map.tsv")
    assert answers(project) == ["T:7", ""]


def test_copies_that_set_apart_different_rows_merge_row_by_row(start, tmp_path):
    lead = start()
    with Project.open(shutil.copy(lead.path, tmp_path / "ben.curator"), "Ben") as ben:
        ben.decide([{"value": "hog", "id": "T:2"}, cell(ben, 3, "T:7")])
    lead.decide([cell(lead, 0, "T:7"), cell(lead, 1, "T:2")])
    merged = lead.merge(ben.path)
    assert answers(lead) == ["T:7", "T:2", "", "T:7", "T:2"]
    assert [entry["document"][-2:] for entry in merged["disagreements"]] == [":2"]
    lead.undo()
    assert answers(lead) == ["T:7", "T:2", "", "", ""]
    with Project.new(tmp_path / "empty.curator") as empty, pytest.warns(UserWarning):
        assert empty.merge(ben.path)["documents"] == 5
        assert answers(empty) == ["T:2", "T:2", "", "T:7", "T:2"]


def test_a_row_or_a_whole_sheet_can_be_removed_and_imported_again(start, tmp_path):
    project = start()
    project.decide([{"value": "hog", "id": "T:2"}, cell(project, 1, "T:7")])
    rows = [document["id"] for document in project.documents()]
    project.remove(rows[2:4])
    assert [(value["value"], value["rows"]) for value in project.values()] == [("hog", 3)]
    project.remove(rows[0].rpartition(":")[0])
    assert project.values() == project.documents() == []
    assert project.import_(tmp_path / "s.csv", columns=["host"])["mentions"] == 5
    assert answers(project) == ["T:2", "T:7", "", "T:2", "T:2"]


def test_an_undone_import_leaves_nothing_of_how_it_read_the_file(start, tmp_path):
    project = start("n,host\n1,cow;pig\n2,cow\n", ("host", "n"))
    project.undo()
    project.import_(tmp_path / "s.csv", columns=["host"], split=";")
    assert [line["text"] for line in project.mentions()] == ["cow", "pig", "cow"]
    assert not project.check()["faults"]


def test_rows_whose_other_cells_change_the_answer_get_their_own_proposal(start):
    rows = "".join(f"{note},MF\n" for note in ("goat", "mastitis fever (MF)", "ewe", "sow"))
    project = start(f"note,disease\n{rows}", ("disease",))
    assert project.propose()["mentions"] == 4
    assert [line["predicted"] == ["T:5"] for line in project.mentions()] == [
        False,
        True,
        False,
        False,
    ]
    assert stored(project) == [("MF", 3), ("MF", 1)]


def test_a_sheet_that_was_given_back_has_its_columns_filled_again(start, tmp_path):
    first = start('n,host\n"1,5",hog\n2,cow\n')
    first.decide([{"value": "hog", "id": "T:2"}, {"value": "cow", "id": "T:1"}])
    second = start(given_back(first, tmp_path / "back.csv"), name="again.csv")
    second.decide({"value": "hog", "id": "T:7"})
    assert given_back(second, tmp_path / "back again.csv") == (
        'n,host,host id,host label,host match\n"1,5",hog,T:7,hedgehog,exact\n2,cow,,,\n'
    )


def test_a_column_of_the_users_own_that_has_such_a_name_stays(start, tmp_path):
    project = start("host,host id\ncow,UK123\n")
    project.decide({"value": "cow", "id": "T:1"})
    assert given_back(project, tmp_path / "back.csv").splitlines() == [
        "host,host id,host id (2),host label (2),host match (2)", "cow,UK123,T:1,cattle,exact",
    ]  # fmt: skip


def workbook_back(start, path, prepare):
    book = openpyxl.Workbook()
    for row in (("n", "host"), (1, "cow"), (2, "hog"), (3, "cow")):
        book.active.append(row)
    prepare(book.active)
    book.save(path)
    project = start("", name=path.name)
    project.decide({"value": "cow", "id": "T:1"})
    project.export(path.with_stem("back"), format="sheet")
    return openpyxl.load_workbook(path.with_stem("back")).active


@pytest.mark.parametrize("note", ["C3", "D1", "D2", "H2"])
@pytest.mark.parametrize("kind", ["table", "filter", "plain"])
def test_the_ids_sort_with_their_rows_whatever_note_lies_beside(start, tmp_path, note, kind):
    def prepare(sheet):
        sheet[note] = "Ask Ben"
        if kind == "table":
            sheet.add_table(Table(displayName="Samples", ref="A1:B4"))
        elif kind == "filter":
            sheet.auto_filter.ref = "A1:B4"

    sheet = workbook_back(start, tmp_path / "s.xlsx", prepare)
    header = [cell.value for cell in sheet[1]]
    last = header.index("host match") + 1
    assert sheet[note].value == "Ask Ben"
    assert [sheet.cell(row, last - 2).value for row in (2, 3, 4)] == ["T:1", None, "T:1"]
    assert all(header[:last]) or (kind, note) == ("plain", "C3")  # no empty column parts them
    area = f"A1:{sheet.cell(4, last).coordinate}"
    if kind == "table":
        table = sheet.tables["Samples"]
        assert (table.ref, table.column_names) == (area, header[:last])
    elif kind == "filter":
        assert sheet.auto_filter.ref == area


def test_another_table_in_the_way_is_warned_of(start, tmp_path):
    def prepare(sheet):
        sheet["D1"], sheet["D2"] = "code", "x"
        sheet.add_table(Table(displayName="Samples", ref="A1:B4"))
        sheet.add_table(Table(displayName="Codes", ref="D1:D2"))

    with pytest.warns(UserWarning, match="sort"):
        sheet = workbook_back(start, tmp_path / "s.xlsx", prepare)
    assert [table.ref for table in sheet.tables.values()] == ["A1:B4", "D1:D2"]


def test_a_workbook_that_was_given_back_has_its_columns_filled_again(start, tmp_path):
    def prepare(sheet):
        for row, cells in enumerate((("host id", "host label"), ("T:9", "old"), ("T:9", "old")), 1):
            sheet.cell(row, 3).value, sheet.cell(row, 4).value = cells

    sheet = workbook_back(start, tmp_path / "s.xlsx", prepare)
    assert [row[2:] for row in sheet.values][:3] == [
        ("host id", "host label", "host match"), ("T:1", "cattle", "exact"), (None, None, None),
    ]  # fmt: skip
