import shutil

from curator_app.project.decisions import actions


def test_the_sheet_comes_back_after_the_original_is_gone(march):
    (march.folder / "samples.csv").unlink()
    assert march.sheet() == [
        ["sample", "host", "host id", "host label", "host match"],
        ["001", "cow", "T:1", "cattle", "exact"],
        ["2", "Japanese flounder", "T:3", "marine fish", "broad"],
        ["003", "missing", "", "", "not an entity"],
        ["004", "NA", "", "", ""],
        ["005", "", "", "", ""],
        ["006", "Cow", "T:1", "cattle", "exact"],
        ["007", "yeti", "", "", "no concept"],
    ]
    march.run("check")


def test_missing_value_words_are_one_group(march):
    meanings = {each.text: each.meaning for each in march.states()}
    assert meanings["missing"] == meanings["NA"] != meanings["cow"] == meanings["Cow"]


def test_the_original_is_not_overwritten_unasked(march):
    code, _, err = march.curator(
        "export", march.path, march.folder / "samples.csv", "--format", "sheet"
    )
    assert code and "--overwrite" in err


def test_a_merge_brings_the_sheet_along(march, new_steward):
    lead = new_steward("lead")
    expected = march.sheet()
    lead.run("merge", march.path)
    march.path.unlink()
    assert lead.sheet() == expected


def test_a_second_file_of_the_same_name_is_another_sheet(march):
    march.add("sample,host\n001,cow\n002,hen\n")
    assert march.open_texts() == ["NA", "cow", "hen"]
    assert "Added 0 rows and 0 values. Rows already" in march.add("sample,host\n001,cow\n002,hen\n")
    march.run("export", march.folder / "out", "--format", "sheet")
    assert sorted(each.name for each in (march.folder / "out").iterdir()) == [
        "samples (2).csv", "samples.csv",
    ]  # fmt: skip
    code, _, err = march.curator("export", march.path, march.folder / "o.csv", "--format", "sheet")
    assert code and "give a folder" in err
    march.run("undo")
    assert len(march.sheet()) == 8


def test_a_column_can_be_chosen_later_and_taken_back(new_steward):
    steward, content = new_steward(), "host,site,note\ncow,udder,\n"
    steward.add(content, "--column", "host", "--column", "note")
    steward.add(content, "--column", "site=Anatomy")
    assert [(each.type, each.text) for each in steward.states()] == [
        ("host", "cow"), ("Anatomy", "udder"),
    ]  # fmt: skip
    assert steward.sheet()[0][3::3] == ["host id", "note id", "site id"]
    steward.run("undo")
    assert steward.sheet()[0][3::3] == ["host id", "note id"]


def test_a_mapped_column_gets_no_second_set_of_values(march):
    said = march.run("import", march.folder / "samples.csv", "--column", "host=Species")
    assert 'the column "host" keeps the type' in said
    assert {each.type for each in march.states()} == {"host"}


def test_the_values_of_a_cell_keep_their_places(new_steward):
    steward = new_steward()
    steward.add("n,host\n1,cow; yeti; pig\n2,pig\n", "--column", "host", "--split", "host=;")
    steward.decide(actions.accept, "cow", ["T:1"])
    steward.decide(actions.accept, "pig", ["T:2", "T:7"])
    assert [row[2:4] for row in steward.sheet()[1:]] == [
        ["T:1||T:2 + T:7", "cattle||pig + hedgehog"],
        ["T:2|T:7", "pig|hedgehog"],
    ]


def test_a_removed_row_stays_in_the_sheet_without_ids(march):
    march.run("remove", f"{march.states()[0].document}:2")
    shutil.rmtree(march.folder / "work")
    assert march.sheet()[1] == ["001", "cow", "", "", ""]


def test_a_project_without_a_sheet_says_so(new_steward):
    steward = new_steward()
    code, _, err = steward.curator(
        "export", steward.path, steward.folder / "o", "--format", "sheet"
    )
    assert code and "--column" in err
