import pytest

from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.deciding.reviser import Reviser
from curator_app.review.documents.editor import DocumentEditor
from tests.review.finding.conftest import BY_NAME, marked, settle

PAPERS = {
    "a": "The common cold virus caused no gout.",
    "b": "A common cold virus gave her a common cold.",
    "c": "No common cold virus causes liver disease or gout.",
}


@pytest.fixture
def session(make_project, sit):
    """The curator has turned down "common cold" before "virus"."""
    session = sit(make_project(PAPERS))
    session.navigator.rest()
    session.documents.resume()
    session.control.look_for(BY_NAME)
    settle(session)
    assert session.find_changes.title == ""
    Decider(session.documents).not_an_entity()
    settle(session)
    return session


def listed(session):
    return [(text.text, text.change, len(text.mentions)) for text in session.find_changes.texts()]


def test_what_learning_withdraws_and_adds_is_listed(session):
    MentionEditor(session.documents).add_mention("a", [(32, 36)], "Disease")
    settle(session)
    assert listed(session) == [("common cold", "withdrawn", 2), ("gout", "added", 1)]
    assert marked(session, "b") == ["common cold"]
    session.find_changes.take_back(session.documents, session.find_changes.texts()[1])
    assert marked(session, "c") == ["liver disease"]
    assert listed(session) == [("common cold", "withdrawn", 2)]


def test_undoing_the_refusal_brings_the_finds_back(session):
    Reviser(session.documents).undo()
    settle(session)
    assert marked(session, "b") == ["common cold"] * 2
    assert listed(session) == []


def test_a_text_that_is_brought_back_stays_open_whatever_is_learned(session):
    (text,) = session.find_changes.texts()
    session.find_changes.take_back(session.documents, text)
    DocumentEditor(session.documents).finish(["a"])
    session.control.look_for(BY_NAME)
    settle(session)
    assert marked(session, "c") == ["common cold", "liver disease"]
    assert not any(state.decided for state in session.project.mentions_in("c"))
    assert listed(session) == []
    assert not session.find_changes.take_back(session.documents, text).saved


def test_bringing_back_can_be_undone_and_done_again(session):
    session.find_changes.take_back(session.documents, *session.find_changes.texts())
    Reviser(session.documents).undo()
    assert listed(session) == [("common cold", "withdrawn", 2)]
    session.find_changes.take_back(session.documents, *session.find_changes.texts())
    assert marked(session, "b") == ["common cold"] * 2


def test_a_finished_paper_leaves_the_list(session):
    DocumentEditor(session.documents).finish(["c"]).on_yes()
    assert listed(session) == [("common cold", "withdrawn", 1)]
