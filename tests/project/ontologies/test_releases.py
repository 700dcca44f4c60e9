import shutil

import pytest

from curator_app.errors import CuratorError
from curator_app.notices import Notices
from curator_app.project import Store
from curator_app.project.decisions import actions, log
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.bindings import binding_for, list_bindings, ontology_of
from curator_app.project.ontologies.releases import add_ontology, follow_successors, outdated
from curator_app.project.storage.checking import check
from curator_app.project.storage.file.failures import OntologyMissing
from curator_app.project.storage.rankings import stored_rankings
from curator_app.report import build_report
from tests.project.clinic import (
    ANEMIA,
    ASTHMA,
    FEVER,
    GOUT,
    answers,
    document,
    ids,
    make_project,
    propose_for_all,
    vocabulary,
)

# Gout is merged into T:5, asthma is replaced by T:6, and anemia is simply gone.
SECOND_RELEASE = vocabulary(
    {FEVER: "pyrexia", "T:6": "bronchial asthma"},
    version="2",
    more="\n[Term]\nid: T:5\nname: gouty arthritis\nalt_id: T:1\n"
    "\n[Term]\nid: T:2\nname: asthma\nis_obsolete: true\nreplaced_by: T:6\n",
)


@pytest.fixture
def release(tmp_path):
    path = tmp_path / "second.obo"
    path.write_text(SECOND_RELEASE)
    return path


def test_a_new_release_lists_decisions_and_changes_none(project, release):
    gout, asthma, _, anemia, fever, *_ = ids(project)
    propose_for_all(project, GOUT)
    for id, concept in {gout: GOUT, asthma: ASTHMA, anemia: ANEMIA, fever: FEVER}.items():
        actions.accept(project, [id], [concept])
    actions.comment(project, [gout], "in the toe")
    before, accuracy = answers(project), build_report(project).summary["accuracy"]
    assert add_ontology(project, release).outdated == 3
    assert answers(project) == before
    assert stored_rankings(project, ids(project)) == {}
    assert [(o.concepts[0].label, o.concepts[0].fate, o.proposed) for o in outdated(project)] == [
        ("gout", "merged", ("T:5",)),
        ("asthma", "obsolete", ("T:6",)),
        ("anemia", "missing", ()),
    ]
    follow_successors(project)
    assert [each.mention.id for each in outdated(project)] == [anemia]
    assert (project.mention(gout).concepts, project.mention(gout).comment) == (
        ("T:5",),
        "in the toe",
    )
    assert [event.action for event in log.history(project, gout)] == [
        "accept",
        "comment",
        "replace",
    ]
    assert build_report(project).summary["accuracy"] == accuracy == 0.25
    actions.undo(project)
    assert len(outdated(project)) == 3


def test_ids_are_resolved_whether_the_ontology_comes_first_or_last(release):
    project = Store.in_memory()
    import_documents(project, [document("1", "[gout=T:1]")], "validated")
    assert add_ontology(project, release).outdated == 0
    assert (project.mentions()[0].given, answers(project)) == (("T:5",), [("T:5",)])
    assert check(project) == []


def test_named_types_go_to_their_own_ontology_in_any_case(project, release):
    add_ontology(project, release, types=["Habitat", "Food"])
    add_ontology(project, release, root="T:5", types=["food"])
    bindings = list_bindings(project)
    served = [binding_for(bindings, type) for type in ("Disease", "HABITAT", "Food")]
    assert [(each.version, each.root) for each in served] == [
        ("1", None),
        ("2", None),
        ("2", "T:5"),
    ]


def test_a_rank_that_the_ontology_lacks_changes_nothing(project, release):
    before = list_bindings(project)
    with pytest.raises(CuratorError, match="no rank"):
        add_ontology(project, release, ranks=["species"])
    assert list_bindings(project) == before


def test_the_ontology_is_found_when_it_moves_with_the_project_or_stays_behind(tmp_path):
    (tmp_path / "old").mkdir()
    make_project(tmp_path / "old").close()
    folder = (tmp_path / "old").rename(tmp_path / "new")
    with Store.open(folder / "clinic.curator") as moved:
        assert len(ontology_of(moved, list_bindings(moved)[0])) == 4
        add_ontology(moved, folder / "clinic.obo")
    with Store.open(shutil.copy(folder / "clinic.curator", tmp_path)) as alone:
        assert list_bindings(alone)[0].path == (folder / "clinic.obo").resolve()
        (folder / "clinic.obo").unlink()
        with pytest.raises(OntologyMissing, match="add it again"):
            ontology_of(alone, list_bindings(alone)[0])


def test_a_file_changed_in_place_is_reported(project, tmp_path):
    (tmp_path / "clinic.obo").write_text(SECOND_RELEASE)
    project.open_ontologies.clear()
    notices = Notices()
    ontology_of(project, list_bindings(project)[0], notices=notices)
    assert "has changed since it was added" in str(notices.items[-1])


def test_a_redone_decision_stays_with_the_ontology_that_took_it_over(project, release):
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    add_ontology(project, release, types=["Disease"])
    (stale,) = outdated(project)
    actions.undo(project)
    actions.redo(project)
    assert (outdated(project), check(project)) == ([stale], [])
