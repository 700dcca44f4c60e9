import pytest

from curator_app.errors import Cancelled
from curator_app.locations import shipped_resources
from curator_app.ontology import open_ontology
from curator_app.project import Store
from curator_app.project.exchange.project_setup import (
    EVERY_TYPE,
    OntologyChoice,
    assign,
    assignments_of,
    create_project,
    likely_types,
)
from curator_app.project.ontologies.bindings import list_bindings
from tests.review.tiny import TEXTS, document, write_vocabulary

DOCUMENTS = [document(*each) for each in TEXTS.items()]


@pytest.fixture
def tiny(tmp_path):
    return OntologyChoice(write_vocabulary(tmp_path / "tiny.obo"))


def test_types_with_one_choice_share_a_binding_until_one_loses_it(tmp_path, tiny):
    path = tmp_path / "new.curator"
    create_project(path, DOCUMENTS, [], "suggested", {"Disease": tiny, "Modifier": tiny})
    with Store.open(path) as project:
        assert [each.types for each in list_bindings(project)] == [("Disease", "Modifier")]
        assign(project, {"Disease": None, "Modifier": tiny})
        assert assignments_of(project) == {"Disease": None, "Modifier": tiny}


def test_a_project_without_mentions_has_one_ontology_for_every_type(tmp_path, tiny):
    path = tmp_path / "new.curator"
    create_project(path, [document("a", "No mention.")], [], "suggested", {EVERY_TYPE: tiny})
    with Store.open(path) as project:
        assert assignments_of(project) == {EVERY_TYPE: tiny}


def test_a_cancelled_creation_leaves_no_project(tmp_path, tiny):
    def cancel(task, done, total):
        raise Cancelled(task)

    with pytest.raises(Cancelled):
        create_project(
            tmp_path / "new.curator", DOCUMENTS, [], "suggested", {"Disease": tiny}, progress=cancel
        )
    assert [path.name for path in tmp_path.iterdir()] == ["tiny.obo"]


@pytest.mark.parametrize("host", ["host", "Host", "specific_host", "Host scientific name"])
def test_a_host_column_gets_the_taxonomy_and_the_other_columns_do_not(host):
    sample, others = shipped_resources() / "sample", ["host disease", "isolation source"]
    ids = {type: [] for type in (host, *others)}
    assert likely_types(open_ontology(sample / "taxdump"), list(ids), ids) == [host]
    assert likely_types(open_ontology(sample / "vocabulary.obo"), list(ids), ids) == others
