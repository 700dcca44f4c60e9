import pytest

from curator_app.finding.finder import FinderSettings

PAPERS = {
    "a": "Her breast cancer was hereditary breast cancer, and no common cold.",
    "b": "A common cold hid hereditary breast cancer and gout.",
    "c": "Gout is no liver disease, nor a common cold. Her gout came back.",
}
BY_NAME = {"Disease": FinderSettings(method="dictionary")}


def settle(session):
    for _ in range(3):
        assert session.poll().errors == []


def marked(session, document):
    """The texts that stand marked, both in the file and on the screen."""
    saved = [s for s in session.project.mentions_in(document) if s.status != "not-an-entity"]
    assert {state.id for state in saved} <= set(session.index.marked_text(document).mentions)
    return [state.text for state in saved]


def go_to(session, document, text, number=0):
    states = [state for state in session.project.mentions_in(document) if state.text == text]
    session.documents.go_to_mention(states[number].id)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("curator_app.review.finding.finds.SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr("curator_app.review.finding.fix_offer.SECONDS_BETWEEN_COUNTS", 0)


@pytest.fixture
def unsearched(make_project, sit):
    """At the first of three unmarked papers, in the Documents tab."""
    session = sit(make_project(PAPERS))
    session.navigator.rest()
    session.documents.resume()
    return session


@pytest.fixture
def session(unsearched):
    unsearched.control.look_for(BY_NAME)
    settle(unsearched)
    return unsearched
