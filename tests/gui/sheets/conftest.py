import pytest

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.project.exchange.project_setup import OntologyChoice, create_project

COLUMNS = (ColumnChoice("isolation source", "Habitat"), ColumnChoice("disease", "", ";"))


@pytest.fixture
def steward(start, sample, tmp_path):
    """At March's sheet, with two of its columns mapped."""
    path, sheets = tmp_path / "survey.curator", [sample / "march.csv"]
    ontologies = {
        type: OntologyChoice(sample / "vocabulary.obo", root)
        for type, root in (("Habitat", "SAMPLE:0500"), ("disease", "SAMPLE:0100"))
    }
    create_project(path, read_documents(sheets, columns=COLUMNS), sheets, "suggested", ontologies)
    return start(path)
