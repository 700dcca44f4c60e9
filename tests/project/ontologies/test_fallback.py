import csv

import pytest

from curator_app.errors import CuratorError
from curator_app.linking.method import Context, Proposal, Ranking
from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.exporting import export_project
from curator_app.project.exchange.importing import import_documents
from curator_app.project.exchange.project_setup import OntologyChoice, assign, assignments_of
from curator_app.project.ontologies.bindings import bindings_for, list_bindings
from curator_app.project.ontologies.releases import add_ontology, outdated
from curator_app.project.proposals.fallback import one_ranking
from curator_app.project.proposals.proposing import propose
from curator_app.project.storage.rankings import stored_rankings
from curator_app.project.storage.settings import MethodChoice
from curator_app.review.queue_index import QueueIndex
from tests.project.clinic import ASTHMA, FEVER, GOUT, document, ids, vocabulary

SIGNS = "id,name\nS:1,wheezing\nS:2,fever\nS:3,gout pain\nS:4,cough\nT:2,asthma\n"


@pytest.fixture
def signs(project, tmp_path):
    (path := tmp_path / "signs.csv").write_text(SIGNS)
    assert "after clinic" in str(add_ontology(project, path, fallback=True))
    return path


def ranked(project, text, method="bm25", context=None):
    propose(project, MethodChoice(method), context or Context())
    mention = ids(project, text)[-1]
    return stored_rankings(project, [mention])[mention].ranking


def listed(ranking):
    return [each.id for each in ranking.proposals]


def names(project, type="Disease"):
    return [each.name for each in bindings_for(list_bindings(project), type)]


def scored(confidence, answers=True, **scores):
    proposals = tuple(Proposal(id, id, id, score) for id, score in scores.items())
    return Ranking(proposals, tuple(scores)[:answers], confidence, "general")


@pytest.mark.parametrize("method", ["bm25", "combined"])
def test_the_first_ontology_leads_unless_only_the_second_fits(project, signs, method):
    propose(project, MethodChoice(method), Context())
    rankings = stored_rankings(project, ids(project))
    by_text = {state.text: rankings[state.id].ranking for state in project.mentions()}
    assert [by_text[text].predicted for text in ("fever", "wheezing")] == [(FEVER,), ("S:1",)]
    assert listed(by_text["fever"])[:2] == [FEVER, "S:2"]
    assert listed(by_text["asthma"]).count(ASTHMA) == 1


def test_choosing_the_second_ontology_teaches_both(project, signs):
    actions.accept(project, ids(project, "fever"), ["S:2"])
    import_documents(project, [document("4", "A [fever] again.")], "reference")
    assert ranked(project, "fever", "combined").predicted == ("S:2",)


def test_chances_in_a_later_ontology_count_only_if_nothing_fits_before():
    sure, unsure = scored(0.9, a=0.9), scored(0.2, a=0.2)
    second = scored(0.9, x=0.9, y=0.05)
    assert one_ranking([sure, second], "", 10).confidence == 0.9
    fallen = one_ranking([unsure, second], "", 10)
    assert (listed(fallen), fallen.confidence) == (["x", "a", "y"], pytest.approx(0.72))
    nothing = one_ranking([scored(0.8, False, a=0.1), scored(0.5, False, x=0.1)], "", 10)
    assert (nothing.predicted, nothing.confidence) == ((), pytest.approx(0.4))


def test_each_ontologys_best_is_in_sight():
    first = scored(0.99, **dict.fromkeys("abcdefghij", 0.1))
    assert listed(one_ranking([first, scored(0.5, x=0.5)], "", 10)) == list("abcdxefghi")


def test_search_gives_one_list_and_names_each_source(project, signs):
    sources = QueueIndex(project).concepts.sources("Disease")

    def found(query):
        return [(hit.id, sources.origin(hit.id)) for hit in sources.search(query, 10)]

    assert found("fever") == [(FEVER, "clinic"), ("S:2", "signs")]
    assert found("gout pain")[0] == ("S:3", "signs")
    assert found("asthma") == [(ASTHMA, "clinic")]
    assert found("S:4") == [("S:4", "signs")]


def test_exports_name_each_concepts_own_ontology(project, signs, tmp_path):
    actions.accept(project, ids(project, "wheezing"), ["S:1"])
    actions.accept(project, ids(project, "asthma"), [ASTHMA])
    signs.unlink()
    for format, columns in {
        "tsv": ("concepts", "labels", "ontology"),
        "sssom": ("object_id", "object_label", "object_source"),
    }.items():
        with Store.read(project.path) as copy:
            export_project(copy, tmp_path / "out.tsv", format)
        lines = [e for e in (tmp_path / "out.tsv").read_text().splitlines() if e[0] != "#"]
        rows = csv.DictReader(lines, dialect="excel-tab")
        assert [[row[c].removeprefix("ontology:") for c in columns] for row in rows] == [
            [ASTHMA, "asthma", "clinic"],
            ["S:1", "wheezing", "signs"],
        ]


def test_a_missing_fallback_leaves_the_first_ontology_working(project, signs):
    signs.unlink()
    project.open_ontologies.clear()
    assert listed(ranked(project, "fever", context=(context := Context()))) == [FEVER]
    assert "signs is no longer here" in context.notices.items[0].message


def test_swapping_the_order_changes_proposals_and_no_decision(project, signs):
    actions.accept(project, ids(project, "wheezing"), ["S:1"])
    actions.accept(project, ids(project, "gout"), [GOUT])
    before = project.mentions()
    swapped = OntologyChoice.first_of(assignments_of(project)["Disease"].listed[::-1])
    assign(project, {"Disease": swapped})
    assert (names(project), project.mentions(), outdated(project)) == (
        ["signs", "clinic"],
        before,
        [],
    )
    assert assignments_of(project) == {"Disease": swapped}
    assert ranked(project, "fever").predicted == ("S:2",)


def test_a_release_of_either_leaves_the_others_decisions_alone(project, signs, tmp_path):
    actions.accept(project, ids(project, "wheezing"), ["S:1"])
    actions.accept(project, ids(project, "gout"), [GOUT])
    project.open_ontologies.clear()
    (tmp_path / "second.obo").write_text(vocabulary(version="2"))
    assert add_ontology(project, tmp_path / "second.obo").outdated == 0
    signs.write_text("id,name,alt ids\nS:5,wheeze,S:1\n")
    assert add_ontology(project, signs).outdated == 1
    assert (names(project), outdated(project)[0].proposed) == (["clinic", "signs"], ("S:5",))


def test_types_with_different_lists_are_decided_apart(project, tmp_path):
    import_documents(project, [document("4", "A [fever].", "Sign")], "reference")
    (tmp_path / "signs.csv").write_text(SIGNS)
    add_ontology(project, tmp_path / "signs.csv", types=["Sign"], fallback=True)
    index = QueueIndex(project)
    assert len({index.key(index.states[id]) for id in ids(project, "fever")}) == 2
    propose(project, MethodChoice("bm25"), Context())
    rankings = stored_rankings(project, ids(project))
    assert [listed(rankings[id].ranking) for id in ids(project, "fever")] == [
        [FEVER],
        [FEVER, "S:2"],
    ]


@pytest.mark.parametrize("id", ["1", "X:1"])
def test_an_id_that_would_mean_two_things_is_refused(project, tmp_path, id):
    for name in ("asthma", "cheese"):
        (tmp_path / f"{name}.csv").write_text(f"id,name\n{id},{name}\n")
    add_ontology(project, tmp_path / "asthma.csv")
    with pytest.raises(CuratorError, match=f'the id {id} is "asthma" in one and "cheese"'):
        add_ontology(project, tmp_path / "cheese.csv", fallback=True)
    assert names(project) == ["asthma"]


def test_the_commands_add_order_and_remove(curator, project, tmp_path):
    project.save_copy(path := tmp_path / "copy.curator")
    (tmp_path / "signs.csv").write_text(SIGNS)
    curator("ontology", "add", path, tmp_path / "signs.csv", "--fallback", "--type", "Disease")
    types = [line.split("\t")[2] for line in curator("ontology", "list", path)[1].splitlines()]
    assert types == ["other types, Disease", "Disease (fallback 1)"]
    assert curator("ontology", "prefer", path, "Signs")[1] == "Disease: signs, then clinic.\n"
    assert "The ontologies are: clinic, signs" in curator("ontology", "prefer", path, "go")[2]
    assert curator("ontology", "remove", path, "signs")[1] == "Disease: clinic.\n"
