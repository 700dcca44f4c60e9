import pytest

from curator_app.errors import CuratorError
from curator_app.finding.finder import FinderSettings, ScoredSpan
from curator_app.project.decisions import actions, editing
from curator_app.project.decisions.found import refresh_found
from curator_app.project.decisions.mention_types import (
    add_type,
    drop_type,
    mention_types,
    rename_type,
)
from curator_app.project.exchange.importing import import_documents
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.storage.checking import check
from curator_app.project.storage.rankings import stored_rankings
from curator_app.project.storage.searches import searches, set_searches
from tests.project.clinic import GOUT, TEXTS, document, ids, propose_for_all

FINDS = {"2": {"Disease": [ScoredSpan((0, 5), 0.5)]}}


@pytest.fixture
def project(project, tmp_path):
    """Diseases have their own ontology, and are imported, decided, retyped and found."""
    add_ontology(project, tmp_path / "clinic.obo", types=["Disease"])
    set_searches(project, {"Disease": FinderSettings()})
    (joints,) = editing.add_mention(project, "1", [(0, 6)], "Anatomy").mentions
    editing.add_mention(project, "3", [(0, 4)], "Anatomy")
    editing.edit_mention(project, joints, type="Disease")
    refresh_found(project, FINDS)
    propose_for_all(project, GOUT)
    actions.accept(project, ids(project, "gout"), [GOUT])
    yield project
    assert check(project) == []


def listed(project):
    return [
        (each.name, each.mentions, [(b.key, b.types) for b in each.ontologies])
        for each in mention_types(project)
    ]


def held(project):
    return listed(project), project.mentions(), searches(project)


@pytest.mark.parametrize(
    "change",
    [
        lambda project: add_type(project, "Habitat"),
        lambda project: rename_type(project, "disease", "Illness"),
        lambda project: rename_type(project, "Disease", "DISEASE"),
        lambda project: rename_type(project, "Disease", "anatomy"),
        lambda project: drop_type(project, "Disease"),
    ],
)
def test_each_change_is_one_undo_step(project, change):
    before = held(project)
    assert change(project).needs_reload
    after = held(project)
    assert after != before
    assert actions.undo(project).needs_reload
    assert held(project) == before
    actions.redo(project)
    assert held(project) == after


def test_a_new_name_keeps_decisions_proposals_ontology_and_search(project):
    before, ranked = project.mentions(), stored_rankings(project, ids(project))
    rename_type(project, "Disease", " Human  illness ")
    assert listed(project)[1] == ("Human illness", 9, [("clinic", ("Human illness",))])
    assert [each._replace(type="") for each in project.mentions()] == [
        each._replace(type="") for each in before
    ]
    assert stored_rankings(project, ids(project)) == ranked
    assert list(searches(project)) == ["Human illness"]


def test_files_with_the_old_name_join_the_renamed_type(project):
    rename_type(project, "Disease", "Illness")
    rename_type(project, "Illness", "Malady")
    assert import_documents(project, [*TEXTS, document("4", "[Pain]")]).mentions == 1
    assert project.mention_types() == {"Anatomy": 1, "Malady": 10}


def test_undoing_a_new_name_reaches_a_mention_that_was_retyped_meanwhile(project):
    before = held(project)
    rename_type(project, "Disease", "Illness")
    editing.edit_mention(project, *ids(project, "fever"), type="Sign")
    actions.undo(project)
    actions.undo(project)
    assert held(project) == before


def test_a_dropped_type_takes_its_mentions_and_adding_it_brings_them_back(project):
    before = project.mentions()
    assert drop_type(project, "Disease").summary == "Dropped the type Disease and its 9 mentions"
    assert (listed(project), searches(project)) == ([("Anatomy", 1, [("clinic", ())])], {})
    add_type(project, "Disease")
    assert project.mentions() == before


def test_what_was_found_for_a_dropped_type_can_be_found_again(project):
    drop_type(project, "Disease")
    refresh_found(project, FINDS)
    assert [each.text for each in project.mentions_in("2")] == ["Blood"]


def test_a_type_needs_a_name_of_its_own(project):
    assert not add_type(project, "DISEASE")
    with pytest.raises(CuratorError, match="a name"):
        rename_type(project, "Disease", " ")
    with pytest.raises(CuratorError, match="no type Gene"):
        drop_type(project, "Gene")


def test_taking_a_dropped_types_name_is_undone_whole(project):
    before = listed(project), project.mentions()
    drop_type(project, "Disease")
    rename_type(project, "Anatomy", "Disease")
    renamed = project.mentions()
    assert [(state.text, state.type) for state in renamed] == [("Both", "Disease")]
    actions.undo(project), actions.undo(project)
    assert (listed(project), project.mentions()) == before
    actions.redo(project), actions.redo(project)
    assert project.mentions() == renamed
