import pytest

from curator_app.corpus import read_documents
from curator_app.corpus.sheets.model import ColumnChoice
from curator_app.project import Store
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.project_setup import OntologyChoice, create_project
from curator_app.review import Session
from tests.review.sheets.sources import inline_worker, sources_project
from tests.review.tiny import document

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


@pytest.fixture
def mapper(start, tmp_path):
    """At a sheet whose one column fills a host and a specimen, with more values than fit."""
    user = start(
        sources_project(tmp_path, [f"pig liver {number}" for number in range(60)]),
        lambda path: Session(Store.open(path), inline_worker),
    )
    user.until(lambda: all(cell.is_ranked for cell in user.review.queue.table.list.rows[9].cells))
    return user


def add_a_paper(user):
    import_documents(user.session.project, [document("paper", "He has [gout|disease].")])
    user.workspace.driver.do(user.session.reload)
