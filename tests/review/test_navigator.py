"""A second place in the project, such as a tab that shows one paper."""

import pytest

from curator_app.review import QueueFilter
from curator_app.review.deciding.decider import Decider
from tests.review.tiny import concepts_on_disk, go, rows, texts


@pytest.fixture
def paper(session):
    """At "cold" in the document "a"; "b" and "c" have it too."""
    return session.add_navigator(QueueFilter(order="reading", status=None, document="a"))


@pytest.mark.parametrize(("whole", "decided"), [(False, 1), (True, 3)])
def test_a_key_covers_the_papers_repeats_or_the_projects(session, paper, whole, decided):
    on_screen = session.navigator.group
    paper.cover_whole_project(whole)
    Decider(paper).accept_concept("T:virus")
    assert concepts_on_disk(session, "cold") == [("T:virus",)] * decided + [()] * (3 - decided)
    assert paper.group.focused.meaning_text == "Wilson disease"
    assert session.navigator.group is on_screen
    assert rows(session)[texts(session).index("cold")].waiting == 3 - decided


def test_a_mention_edited_elsewhere_leaves_the_group_on_screen(session, paper):
    go(session, "cold")
    session.navigator.go_to_mention(paper.group.focused.id)
    session.editor.edit_mention(spans=[(0, 6)])
    assert "cold" not in [paper.group.occurrence(n).text for n in range(len(paper.group))]
    assert session.index.marked_text("a").mention_at(0).text == "A cold"


def test_a_yes_is_void_once_anything_else_has_been_decided(session, paper):
    session.decider.accept()
    session.navigator.go_to(0)
    question = session.decider.no_concept()
    Decider(paper).flag()
    assert not question.on_yes().saved


def test_every_place_outlasts_a_reload(session, paper):
    paper.next_group()
    mention = paper.group.focused.id
    session.reload()
    assert (paper.group.focused.id, paper.queue.filter.document) == (mention, "a")
