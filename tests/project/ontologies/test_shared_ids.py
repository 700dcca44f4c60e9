"""Two sheets of concepts may both count their ids from 1."""

import csv
from dataclasses import replace

import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.releases import add_ontology, outdated
from curator_app.project.storage.checking import check
from tests.project.clinic import answers, document, ids

SHEETS = {"Disease": "id,name\n1,Asthma\n2,Gout\n", "Habitat": "id,name\n1,cheese\n2,soil\n"}


def add_sheets(project, folder):
    for type, sheet in SHEETS.items():
        (folder / f"{type}.csv").write_text(sheet)
        add_ontology(project, folder / f"{type}.csv", types=[type])


@pytest.fixture(params=["ontologies first", "ontologies last"])
def project(tmp_path, request):
    text = document("1", "[Asthma=1] among makers of [brie=1]")
    disease, habitat = text.mentions
    text = replace(text, mentions=(disease, replace(habitat, type="Habitat")))
    with Store.create(tmp_path / "two.curator") as made:
        if request.param == "ontologies first":
            add_sheets(made, tmp_path)
        import_documents(made, [text], "validated")
        if request.param == "ontologies last":
            add_sheets(made, tmp_path)
        yield made
        assert check(made) == []


@pytest.mark.parametrize(("format", "column"), [("csv", "labels"), ("summary", "label")])
def test_each_is_exported_with_its_own_label(project, tmp_path, format, column):
    for type in SHEETS:
        (tmp_path / f"{type}.csv").unlink()
    export_project(project, tmp_path / "out.csv", format)
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [(row[column], row["ontology"]) for row in rows] == [
        ("Asthma", "Disease"),
        ("cheese", "Habitat"),
    ]


def test_replacing_one_leaves_the_other(project):
    (link,) = project.mention(*ids(project, "brie")).links
    result = actions.replace_concept(project, link, "2")
    assert result.summary == "Replaced cheese by soil in 1 mention"
    assert answers(project) == [("1",), ("2",)]


def test_a_release_that_loses_one_does_not_outdate_the_other(project, tmp_path):
    (tmp_path / "Habitat.csv").write_text("id,name\n2,soil\n3,water\n")
    add_ontology(project, tmp_path / "Habitat.csv", types=["Habitat"])
    assert [each.mention.text for each in outdated(project)] == ["brie"]
