"""The finder follows the screening."""

from curator_app.project.decisions.editing import add_mention
from curator_app.review.documents.screener import screen
from tests.review.finding.conftest import BY_NAME, PAPERS, marked, settle


def test_a_paper_that_was_excluded_is_searched_once_it_is_included(unsearched):
    screen(unsearched.documents, ["c"], "excluded")
    unsearched.control.look_for(BY_NAME)
    settle(unsearched)
    assert marked(unsearched, "b") and not marked(unsearched, "c")
    screen(unsearched.documents, ["c"], "included")
    settle(unsearched)
    assert "common cold" in marked(unsearched, "c")


def test_what_an_excluded_paper_taught_the_finder_is_forgotten(session):
    start = PAPERS["b"].index("gout")
    session.index.apply(add_mention(session.project, "b", [(start, start + 4)], "Disease"))
    settle(session)
    assert "gout" in marked(session, "c")
    screen(session.documents, ["b"], "excluded")
    session.documents.open_document("a")
    settle(session)
    assert "gout" not in marked(session, "c")
