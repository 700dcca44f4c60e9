import sqlite3

import pytest

from curator_app.errors import CuratorError
from curator_app.project import AlreadyDecided, Store
from curator_app.project.decisions import actions, log
from curator_app.project.decisions.audits import audits, upper_bound
from curator_app.project.decisions.editing import add_mention, edit_mention
from curator_app.project.proposals.examples import examples, read_labelled
from curator_app.project.storage.concepts import labels_of
from curator_app.project.storage.rankings import frozen_rankings, stored_rankings
from curator_app.project.storage.settings import current_curator, set_curator_name
from tests.project.clinic import (
    ANEMIA,
    ASTHMA,
    FEVER,
    GOUT,
    answers,
    ids,
    make_project,
    propose_for_all,
    shown,
)


def test_a_group_is_one_step_and_says_what_changed(project):
    gouts = ids(project, "gout")
    change = actions.accept(project, gouts, [GOUT])
    assert (change.summary, change.mentions) == ("Accepted 3 as gout", gouts)
    assert change.documents == ["1", "3"]
    assert {state.how for state in project.mentions(gouts)} == {"group"}
    assert actions.undo(project).after == change.before
    assert answers(project) == ["open"] * 7
    assert not actions.undo(project)


@pytest.mark.parametrize(
    "verdict",
    [
        lambda project, mentions: actions.accept(project, mentions, [FEVER]),
        lambda project, mentions: actions.reject(project, mentions, GOUT),
        actions.no_concept,
        actions.not_an_entity,
    ],
)
def test_nothing_decided_is_overwritten_unasked(project, verdict):
    gouts = ids(project, "gout")
    actions.accept(project, gouts[-1:], [GOUT])
    before = project.mentions()
    with pytest.raises(AlreadyDecided, match="1 mention"):
        verdict(project, gouts)
    assert project.mentions() == before


def test_undo_and_redo_survive_a_restart(project):
    actions.accept(project, ids(project, "gout"), [GOUT])
    actions.no_concept(project, ids(project, "wheezing"))
    actions.undo(project)
    project.close()
    with Store.open(project.path) as again:
        assert actions.redo(again).summary == "Redone: No concept fits 1 mention"
        actions.undo(again)
        assert actions.undo(again).summary == "Undone: Accepted 3 as gout"


def test_the_ranking_on_screen_is_frozen_by_a_reject_and_stays_through_undo(project):
    first = ids(project)[:1]
    propose_for_all(project, ANEMIA)
    actions.reject(project, first, FEVER, shown=shown(FEVER, GOUT))
    assert not project.mention(first[0]).decided
    actions.undo(project)
    propose_for_all(project, GOUT)
    actions.accept(project, first, [GOUT], shown=shown(GOUT))
    assert frozen_rankings(project, first) == {first[0]: shown(FEVER, GOUT)}


def test_a_ranking_made_after_the_first_verdict_is_never_frozen(project):
    first = ids(project)[:1]
    actions.accept(project, first, [GOUT])
    actions.reopen(project, first)
    propose_for_all(project, GOUT)
    actions.accept(project, first, [GOUT])
    assert frozen_rankings(project, first) == {}


def test_a_label_is_kept_without_opening_the_ontology(project):
    project.open_ontologies.clear()
    actions.accept(project, ids(project)[:1], ["T:9"], labels={"T:9": "found by search"})
    assert labels_of(project, ["T:9", "T:10"]) == ["found by search", "T:10"]


def test_replacing_a_concept_keeps_the_others_and_how_they_were_decided(project):
    first, second, third, *_ = ids(project)
    actions.accept_each(project, {first: [GOUT, FEVER], second: [ASTHMA], third: [GOUT]})
    change = actions.replace_concept(project, GOUT, FEVER)
    assert change.summary == "Replaced gout by fever in 2 mentions"
    assert answers(project)[:3] == [(FEVER,), (ASTHMA,), (FEVER,)]
    assert project.mention(first).how == "bulk"


def test_the_next_verdict_on_a_drawn_mention_is_its_check(project):
    mentions = ids(project)
    actions.accept_each(project, {id: [GOUT] for id in mentions})
    actions.start_audit(project, mentions[:3], population=7)
    actions.accept(project, mentions[:1], [GOUT])
    actions.accept(project, mentions[1:2], [ASTHMA])
    states = project.mentions(mentions[:3])
    assert [(each.audit, each.how) for each in states] == [
        ("right", "bulk"),
        ("wrong", "single"),
        ("drawn", "bulk"),
    ]
    (audit,) = audits(project)
    assert (audit.population, audit.drawn, audit.checked, audit.error_rate) == (7, 3, 2, 0.5)
    assert audit.upper_bound == pytest.approx(0.95**0.5)
    for _ in range(3):
        actions.undo(project)
    assert audits(project) == []


def test_the_bound_on_a_clean_sample_is_not_zero():
    assert upper_bound(0, 59) == pytest.approx(1 - 0.05 ** (1 / 59))
    assert upper_bound(4, 4) == 1


def test_an_edited_mention_keeps_its_id_and_decision_but_not_its_proposals(project):
    first = ids(project)[0]
    propose_for_all(project, GOUT)
    actions.accept(project, [first], [GOUT])
    edit_mention(project, first, spans=[(23, 29), (14, 18)], type="Finding")
    state = project.mention(first)
    assert (state.text, state.meaning, state.concepts) == ("gout asthma", "gout asthma", (GOUT,))
    assert stored_rankings(project, [first]) == {}
    (added,) = add_mention(project, "1", [(14, 18)], "Disease").mentions
    assert added != first
    assert [event.action for event in log.history(project, first)] == ["accept", "edit"]


@pytest.mark.parametrize(
    ("spans", "complaint"),
    [
        ([(14, 18)], "already a mention"),
        ([(40, 4000)], "Select some"),
        ([(13, 14)], "Select some"),
        ([], "Select some"),
        ([(0, 4), (3, 6)], "overlap"),
    ],
)
def test_an_impossible_mention_is_refused(project, spans, complaint):
    with pytest.raises(CuratorError, match=complaint):
        add_mention(project, "1", spans, "Disease")
    assert len(project.mentions()) == 7


@pytest.mark.parametrize("ids_are", ["suggested", "reference"])
def test_a_method_learns_from_checked_decisions_and_nothing_else(tmp_path, ids_are):
    with make_project(tmp_path, ids_are) as project:
        first, second, third, fourth, fifth, *_ = ids(project)
        actions.accept(project, [first], [GOUT])
        actions.reject(project, [second], FEVER)
        actions.accept_each(project, {third: [GOUT]})
        actions.not_an_entity(project, [fourth])
        actions.no_concept(project, [fifth])
        documents = read_labelled([project.path])
        assert documents == [example.document for example in examples(project)]
    said = [(m.concepts, m.rejected, m.no_concept) for each in documents for m in each.mentions]
    nothing = ((), (), False)
    assert said == [
        *(((GOUT,), (), False), ((), (FEVER,), False), nothing),
        *(((), (), True), nothing, nothing),
    ]


def test_a_mailed_copy_does_not_take_the_senders_name(project, monkeypatch):
    monkeypatch.setenv("LOGNAME", "first")
    set_curator_name(project, "First Curator")
    sender = current_curator(project)
    monkeypatch.setenv("LOGNAME", "second")
    assert (sender.name, current_curator(project).name) == ("First Curator", "second")
    assert sender.id != current_curator(project).id


@pytest.mark.parametrize(
    "statement", ["DELETE FROM events", "UPDATE edits SET after = '{}'", "DELETE FROM changes"]
)
def test_the_log_is_append_only(project, statement):
    actions.flag(project, ids(project))
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        project.write(statement, [()])


def test_mentions_of_one_group_that_stood_differently_each_get_their_own_past_back(project):
    first, second, _ = gouts = ids(project, "gout")
    actions.reject(project, [first], FEVER)
    actions.comment(project, [second], 'a "quote", a \\ and a \0 before 🧬\n[1]')
    before = project.mentions()
    actions.accept(project, gouts, [GOUT])
    assert [(s.rejected, s.comment[-6:], s.concepts) for s in project.mentions(gouts)] == [
        ((FEVER,), "", (GOUT,)),
        ((), " 🧬\n[1]", (GOUT,)),
        ((), "", (GOUT,)),
    ]
    actions.undo(project)
    assert project.mentions() == before
