import csv

import openpyxl

from curator_app.project.exchange.sheets import list_sheets


def open_sheets(user):
    user.choose("sheets")
    user.until(lambda: user.dialog and user.dialog.windowTitle() == "Sheets")


def await_dialog(user, title):
    user.until(lambda: user.dialog and user.dialog.windowTitle() == title)


def test_a_corrected_file_keeps_the_decisions(steward, sample, tmp_path, pick):
    steward.go("mastitis")
    steward.press("Return")
    corrected = tmp_path / "corrected.csv"
    corrected.write_text((sample / "march.csv").read_text().replace("faeces", "feces"))
    open_sheets(steward)
    pick(corrected)
    steward.click("Replace…")
    await_dialog(steward, "Replaced")
    assert [sheet.name for sheet in list_sheets(steward.session.project)] == ["corrected.csv"]
    assert [(state.text, state.rows) for state in steward.saved()] == [("mastitis", 5)]


def test_a_sheet_is_removed_and_comes_back(steward):
    open_sheets(steward)
    steward.click("Remove…")
    steward.click("Remove")
    steward.until(lambda: steward.status.startswith("Removed march.csv"))
    assert steward.session.index.states == {} and steward.window.tabs.isTabVisible(0)
    steward.press("Ctrl+Z")
    assert steward.review.queue.table.list.isVisible() and not steward.window.tabs.isTabVisible(0)


def test_a_sheet_comes_back_as_a_workbook_with_the_chosen_columns(steward):
    steward.go("mastitis")
    steward.press("Return")
    open_sheets(steward)
    steward.press("Return")
    options = steward.dialog.sheet
    for what in ("id", "label", "match"):
        options.ticks[what].setChecked(False)
    steward.press("Return")
    assert steward.dialog.problem.text() == "Tick at least one column to add."
    options.ticks["label-id"].setChecked(True)
    options.headings["label-id"].setText("{column} ontology")
    options.ticks["how"].setChecked(True)
    options.kind.setCurrentText("Excel (.xlsx)")
    out = steward.dialog.place.text()
    assert out.endswith("march-mapped.xlsx")
    steward.press("Return")
    await_dialog(steward, "Exported")
    header, first = list(openpyxl.load_workbook(out).active.values)[2:4]
    assert header[8:] == ("disease ontology", "disease how")
    assert first[8] == "mastitis [SAMPLE:0147]"
    steward.press("Esc", "Ctrl+E")
    assert steward.dialog.sheet.options().added == [("label-id", "{column} ontology"), ("how", "")]


def test_existing_mappings_are_imported_as_one_step(steward, tmp_path, pick):
    (tmp_path / "known.csv").write_text("value,id\nmastitis,SAMPLE:0147\nrabies,SAMPLE:0147\n")
    pick(tmp_path / "known.csv")
    steward.choose("import_mappings")
    await_dialog(steward, "Mappings imported")
    assert [state.concepts for state in steward.saved()] == [("SAMPLE:0147",)]
    assert "rabies" in str(steward.dialog.notices[0])
    steward.press("Esc", "Ctrl+Z")
    assert steward.saved() == []


def test_a_column_of_ids_is_chosen_checked_and_listed(steward, tmp_path):
    steward.choose("check_ids")
    assert steward.dialog.windowTitle() == "There are no ids to check"
    steward.press("Esc")
    rows = [("disease", "code"), ("udder infection", "SAMPLE:0147"), ("gout", "SAMPLE:9999")]
    with (tmp_path / "coded.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(rows)
    steward.workspace.files.import_documents([tmp_path / "coded.csv"])
    flow = steward.dialog
    steward.press("Return")
    steward.settle()
    flow.columns.chosen["disease"].ids.setCurrentText("code")
    steward.press("Return")
    steward.settle()
    steward.press("Return")
    await_dialog(steward, "Imported")
    steward.press("Esc")
    steward.choose("check_ids")
    await_dialog(steward, "Ids to check")
    assert [(each.kind, each.id) for each in steward.dialog.list.rows] == [
        ("unknown", "SAMPLE:9999")
    ]
    steward.press("Return")
    table = steward.review.queue.table.list
    assert [table.rows[n].text for n in range(len(table.rows))] == ["gout"]
