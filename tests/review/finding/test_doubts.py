import pytest

from curator_app.finding.finder import ScoredSpan
from curator_app.finding.phrases import places_of
from curator_app.project.decisions.found import refresh_found
from curator_app.review.deciding.decider import Decider
from curator_app.review.deciding.reviser import Reviser
from curator_app.review.finding.doubts import doubtful_texts, turn_down
from tests.review.finding.conftest import PAPERS, go_to, marked

SCORES = {"common cold": 0.6, "gout": 0.45, "breast cancer": 0.95}


@pytest.fixture
def session(unsearched):
    def finds(text):
        return [ScoredSpan(s, score) for t, score in SCORES.items() for s in places_of(t, text)]

    found = {id: {"Disease": finds(text)} for id, text in PAPERS.items()}
    unsearched.index.apply(refresh_found(unsearched.project, found))
    return unsearched


def test_the_most_doubtful_come_first_and_go_in_one_step(session):
    doubts = doubtful_texts(session.index)
    assert [(each.text, len(each.mentions)) for each in doubts] == [("gout", 3), ("common cold", 3)]
    go_to(session, "a", "common cold")
    turn_down(session.documents, doubts)
    assert marked(session, "c") == []
    assert session.documents.group.focused.text == "breast cancer"
    Reviser(session.documents).undo()
    assert len(marked(session, "c")) == 3


def test_a_text_that_was_accepted_somewhere_is_not_in_doubt(session):
    go_to(session, "a", "common cold")
    session.poll()
    Decider(session.documents).accept()
    assert [each.text for each in doubtful_texts(session.index)] == ["gout"]
