"""What the second format asks of the window's copy of the project."""

import pytest

from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.releases import add_ontology
from curator_app.review import QueueFilter
from tests.review.tiny import concepts_on_disk, document, go, occurrences, texts, write_vocabulary


@pytest.fixture
def clashing(make_project, sit, tmp_path):
    """Two ontologies with the id T:liver, each accepted once."""
    project = make_project({"a": "[hepatopathy] from [brie|Habitat]"})
    foods = write_vocabulary(tmp_path / "foods.obo", {"T:liver": "cheese", "T:ovary": "milk"})
    foods.write_text(foods.read_text().replace("ontology: tiny", "ontology: foods"))
    add_ontology(project, foods, types=["Habitat"])
    session = sit(project)
    session.decider.accept_concept("T:liver"), session.decider.accept_concept("T:liver")
    session.navigator.show(QueueFilter(status=None))
    return session


@pytest.mark.parametrize("ontologies_are_open", [True, False])
def test_an_id_that_two_ontologies_share_gets_its_own_label(clashing, ontologies_are_open):
    if not ontologies_are_open:
        clashing.project.open_ontologies.clear()
    for text, label in (("hepatopathy", "liver disease"), ("brie", "cheese")):
        go(clashing, text)
        assert occurrences(clashing)[0].labels == (label,)
    assert clashing.index.uses("T:liver", "Habitat") == [("brie", 1)]


def test_replacing_a_concept_spares_its_namesake_in_another_ontology(clashing):
    clashing.reviser.replace_concept("T:liver", "T:ovary", "Habitat")
    assert concepts_on_disk(clashing, "brie") == [("T:ovary",)]
    assert concepts_on_disk(clashing, "hepatopathy") == [("T:liver",)]


def test_an_import_can_be_undone_and_redone(session):
    before = texts(session)
    import_documents(session.project, [document("e", "A [new thing].")])
    session.reload()
    go(session, "new thing")
    assert session.reviser.undo().queue
    assert (texts(session), list(session.index.document_numbers)) == (before, list("abcd"))
    assert session.poll().errors == []
    session.reviser.redo()
    assert session.poll().errors == []
    assert session.navigator.group.focused.text == "new thing" and session.navigator.group.ranked
