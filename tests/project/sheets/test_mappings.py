"""The mappings that people have already."""

import warnings

import pytest

from curator_app import Project
from tests.project.sheets.conftest import answers

USAGI = """sourceCode,sourceName,sourceFrequency,matchScore,mappingStatus,equivalence,conceptId,conceptName,mappingType
a,hog,4,0.5,APPROVED,WIDER,2,pig,MAPS_TO
a,hog,4,0.5,APPROVED,EQUAL,3,marine fish,MAPS_TO_VALUE
b,cow,1,0.9,UNCHECKED,UNREVIEWED,1,cattle,MAPS_TO
c,yeti,1,0.0,APPROVED,UNMATCHED,0,Unmapped,MAPS_TO
"""  # noqa: E501
MONTH = "host\nhog\ncow\nyeti\n"


def verdicts(project):
    return [(value["status"], value["concepts"], value["match"]) for value in project.values()]


def mapping_file(kind, start, folder):
    path = folder / "mappings.csv"
    if kind == "usagi":
        path.write_text(USAGI)
    elif kind == "plain":
        path.write_text("Value,ID,match\nhog,T:2,broad\nyeti,-1,\n")
    else:
        earlier = start("n,animal\n1,hog\n2,yeti\n3,cow\n", ("animal",), "earlier.csv")
        earlier.decide(
            [{"value": "hog", "id": "T:2", "match": "broad"}, {"value": "yeti", "id": -1}]
        )
        path = folder / {"sheet": "back.csv", "workbook": "back.xlsx", "sssom": "m.sssom.tsv"}[kind]
        earlier.export(path, "sssom" if kind == "sssom" else "sheet", all=True)
    return path


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["plain", "sheet", "workbook", "usagi", "sssom"])
def test_every_kind_of_mapping_decides_teaches_and_counts_as_earlier(start, tmp_path, kind):
    path = mapping_file(kind, start, tmp_path)
    expected = [("accepted", ["T:2"], "broad"), ("open", [], None), ("no-concept", [], None)]
    columns = {"host": "animal"} if kind == "sssom" else ("host",)
    decided, reused = start(MONTH, columns), start(MONTH, columns)
    decided.decide(path)
    reused.propose(method="sieve", train=path)
    assert reused.values()[0]["predicted"] == ["T:2"]
    reused.accept(earlier=True)
    assert verdicts(decided) == verdicts(reused) == expected


def test_the_values_of_split_cells_come_back_from_a_sheet_that_was_given_back(start, tmp_path):
    first = start("host\ncow; yeti; hog\nhog\n", split=";")
    first.decide([{"value": "cow", "id": "T:1"}, {"value": "hog", "id": "T:2|T:7"}])
    first.export(tmp_path / "back.csv", "sheet")
    later = start(MONTH, name="later.csv")
    later.decide(tmp_path / "back.csv")
    assert answers(later) == ["T:2|T:7", "T:1", ""]


def test_an_answer_of_several_concepts_survives_sssom_and_no_part_is_called_exact(start, tmp_path):
    first = start("host\ncow and hog\n")
    first.decide({"value": "cow and hog", "id": "T:1|T:2"})
    first.export(tmp_path / "m.sssom.tsv", "sssom")
    assert "exactMatch" not in (tmp_path / "m.sssom.tsv").read_text()
    later = start("host\ncow and hog\n")
    later.accept(earlier=True, train=tmp_path / "m.sssom.tsv")
    assert verdicts(later) == [("accepted", ["T:1", "T:2"], "exact")]


OBO = "".join(
    f"[Term]\nid: H:{n}\nname: {name}\n{more}\n"
    for n, (name, more) in enumerate(
        [
            ("animal", ""),
            ("cow", "is_a: H:0\n"),
            ("pig", "is_a: H:0\n"),
            ("hog", "is_obsolete: true\n"),
        ]
    )
)
WITH_IDS = "host,code\ncow,H:1\ncow,\npig,H:1\nhog,H:3\nyeti,H:99\n"
WITH_IDS += "sow,pig [H:2]\nsow,H:2\nsow,H:1\nPig.,H:0\n"


@pytest.fixture
def with_ids(tmp_path):
    (tmp_path / "h.obo").write_text(f"format-version: 1.2\n\n{OBO}")
    (tmp_path / "s.csv").write_text(WITH_IDS)
    with Project.new(tmp_path / "p.curator") as project, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        project.add_ontology(tmp_path / "h.obo")
        yield project


def test_ids_that_are_already_there_are_suggested_and_checked(with_ids, tmp_path, curator):
    with pytest.warns(UserWarning) as warned:
        with_ids.import_(tmp_path / "s.csv", columns="host", ids={"host": "code"})
    assert all(
        any(f'"{text}"' in str(w.message) for w in warned) for text in ("pig", "hog", "yeti", "sow")
    )
    kinds = {v["value"]: sorted({p["kind"] for p in v["problems"]}) for v in with_ids.values()}
    assert kinds == {
        "cow": [], "pig": ["at odds"], "hog": ["obsolete"], "yeti": ["unknown"],
        "sow": ["at odds", "differs"], "Pig.": [],
    }  # fmt: skip
    assert [line["given"] for line in with_ids.mentions()][5:8] == [["H:2"], ["H:2"], ["H:1"]]
    assert "H:99" in curator("values", with_ids.path, "--problems")[1]
    with_ids.undo()
    assert with_ids.mentions() == []


def test_validated_ids_decide_unless_they_are_unknown_or_obsolete(with_ids, tmp_path):
    with_ids.import_(tmp_path / "s.csv", columns="host", ids={"host": "code"}, as_="validated")
    assert answers(with_ids) == ["H:1", "H:1", "H:1", "", "", "H:2", "H:2", "H:1", "H:0"]
    assert [value["value"] for value in with_ids.values() if value["flagged"]] == ["pig", "sow"]


def test_ids_can_be_hidden_answers(with_ids, tmp_path):
    with_ids.import_(tmp_path / "s.csv", columns="host", ids={"host": "code"}, as_="reference")
    with_ids.propose(method="bm25")
    assert with_ids.report(against="reference")["references"] == 9
    assert not any(value["given"] for value in with_ids.values())


def test_a_neighbouring_cell_that_names_a_concept_completes_the_value(tmp_path):
    names = (
        "endometrial carcinoma",
        "ovarian carcinoma",
        "serous cystadenoma",
        "serous otitis",
        "tumor",
        "serous tumor",
    )
    terms = "".join(f"C:{n}\t{name}\t\n" for n, name in enumerate(names))
    terms += "C:8\tendometrial serous adenocarcinoma\tC:0\nC:9\tovarian serous adenocarcinoma\t\n"
    (tmp_path / "c.tsv").write_text(f"id\tname\tparents\n{terms}")
    rows = "Endometrial Carcinoma,Serous,Tumor\n" * 2 + "Ovarian Carcinoma,Serous,Tumor\n"
    (tmp_path / "s.csv").write_text(f"cancer,histology,sample\n{rows}")
    with Project.new(tmp_path / "p.curator") as project:
        project.add_ontology(tmp_path / "c.tsv")
        project.import_(tmp_path / "s.csv", columns="histology")
        project.propose()
        assert [line["predicted"] for line in project.mentions()] == [["C:8"], ["C:8"], ["C:9"]]
        project.decide({"value": "Serous", "id": "C:2"})
        (tmp_path / "t.csv").write_text("cancer,histology\nOvarian Carcinoma,Serous\n")
        project.import_(tmp_path / "t.csv", columns="histology")
        project.propose()
        assert project.mentions()[-1]["predicted"] == ["C:2"]
