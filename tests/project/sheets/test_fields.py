import csv
import json

import pytest

from curator_app import Linker, Project, load_ontology
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.review.queue_index import QueueIndex

ANIMALS = "id\tname\tsynonyms\nA:1\tBos taurus\tcattle|cow\nA:2\tSus scrofa\tpig\nA:3\tmule\t\n"
ANIMALS += "A:4\tHomo sapiens\thuman\n"
ORGANS = "id\tname\nO:1\tfeces\nO:2\tliver\nO:3\tcalf\nO:4\tsmall intestine\nO:5\tintestine\n"
SOURCES = (
    "Bovine Feces", "frozen liver (porcine)", "Calf-Feces", "human calf", "soil", "pig",
    "cow, Intestine-Small", "hinny feces", "Liver of hinny", "bovine liver", "NA", "Bovine Feces",
)  # fmt: skip
FIELDS = {"source": ["host", "organ"]}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "animals.tsv").write_text(ANIMALS)
    (tmp_path / "organs.tsv").write_text(ORGANS)
    (tmp_path / "s.csv").write_text("n,source\n" + "".join(f'1,"{text}"\n' for text in SOURCES))
    return tmp_path


def begun(folder, name="p", columns=FIELDS):
    project = Project.new(folder / f"{name}.curator", "Ana")
    project.add_ontology(folder / "animals.tsv", types="host")
    project.add_ontology(folder / "organs.tsv", types="organ")
    project.import_(folder / "s.csv", columns=columns)
    return project


@pytest.fixture
def project(folder):
    with begun(folder) as project:
        yield project
        assert not project.check()["faults"]


def by_cell(lines, field, text="value"):
    cells = {}
    for line in lines:
        cells.setdefault(line[text], {})[line["type"]] = line[field]
    return {cell: (fields["host"], fields["organ"]) for cell, fields in cells.items()}


WORDS = {
    "Bovine Feces": ("Bovine", "Feces"),
    "frozen liver (porcine)": ("porcine", "liver"),
    "Calf-Feces": ("Calf", "Feces"),
    "human calf": ("human", "calf"),
    "soil": ("", ""),
    "pig": ("pig", ""),
    "cow, Intestine-Small": ("cow", "Intestine-Small"),
    "hinny feces": ("", "feces"),
}


def test_each_field_takes_its_own_words_and_is_ranked_on_them(project):
    assert WORDS.items() <= by_cell(project.values(), "words").items()
    assert by_cell(project.values(), "leftover")["frozen liver (porcine)"][0] == "frozen"
    project.propose()
    predicted = by_cell(project.values(), "predicted")
    assert [predicted[cell] for cell in WORDS] == [
        (["A:1"], ["O:1"]), (["A:2"], ["O:2"]), (["A:1"], ["O:1"]), (["A:4"], ["O:3"]),
        ([], []), (["A:2"], []), (["A:1"], ["O:4"]), ([], ["O:1"]),
    ]  # fmt: skip
    assert all(value["confidence"] is not None for value in project.values())


def test_link_gives_the_ontologies_to_the_types_in_turn(folder, curator):
    code, out, err = curator(
        *("link", "--ontology", folder / "animals.tsv", "--ontology", folder / "organs.tsv"),
        *("--column", "source=host", "--column", "source=organ", folder / "s.csv"),
    )
    assert code == 0, err
    lines = list(map(json.loads, out.splitlines()))
    assert WORDS.items() <= by_cell(lines, "words", "text").items()
    assert by_cell(lines, "predicted", "text")["Calf-Feces"] == (["A:1"], ["O:1"])
    linker = Linker([load_ontology(folder / name) for name in ("animals.tsv", "organs.tsv")])
    in_python = linker.link_files(folder / "s.csv", columns=FIELDS)
    assert by_cell(in_python, "predicted", "text") == by_cell(lines, "predicted", "text")


def test_what_is_taught_about_a_part_holds_at_once_and_is_offered_as_one_step(project):
    project.decide({"value": "hinny feces", "type": "host", "id": "A:3"})
    assert by_cell(project.values(), "words")["Liver of hinny"] == ("hinny", "Liver")
    assert by_cell(project.values(), "predicted")["Liver of hinny"][0] == ["A:3"]
    project.accept(earlier=True)
    assert by_cell(project.values(), "concepts")["Liver of hinny"] == (["A:3"], [])
    project.undo()
    project.undo()
    assert by_cell(project.values(), "words")["Liver of hinny"] == ("", "Liver")


def test_a_correction_that_a_neighbouring_word_explains_leaves_the_known_word_alone(folder):
    (folder / "s.csv").write_text("source\ndeer pig liver\npig feces\ndeer pig feces\n")
    (folder / "animals.tsv").write_text(ANIMALS.replace("mule", "Babyrousa"))
    with begun(folder) as project:
        project.propose()
        project.decide({"value": "deer pig liver", "type": "host", "id": "A:3"})
        project.propose()
        predicted = by_cell(project.values(), "predicted")
    assert (predicted["pig feces"][0], predicted["deer pig feces"][0]) == (["A:2"], ["A:3"])


def test_a_table_may_name_the_part_itself(project):
    project.decide({"value": "bovine", "id": "A:1"})
    decided = [value["value"] for value in project.values() if value["concepts"]]
    assert decided == ["Bovine Feces", "bovine liver"]


def test_a_cell_that_says_nothing_of_a_field_teaches_nothing_against_its_words(project):
    project.decide({"value": "bovine liver", "type": "host", "status": "no-concept"})
    project.accept(earlier=True)
    hosts = {v["value"]: (v["words"], v["status"]) for v in project.values() if v["type"] == "host"}
    assert hosts["bovine liver"] == ("", "no-concept")
    assert hosts["Bovine Feces"] == ("Bovine", "open")
    assert project.report()["no_concept"] == []


def test_the_window_follows_a_lesson_and_its_undo(project):
    project.close()
    with Store.open(project.path) as store:
        index = QueueIndex(store)
        hosts = {state.text: state.id for state in store.mentions() if state.type == "host"}
        index.apply(actions.accept(store, [hosts["hinny feces"]], ["A:3"]))
        assert index.states[hosts["Liver of hinny"]].words == "hinny"
        index.apply(actions.undo(store))
        assert index.states[hosts["Liver of hinny"]].words == ""
        assert index.states == {state.id: state for state in store.mentions()}
    project._open_store = Store.open(project.path)


def test_exact_names_fill_both_fields_only_where_no_other_word_matters(project, folder):
    with pytest.warns(UserWarning, match="feces"):
        project.accept(exact=True)
    project.export(folder / "back.csv", format="sheet")
    with (folder / "back.csv").open() as stream:
        rows = {row["source"]: row for row in csv.DictReader(stream)}
    ids = {cell: (row["source host id"], row["source organ id"]) for cell, row in rows.items()}
    assert (ids["frozen liver (porcine)"], ids["pig"]) == (("A:2", "O:2"), ("A:2", ""))
    assert (ids["hinny feces"], rows["pig"]["source organ match"]) == (("", ""), "no concept")


def test_a_type_can_be_added_to_a_column_and_taken_back(folder):
    with begun(folder, columns={"source": "host"}) as project:
        project.import_(folder / "s.csv", columns=FIELDS)
        assert by_cell(project.values(), "words")["Calf-Feces"] == ("Calf", "Feces")
        project.undo()
        assert all(value["words"] == value["value"] for value in project.values())
        assert not project.check()["faults"]


@pytest.mark.parametrize("format", ["sheet", "sssom"])
def test_both_fields_come_back_from_an_export(project, folder, format):
    project.decide([{"value": "Calf-Feces", "id": id} for id in ("A:1", "O:1")])
    project.export(folder / "out.tsv", format=format)
    assert "Calf-Feces\trdfs literal" not in (folder / "out.tsv").read_text()
    with begun(folder, "next") as later:
        later.accept(earlier=True, train=folder / "out.tsv")
        assert by_cell(later.values(), "concepts")["Calf-Feces"] == (["A:1"], ["O:1"])


def test_a_sheet_with_other_fields_decides_only_those_that_the_project_has(project, folder):
    with pytest.warns(UserWarning, match="feces"):
        project.accept(exact=True)
    project.export(folder / "back.csv", format="sheet")
    with Project.new(folder / "hosts.curator") as hosts:
        hosts.add_ontology(folder / "animals.tsv")
        hosts.import_(folder / "s.csv", columns={"source": "animal"})
        with pytest.warns(UserWarning, match="organ"):
            hosts.decide(folder / "back.csv")
        decided = {value["value"]: value["concepts"] for value in hosts.values()}
    assert (decided["pig"], decided["Bovine Feces"]) == (["A:2"], ["A:1"])
