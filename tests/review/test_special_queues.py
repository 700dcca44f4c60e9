"""Conflicts, a colleague's disagreements, a new release, and bulk accepts with their audit."""

import shutil

import pytest

from curator_app.project import Store
from curator_app.project.decisions import actions
from curator_app.project.exchange.merging import merge
from curator_app.project.ontologies.releases import add_ontology
from curator_app.project.storage.rankings import frozen_rankings
from curator_app.project.storage.settings import set_curator_name
from curator_app.review import QueueFilter
from curator_app.review.deciding import bulk
from tests.review.tiny import (
    LABELS,
    concepts_on_disk,
    go,
    listed,
    occurrences,
    on_disk,
    rows,
    texts,
    write_vocabulary,
)


def test_a_text_decided_two_ways_is_a_conflict_until_it_is_settled(make_project, sit):
    marked = {"a": "[cold||T:virus] [cold||T:virus] [cold||T:chill] [x||T:liver] [x||T:liver]"}
    session = sit(make_project(marked, ids_are="validated"))
    session.navigator.show(QueueFilter("conflicts"))
    assert (texts(session), listed(session)[:2]) == (["cold"], ["T:virus", "T:chill"])
    assert occurrences(session)[0].doubt == "decided otherwise than most"
    assert "on 1 mention?" in session.decider.accept().question
    session.decider.confirm()
    assert concepts_on_disk(session, "cold") == [("T:virus",)] * 3
    assert (session.navigator.group, session.navigator.summary()) == (
        None,
        "No text is decided in two ways",
    )


def test_enter_settles_a_conflict_for_the_commonest_of_the_answers_with_that_concept(
    make_project, sit
):
    marked = {"a": "[cold||T:virus,T:chill] [cold||T:virus] [cold||T:virus]"}
    session = sit(make_project(marked, ids_are="validated"))
    session.navigator.show(QueueFilter("conflicts"))
    session.decider.accept(), session.decider.confirm()
    assert concepts_on_disk(session, "cold") == [("T:virus",)] * 3


def test_two_senses_of_an_abbreviation_are_no_conflict(session):
    for text in ("Angelman syndrome", "Ankylosing spondylitis"):
        go(session, text)
        session.decider.accept()
    session.navigator.show(QueueFilter("conflicts"))
    assert texts(session) == []


@pytest.mark.parametrize(("number", "kept"), [(None, "T:virus"), (1, "T:chill")])
def test_either_side_settles_a_disagreement_with_one_key(session, tmp_path, number, kept):
    copy = shutil.copy(session.project.path, tmp_path / "theirs.curator")
    cold = go(session, "cold").mentions
    with Store.open(copy) as theirs:
        set_curator_name(theirs, "second curator")
        actions.accept(theirs, cold, ["T:chill"])
    session.decider.accept_concept("T:virus")
    merge(session.project, copy)
    session.reload()
    session.navigator.show(QueueFilter("disagreements"))
    assert listed(session)[:2] == ["T:virus", "T:chill"]
    assert occurrences(session)[0].doubt == "second curator chose: cold exposure"
    assert session.decider.accept(number).saved
    assert {(each.concepts, each.dispute) for each in on_disk(session, "cold")} == {((kept,), None)}
    assert session.navigator.group is None


def test_a_new_release_offers_successors_and_keeps_the_live_concepts(make_project, sit, tmp_path):
    marked = {"a": "[both||T:breast,T:ovary], [cold||T:chill], [x||T:liver]"}
    project = make_project(marked, ids_are="validated")
    actions.comment(project, [project.mentions()[0].id], "checked twice")
    labels = {id: label for id, label in LABELS.items() if id not in ("T:ovary", "T:chill")}
    obsolete = "\n[Term]\nid: T:ovary\nis_obsolete: true\nreplaced_by: T:new\n"
    release = write_vocabulary(tmp_path / "2.obo", {**labels, "T:new": "ovary tumour"}, obsolete)
    add_ontology(project, release, types=["Disease", "Modifier"])
    session = sit(project)
    session.navigator.show(QueueFilter("release"))
    assert texts(session) == ["both", "cold"]
    assert session.navigator.group.choices[0].reason == "ovarian cancer is obsolete in this release"
    session.decider.accept()
    (both,) = on_disk(session, "both")
    assert (both.concepts, both.comment) == (("T:breast", "T:new"), "checked twice")
    assert occurrences(session)[0].doubt == "cold exposure is missing in this release"
    assert "T:chill" not in listed(session)
    session.decider.no_concept()
    assert session.navigator.group is None


def test_the_preview_holds_back_what_the_curator_has_doubted(session):
    assert {row.text for row in bulk.preview(session.navigator, 0.9)} == {
        "Wilson disease",
        "liver disease",
        "Angelman syndrome",
        "Ankylosing spondylitis",
    }
    go(session, "liver disease"), session.decider.flag()
    go(session, "Angelman syndrome"), session.decider.reject()
    go(session, "Wilson disease"), session.decider.accept()
    (row,) = bulk.preview(session.navigator, 0.9)
    assert (row.labels, row.confidence, row.doubtful) == (("ankylosing spondylitis",), 1.0, False)
    assert [row.text for row in bulk.preview(session.navigator, 0) if row.doubtful] == ["PQ"]
    session.navigator.show(QueueFilter(document="d"))
    assert [row.text for row in bulk.preview(session.navigator, 0)] == ["PQ", "hepatopathy"]


def test_a_bulk_accept_takes_only_the_rows_given_and_overwrites_nothing(session):
    previewed = {row.text: row for row in bulk.preview(session.navigator, 0.4)}
    go(session, "liver disease"), session.decider.no_concept()
    bulk.accept_rows(session.navigator, [previewed["cold"], previewed["liver disease"]])
    assert {(each.concepts, each.how) for each in on_disk(session, "cold")} == {
        (("T:chill",), "bulk")
    }
    assert (on_disk(session, "liver disease")[0].status, session.index.decided) == ("no-concept", 4)
    assert len(frozen_rankings(session.project, previewed["cold"].mentions)) == 3


def test_the_audit_checks_a_random_sample_and_bounds_the_error(make_project, sit):
    session = sit(make_project({f"d{n}": "[breast and ovarian cancer] " * 3 for n in range(50)}))
    session.project.rows("PRAGMA synchronous = OFF")
    bulk.accept_rows(session.navigator, bulk.preview(session.navigator, 0.5))
    assert [row.count for row in rows(session)] == [1] * 59
    drawn = [session.navigator.queue.lead(number).id for number in range(59)]
    assert drawn != [state.id for state in session.project.mentions()[:59]]
    session.decider.accept_concept("T:liver")
    assert (
        session.navigator.summary()
        == "Audit: 1 checked of 59 drawn from 150 bulk accepts; 1 wrong so far"
    )
    while session.navigator.group:
        session.decider.accept()
    # The exact one-sided bound: P(at most 1 of 59 wrong) is 5% at a rate of 7.79%.
    assert "error rate is 1.7%, and at most 7.8% with 95% confidence" in session.navigator.summary()


def test_one_undo_takes_back_a_bulk_accept_with_its_sample(session):
    bulk.accept_rows(session.navigator, bulk.preview(session.navigator, 0.9))
    accepted = session.index.decided
    assert session.reviser.undo().message == f"Undone: Accepted {accepted} mentions"
    assert {(each.status, each.audit) for each in session.project.mentions()} == {("open", "")}
    assert session.navigator.queue.filter == QueueFilter()
    session.reviser.redo()
    assert sum(each.audit == "drawn" for each in session.project.mentions()) == accepted > 0


def test_a_successor_keeps_each_mentions_own_match(make_project, sit, tmp_path):
    project = make_project({"a": "[x||T:ovary] [x||T:ovary] [x||T:ovary]"}, ids_are="validated")
    actions.set_match(project, [state.id for state in project.mentions()[:2]], "broad")
    labels = {id: label for id, label in LABELS.items() if id != "T:ovary"}
    obsolete = "\n[Term]\nid: T:ovary\nis_obsolete: true\nconsider: T:breast\n"
    add_ontology(project, write_vocabulary(tmp_path / "2.obo", labels, obsolete))
    session = sit(project)
    session.navigator.show(QueueFilter("release"))
    assert session.navigator.group.match_for("T:breast") == "broad"
    session.decider.accept()
    assert [state.links[0][1:] for state in on_disk(session, "x")] == [
        ("T:breast", match) for match in ("broad", "broad", "exact")
    ]
