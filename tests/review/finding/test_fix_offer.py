from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.editor import MentionEditor
from curator_app.review.deciding.reviser import Reviser
from tests.review.finding.conftest import PAPERS, go_to, marked
from tests.review.waiting import until


def wait_for_offer(session, title):
    until(lambda: session.fix_offer.poll() or session.fix_offer.title == title)


def extend(session):
    go_to(session, "a", "breast cancer", 1)
    start = PAPERS["a"].index("hereditary")
    MentionEditor(session.documents).edit_mention([(start, start + 24)])


def test_a_longer_span_is_offered_and_outlasts_its_decision(session):
    extend(session)
    Decider(session.documents).accept()
    wait_for_offer(session, "Mark “hereditary breast cancer” in 1 more place")
    assert session.fix_offer.take(session.documents).undoable
    assert marked(session, "b") == ["common cold", "hereditary breast cancer"]
    assert marked(session, "a")[0] == "breast cancer"
    assert session.fix_offer.title == ""
    Reviser(session.documents).undo()
    assert marked(session, "b") == ["common cold", "breast cancer"]


def test_it_can_be_taken_before_its_places_are_counted(session):
    MentionEditor(session.documents).add_mention("c", [(0, 4)], "Disease")
    assert session.fix_offer.take(session.documents).message == "Marked “Gout” in 2 more places"


def test_a_refusal_is_offered_once(session):
    go_to(session, "a", "common cold")
    Decider(session.documents).not_an_entity()
    wait_for_offer(session, "Turn down “common cold” in 2 more places")
    session.fix_offer.take(session.documents)
    assert marked(session, "c") == ["liver disease"]
    assert session.fix_offer.take(session.documents).message == "There is no correction to repeat"


def test_an_undo_withdraws_the_offer_and_makes_none_of_its_own(session):
    extend(session)
    wait_for_offer(session, "Mark “hereditary breast cancer” in 1 more place")
    Reviser(session.documents).undo()
    assert session.fix_offer.take(session.documents).message == "There is no correction to repeat"


def test_the_count_follows_what_the_finder_does_by_itself(session):
    session.documents.open_document("c")
    MentionEditor(session.documents).add_mention("c", [(0, 4)], "Disease")
    wait_for_offer(session, "Mark “Gout” in 2 more places")
    session.poll()
    wait_for_offer(session, "Mark “Gout” in 1 more place")
